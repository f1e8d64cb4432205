"""What is left to implement in a backend."""

from dataclasses import dataclass, field
from typing import NamedTuple

from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.models.graphs import Model
from opsatlas.analysis.models.outlook import Outlook
from opsatlas.catalog.ops import Op


class Gap(NamedTuple):
    """An op that one backend does not fully accept."""

    op: Op
    is_partial: bool
    others: list[str]
    """The other backends that accept at least one case of the op."""
    cases: int
    """How many cases this backend refuses and another accepts."""
    models: list[Model]
    """The models that it holds back."""


@dataclass
class Gaps:
    """One backend's gaps. Each is in the first of these lists that fits it."""

    deprecated: list[Gap] = field(default_factory=list)
    unprobed: list[Gap] = field(default_factory=list)
    costly: list[Gap] = field(default_factory=list)
    """Those that hold back a model, the most models first."""
    training: list[Gap] = field(default_factory=list)
    missing: list[Gap] = field(default_factory=list)
    """The most widely implemented op first."""
    partial: list[Gap] = field(default_factory=list)
    """The op with the most cases first. One whose refusals all backends share is left out."""


def find_gaps(outlook: Outlook) -> dict[str, Gaps]:
    """By backend."""
    atlas = outlook.atlas
    found = {backend.name: Gaps() for backend in atlas.backends}
    for op in atlas.ops:
        row, index = atlas.cells[op.name], atlas.indexes[op.name]
        having = [backend for backend, tally in row.items() if tally.yes]
        accepted = bitsets.union(verdicts.yes for verdicts in index.verdicts.values())
        for backend, tally in row.items():
            gaps, status = found[backend], tally.status
            if status == "full":
                continue
            gap = Gap(
                op,
                status == "partial",
                [other for other in having if other != backend],
                (index.of(backend).no & accepted).bit_count(),
                outlook.held_back.get((op.name, backend), []),
            )
            if op.deprecated:
                gaps.deprecated.append(gap)
            elif status == "unprobed":
                # Only test mode runs fused graphs, so no table is the worse for lacking them.
                gaps.unprobed += [] if op.test_mode_only else [gap]
            elif gap.models:
                gaps.costly.append(gap)
            elif op.training:
                gaps.training.append(gap)
            elif status == "none":
                gaps.missing.append(gap)
            elif gap.cases:
                gaps.partial.append(gap)
    for gaps in found.values():
        for kind in vars(gaps).values():
            kind.sort(key=lambda gap: (-len(gap.models), -len(gap.others)))
        gaps.partial.sort(key=lambda gap: -gap.cases)
    return found
