"""One page an op, and their index."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from opsatlas.analysis.backends import Backend
from opsatlas.analysis.cases.index import OpIndex
from opsatlas.analysis.cases.tally import Tally
from opsatlas.analysis.rules.explain import Explanation
from opsatlas.catalog.ops import Op
from opsatlas.catalog.params import KINDS
from opsatlas.render import phrases, probe_commands
from opsatlas.render.heatmap import Group, Row, cells
from opsatlas.render.page import Context, Page

# A parameter with more values than this is left to the explorer.
_MOST_VALUES = {"type": 64, "flag": 16, "structure": 16, "size": 12}
_MOST_PARAMETERS = 12
_MOST_CHANGES = 20


class Standing(NamedTuple):
    backend: Backend
    tally: Tally
    rule: Explanation | None
    command: str


def pages(context: Context) -> Iterator[Page]:
    atlas = context.atlas
    families = [
        (family, [(op, Counter(t.status for t in atlas.cells[op.name].values())) for op in members])
        for family, members in groupby(atlas.ops, lambda op: op.family)
    ]
    yield Page("ops", "ops", "Ops", "Every ggml op, by family.", {"families": families}, "Ops")
    selectors = dict(
        zip(atlas.examples, context.selectors.gather([*atlas.examples.values()]), strict=True)
    )
    for op in atlas.ops:
        yield _page(context, op, selectors)


def _page(context: Context, op: Op, selectors: dict[tuple[str, str], str]) -> Page:
    atlas = context.atlas
    folder, index = f"ops/{context.names.ops[op.name]}", atlas.indexes[op.name]
    links = context.links(folder)
    standings = [
        Standing(
            backend,
            atlas.cells[op.name][backend.name],
            atlas.rules[op.name].get(backend.name),
            probe_commands.prefix(backend)
            + " "
            + selectors.get((op.name, backend.name), f"-o {op.name}"),
        )
        for backend in atlas.backends
    ]
    groups = []
    for key in _keys_that_matter(index, atlas.rules[op.name]):
        meaning = index.meanings[key]
        rows = [
            Row(
                value or "not given",
                cells(links, index, {key: value}, context.backends, f"{key}={value or 'none'}"),
                links.type(value)
                if value in context.names.types and meaning.kind == "type"
                else "",
                meaning.value_names.get(value or "absent", ""),
            )
            for value in (index.values | index.elements)[key]
        ]
        groups.append(Group(key, rows, meaning.label))
    changes = atlas.history.by_op.get(op.name, [])
    variables = {
        "op": op,
        "standings": standings,
        "groups": groups,
        "parameters": {key: index.meanings[key].label for key in index.values},
        "size": index.size,
        "changes": changes[:_MOST_CHANGES],
        "older_changes": len(changes[_MOST_CHANGES:]),
    }
    return Page(folder, "op", op.name, _status_line(op, standings), variables)


def _keys_that_matter(index: OpIndex, rules: dict[str, Explanation]) -> list[str]:
    """Element types, then what the backends' rules depend on."""
    used = Counter(
        feature.key
        for explanation in rules.values()
        for rule in explanation.rules
        for condition in rule
        for feature in filter(None, (condition.feature, condition.other))
    )
    keys = [
        key
        for key, values in (index.values | index.elements).items()
        if (used[key] or index.meanings[key].kind == "type")
        and len(values) <= _MOST_VALUES[index.meanings[key].kind]
    ]
    return sorted(keys, key=lambda key: KINDS.index(index.meanings[key].kind))[:_MOST_PARAMETERS]


def _status_line(op: Op, standings: list[Standing]) -> str:
    parts = []
    for status, label in phrases.STATUS_NAMES.items():
        names = [
            backend.name + (f" ({tally.yes:,} of {tally.probed:,})" if status == "partial" else "")
            for backend, tally, _, _ in standings
            if tally.status == status
        ]
        if names:
            parts.append(f"{label}: {', '.join(names)}.")
    return f"{op.name} support in ggml backends. {' '.join(parts)}"
