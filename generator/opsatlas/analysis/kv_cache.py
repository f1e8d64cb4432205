"""Flash attention by cache type and head size, and whether a backend can write that cache."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from opsatlas.analysis.cases.index import OpIndex
from opsatlas.analysis.models.judge import Judge
from opsatlas.analysis.models.sizes import Verdict
from opsatlas.catalog import types, typical_nodes
from opsatlas.catalog.models import FLASH_ATTENTION

WRITE, WRITE_TYPE = "SET_ROWS", "type_dst"


@dataclass
class KvCache:
    """What the tables say of KV caches. `backends` are the columns' names."""

    indexes: Mapping[str, OpIndex]
    backends: list[str]

    @cached_property
    def attention(self) -> OpIndex:
        """The cases of flash attention, which may be none."""
        return self.indexes.get(FLASH_ATTENTION) or OpIndex(FLASH_ATTENTION, 0, {})

    @cached_property
    def type_pairs(self) -> dict[tuple[str, str], int]:
        """The cases of each K type and V type that anybody probed together."""
        return self._pairs("type_K", "type_V")

    @cached_property
    def head_pairs(self) -> dict[tuple[str, str], int]:
        """The cases of each K head size and V head size that anybody probed together."""
        return self._pairs("hsk", "hsv")

    def head_sizes(self, cases: int) -> list[str]:
        """The K head sizes among these cases."""
        sizes = self.attention.values.get("hsk", {})
        return [size for size, having in sizes.items() if size and having & cases]

    def heads_to_show(self, type_k: str, type_v: str) -> list[tuple[str, str]]:
        """One cache type gets a row for every head size, so that its unprobed sizes show."""
        cases = self.type_pairs[type_k, type_v]
        return [h for h, having in self.head_pairs.items() if type_k == type_v or having & cases]

    def writes(self, type_name: str) -> dict[str, Verdict]:
        """By backend, whether it would write a cache of this type."""
        doubts = dict(self._judge.doubts(typical_nodes.cache_write(type_name)))
        return {b: doubts[b].verdict if b in doubts else "yes" for b in self.backends}

    def attends(self, type_k: str, type_v: str, hsk: str, hsv: str) -> dict[str, Verdict]:
        """By backend, whether it would take a typical model's attention over such a cache."""
        sizes = {(type_k, hsk), (type_v, hsv)}
        # A row must be a whole number of blocks, or no model can have this cache.
        if not all(size.isdecimal() and int(size) % types.block_size(t) == 0 for t, size in sizes):
            return dict.fromkeys(self.backends, "unknown")
        node = typical_nodes.attention(type_k, type_v, int(hsk), int(hsv))
        doubts = dict(self._judge.doubts(node))
        return {b: doubts[b].verdict if b in doubts else "yes" for b in self.backends}

    @cached_property
    def _judge(self) -> Judge:
        return Judge(self.indexes, self.backends)

    def _pairs(self, first: str, second: str) -> dict[tuple[str, str], int]:
        """Pairs of equal values come first."""
        values = self.attention.values
        pairs = {
            (a, b): cases
            for a, with_a in values.get(first, {}).items()
            for b, with_b in values.get(second, {}).items()
            if a and b and (cases := with_a & with_b)
        }
        return dict(sorted(pairs.items(), key=lambda item: item[0][0] != item[0][1]))
