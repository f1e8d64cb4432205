"""What is left to implement in a backend."""

from dataclasses import dataclass, field
from typing import NamedTuple

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.cases import bitsets
from opsatlas.catalog.ops import Op


class Gap(NamedTuple):
    op: Op
    others: list[str]
    """The other backends that accept at least one case of the op."""
    cases: int
    """Cases that this backend refuses and another accepts."""


@dataclass
class Gaps:
    """The most widely implemented op is first; in `partial`, the one with the most cases."""

    missing: list[Gap] = field(default_factory=list)
    partial: list[Gap] = field(default_factory=list)
    training: list[Gap] = field(default_factory=list)
    unprobed: list[Gap] = field(default_factory=list)
    deprecated: list[Gap] = field(default_factory=list)


def find_gaps(atlas: Atlas) -> dict[str, Gaps]:
    found = {backend.name: Gaps() for backend in atlas.backends}
    for op in atlas.ops:
        row, index = atlas.cells[op.name], atlas.indexes[op.name]
        having = [backend for backend, tally in row.items() if tally.yes]
        accepted = bitsets.union(verdicts.yes for verdicts in index.verdicts.values())
        for backend, tally in row.items():
            gaps = found[backend]
            if tally.status == "full":
                continue
            if op.deprecated:
                kind = gaps.deprecated
            elif tally.status == "unprobed":
                kind = gaps.unprobed
            elif op.training:
                kind = gaps.training
            else:
                kind = gaps.partial if tally.status == "partial" else gaps.missing
            others = [other for other in having if other != backend]
            kind.append(Gap(op, others, (index.of(backend).no & accepted).bit_count()))
    for gaps in found.values():
        for kind in vars(gaps).values():
            kind.sort(key=lambda gap: -len(gap.others))
        gaps.partial.sort(key=lambda gap: -gap.cases)
    return found
