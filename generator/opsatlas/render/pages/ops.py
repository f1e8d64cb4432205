"""One page an op, and their index."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from opsatlas.analysis.backends import Backend
from opsatlas.analysis.cases.index import OpIndex
from opsatlas.analysis.cases.tally import Tally
from opsatlas.analysis.rules.explain import Explanation
from opsatlas.catalog import ops
from opsatlas.catalog.ops import Op
from opsatlas.catalog.params import KINDS
from opsatlas.render import phrases, probe_commands
from opsatlas.render.addresses import Links
from opsatlas.render.heatmap import Group, Row, cells
from opsatlas.render.page import Context, Page
from opsatlas.render.type_grids import Grid, grid_for

# A parameter with more values than this is left to the explorer.
_MOST_VALUES = {"type": 40, "flag": 16, "structure": 16, "size": 12}
# So are further parameters once a page has this many cells, which keeps it quick to load.
_MOST_CELLS = 500
_MOST_CHANGES = 20


class Standing(NamedTuple):
    """One backend's row on an op's page."""

    backend: Backend
    tally: Tally
    rule: Explanation | None
    grid: Grid | None
    failure_rule: Explanation | None
    command: str


def pages(context: Context) -> Iterator[Page]:
    """The index, and each op's page."""
    atlas = context.atlas
    families = [
        (family, [(op, Counter(t.status for t in atlas.cells[op.name].values())) for op in members])
        for family, members in groupby(atlas.ops, lambda op: op.family)
    ]
    yield Page("ops", "ops", "Ops", "Every ggml op, by family.", {"families": families})
    verdicts = {
        (op, name): each
        for op, index in atlas.indexes.items()
        for name, each in index.verdicts.items()
    }
    commands = probe_commands.examples(atlas, verdicts)
    for op in atlas.ops:
        yield _page(context, op, commands)


def _page(context: Context, op: Op, commands: dict[tuple[str, str], str]) -> Page:
    folder = f"ops/{context.names.ops[op.name]}"
    description = _status_line(op, context.atlas.cells[op.name])
    details = partial(_details, context, context.links(folder), op, commands)
    return Page(folder, "op", op.name, description, {"op": op}, block_variables=details)


def _details(
    context: Context, links: Links, op: Op, commands: dict[tuple[str, str], str]
) -> dict[str, Any]:
    atlas = context.atlas
    index, rules = atlas.indexes[op.name], atlas.rules[op.name]
    standings = [
        Standing(
            backend,
            atlas.cells[op.name][backend.name],
            rules.get(backend.name),
            grid_for(links, index, backend.name, rules.get(backend.name)),
            atlas.failure_rules[op.name].get(backend.name),
            commands.get((op.name, backend.name), f"{probe_commands.prefix(backend)} -o {op.name}"),
        )
        for backend in atlas.backends
    ]
    # A grid's cell links to several types at once, so it weighs as much as two others.
    room = _MOST_CELLS - sum(2 * each.grid.size for each in standings if each.grid)
    # The first parameter is shown even if it is too large, unless grids already fill the page.
    has_few_grids = room > _MOST_CELLS / 2
    groups: list[Group] = []
    for key in _keys_that_matter(index, [*rules.values(), *atlas.failure_rules[op.name].values()]):
        size = len(index.features[key]) * len(standings)
        if size <= room or (has_few_grids and not groups):
            groups.append(_by_value(context, links, index, key))
            room -= size
    changes = atlas.history.by_op.get(op.name, [])
    return {
        "notes": [rows.note for rows in ops.composite_rows(op.name) if rows.cases(index.values)],
        "standings": standings,
        "groups": groups,
        "models": context.outlook.needing.get(op.name, []),
        "parameters": {key: index.meanings[key].label for key in index.values},
        "size": index.size,
        "changes": changes[:_MOST_CHANGES],
        "older_changes": len(changes[_MOST_CHANGES:]),
    }


def _by_value(context: Context, links: Links, index: OpIndex, key: str) -> Group:
    meaning = index.meanings[key]
    rows = [
        Row(
            value or "not given",
            cells(links, index, {key: value}, context.backends, f"{key}={value or 'none'}"),
            links.type(value) if value and meaning.kind == "type" else "",
            meaning.value_names.get(value or "absent", ""),
        )
        for value in index.features[key]
    ]
    return Group(key, rows, meaning.label)


def _keys_that_matter(index: OpIndex, explanations: list[Explanation]) -> list[str]:
    """Element types, and then what the most rules depend on."""
    used = Counter(
        feature.key
        for explanation in explanations
        for rule in explanation.rules
        for condition in rule
        for feature in filter(None, (condition.feature, condition.other))
    )
    keys = [
        key
        for key, values in index.features.items()
        if (used[key] or index.meanings[key].kind == "type")
        and len(values) <= _MOST_VALUES[index.meanings[key].kind]
    ]
    return sorted(keys, key=lambda key: (KINDS.index(index.meanings[key].kind), -used[key]))


def _status_line(op: Op, row: dict[str, Tally]) -> str:
    parts = []
    for status, label in phrases.STATUS_NAMES.items():
        names = [
            backend + (f" ({tally.yes:,} of {tally.probed:,})" if status == "partial" else "")
            for backend, tally in row.items()
            if tally.status == status
        ]
        if names:
            parts.append(f"{label}: {', '.join(names)}.")
    if failing := [backend for backend, tally in row.items() if tally.failed]:
        parts.append(f"Wrong results: {', '.join(failing)}.")
    return f"{op.name} support in ggml backends. {' '.join(parts)}"
