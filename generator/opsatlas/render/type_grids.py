"""The cells of a grid of one type by another, which stands in for a long rule."""

from typing import NamedTuple

from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.cases.index import OpIndex, Value
from opsatlas.analysis.rules.explain import Explanation
from opsatlas.analysis.rules.type_grid import type_grid
from opsatlas.catalog import types
from opsatlas.render.addresses import Filters, Links
from opsatlas.render.heatmap import Cell, Row, look


class Grid(NamedTuple):
    """A small heatmap. `axes` says what its rows and its columns are."""

    axes: tuple[str, str]
    headings: list[str]
    rows: list[Row]
    rest: Explanation | None

    @property
    def size(self) -> int:
        """How many of its cells have cases."""
        return sum(cell is not None for row in self.rows for cell in row.cells)


def grid_for(links: Links, index: OpIndex, backend: str, rule: Explanation | None) -> Grid | None:
    """The grid for a cell with this rule, if the rule is better shown as one."""
    verdicts = index.of(backend)
    if not (rule and (grid := type_grid(index, verdicts, rule))):
        return None

    def having(key: str, names: list[Value]) -> int:
        return bitsets.union(index.values[key][name] for name in names)

    def cell(cases: int, where: Filters) -> Cell | None:
        if not cases & verdicts.probed:
            return None
        href = links.cases(index.op, backend, where=where)
        # The grid's headings name the types, and repeating them would double the page's size.
        return Cell(look(verdicts.tally(cases), as_percent=True), href, backend)

    rows = []
    for ours in grid.rows:
        label, cases, where = _label(ours), having(grid.row_key, ours), {grid.row_key: ours}
        cells = []
        for theirs in grid.columns:
            both = cases & having(grid.column_key, theirs)
            filters = where | {grid.column_key: theirs}
            # Among several types, each with itself is no evidence for one with another.
            if both & grid.same_type and len(ours) + len(theirs) > 2:
                both &= ~grid.same_type
                filters |= {"view.types": ["differ"]}
            cells.append(cell(both, filters))
        same = where | {"view.types": ["same"]}
        rows.append(Row(label, [*cells, cell(cases & grid.same_type, same)]))
    first, second = (index.meanings[key].label or key for key in (grid.row_key, grid.column_key))
    return Grid((first, second), [*map(_label, grid.columns), "the same type"], rows, grid.rest)


def _label(names: list[Value]) -> str:
    """Three or more types of one family are given as their first and their last."""
    by_family: dict[str, list[str]] = {}
    for name in names:
        by_family.setdefault(types.family(name or ""), []).append(name or "not given")
    known = list(types.families())

    def are_neighbours(members: list[str]) -> bool:
        start = known.index(members[0]) if members[0] in known else len(known)
        return len(members) > 2 and known[start : start + len(members)] == members

    return ", ".join(
        f"{members[0]} to {members[-1]}" if are_neighbours(members) else ", ".join(members)
        for members in by_family.values()
    )
