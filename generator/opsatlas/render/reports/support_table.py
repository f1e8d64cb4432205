"""The one-table summary that llama.cpp keeps in docs/ops.md."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.cases.tally import Status, Tally
from opsatlas.render.addresses import Links, Names
from opsatlas.tables.collection import Collection
from opsatlas.tables.model import RowGroup

_MARKS: dict[Status, str] = {"full": "✅", "partial": "🟡", "none": "❌", "unprobed": "❔"}
_FAILING = "⚠️"


def is_mark(text: str) -> bool:
    """Whether this could be a cell of a table that we wrote."""
    return text.removesuffix(_FAILING) in _MARKS.values()


def support_table(atlas: Atlas, site_url: str = "") -> str:
    """Our table: a column for each of the site's, and marks for "not probed" and "fails"."""
    columns = {
        f"{column.name} (excerpt)" if column.excerpt else column.name: _tallies(
            group for run in column.runs for group in run.groups
        )
        for column in atlas.columns
    }
    ops = sorted(atlas.collection.ops)
    links = Links(Names(ops, ()), site_url)
    labels = {op: f"[{op}]({links.op(op)})" if site_url else op for op in ops}
    return _table(columns, labels, _MARKS)


def upstream_table(collection: Collection) -> str:
    """llama.cpp's table. It merges devices, ignores test mode, and shows no rows as a refusal."""
    groups = defaultdict(list)
    for group in collection.groups:
        if group.mode == "support":
            groups[group.reg_name or group.device].append(group)
    columns = {name: _tallies(groups[name]) for name in sorted(groups)}
    ops = sorted({op for tallies in columns.values() for op in tallies})
    return _table(columns, {op: op for op in ops}, _MARKS | {"unprobed": _MARKS["none"]})


def _tallies(groups: Iterable[RowGroup]) -> dict[str, Tally]:
    """By op. These count rows and not cases, which gives the same status without parsing any."""
    tallies: dict[str, Tally] = defaultdict(Tally)
    for group in groups:
        so_far = tallies[group.op]
        tallies[group.op] = Tally(
            yes=so_far.yes + (group.rows if group.accepted else 0),
            no=so_far.no + (0 if group.accepted else group.rows),
            failed=so_far.failed + (group.rows if group.failed else 0),
        )
    return tallies


def _table(
    columns: Mapping[str, Mapping[str, Tally]], labels: dict[str, str], marks: dict[Status, str]
) -> str:
    lines = [f"| Operation | {' | '.join(columns)} |", "|-----------|" + "------|" * len(columns)]
    for op, label in labels.items():
        tallies = (column.get(op, Tally()) for column in columns.values())
        cells = (marks[tally.status] + (_FAILING if tally.failed else "") for tally in tallies)
        lines.append(f"| {label:>32} | {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"
