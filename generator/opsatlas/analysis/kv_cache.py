"""Flash attention by cache type and head size."""

from dataclasses import dataclass
from functools import cached_property

from opsatlas.analysis.cases.index import OpIndex

ATTENTION = "FLASH_ATTN_EXT"
WRITE, WRITE_TYPE = "SET_ROWS", "type_dst"


@dataclass
class KvCache:
    attention: OpIndex

    def _pairs(self, first: str, second: str) -> dict[tuple[str, str], int]:
        """The values of two keys that anybody probed together; equal values first."""
        values = self.attention.values
        pairs = {
            (a, b): cases
            for a, with_a in values.get(first, {}).items()
            for b, with_b in values.get(second, {}).items()
            if a and b and (cases := with_a & with_b)
        }
        return dict(sorted(pairs.items(), key=lambda item: item[0][0] != item[0][1]))

    @cached_property
    def type_pairs(self) -> dict[tuple[str, str], int]:
        return self._pairs("type_K", "type_V")

    @cached_property
    def head_pairs(self) -> dict[tuple[str, str], int]:
        return self._pairs("hsk", "hsv")

    def head_sizes(self, cases: int) -> list[str]:
        """The K head sizes among these cases."""
        sizes = self.attention.values.get("hsk", {})
        return [size for size, having in sizes.items() if size and having & cases]

    def heads_to_show(self, type_k: str, type_v: str) -> list[tuple[str, str]]:
        """One cache type gets a row for every head size, so that its unprobed sizes show."""
        cases = self.type_pairs[type_k, type_v]
        return [h for h, having in self.head_pairs.items() if type_k == type_v or having & cases]
