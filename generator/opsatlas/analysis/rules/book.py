"""The rules of all partial cells, found in the background while a site's other pages are made."""

from collections.abc import Iterable
from functools import cached_property
from itertools import batched, chain

from opsatlas.analysis.cases.index import OpIndex, Verdicts
from opsatlas.analysis.rules.explain import Explanation, explain_cell
from opsatlas.second_core import SharedWork

_Cell = tuple[OpIndex, Verdicts]
# Handing over a batch takes some milliseconds, and few batches cannot be shared out evenly.
_BATCHES = 12


class RuleBook:
    """Starts the search when it is made."""

    def __init__(self, indexes: Iterable[OpIndex], earlier: RuleBook | None = None) -> None:
        """Cells with the same cases and verdicts as in an `earlier` book keep their rules."""
        self._known = earlier._rules if earlier else {}
        # Several backends often give the very same answers.
        self._cells = dict.fromkeys(
            (index, verdicts)
            for index in indexes
            for verdicts in index.verdicts.values()
            if verdicts.tally().status == "partial"
        )
        # The largest ops take longest, so they go first.
        new = sorted((c for c in self._cells if c not in self._known), key=lambda c: -c[0].size)
        self._batches = list(batched(new, len(new) // _BATCHES + 1, strict=False))
        self.work = SharedWork(_explain_all, self._batches)

    def of(self, index: OpIndex, column: str) -> Explanation | None:
        """Why a cell is partial, if it is. This waits for the search to end."""
        return self._rules.get((index, index.of(column)))

    @cached_property
    def _rules(self) -> dict[_Cell, Explanation]:
        found = dict(zip(chain(*self._batches), chain(*self.work.results()), strict=True))
        known, self._known = self._known, {}
        return {cell: found.get(cell) or known[cell] for cell in self._cells}


def _explain_all(cells: Iterable[_Cell]) -> list[Explanation]:
    return [explain_cell(*cell) for cell in cells]
