"""The op by backend heatmap, and the guide to reading it."""

from collections.abc import Iterator
from itertools import groupby

from opsatlas.analysis.backends import STALE_AFTER
from opsatlas.catalog.ops import Op
from opsatlas.render import phrases
from opsatlas.render.addresses import Links
from opsatlas.render.heatmap import Cell, Group, Row, look
from opsatlas.render.page import Context, Page


def pages(context: Context) -> Iterator[Page]:
    atlas, links = context.atlas, context.links("")
    groups = [
        Group(family, [_row(context, links, op) for op in members])
        for family, members in groupby(atlas.ops, lambda op: op.family)
    ]
    description = (
        f"Which of {phrases.count(len(atlas.ops), 'ggml op')} each of "
        f"{phrases.count(len(atlas.backends), 'backend')} accepts, and why not."
    )
    yield Page("", "home", "Op support by backend", description, {"groups": groups}, "Overview")


def guide(context: Context) -> Iterator[Page]:
    description = "What the cells, rules and dates on this site mean."
    variables = {"stale_days": STALE_AFTER.days}
    yield Page("guide", "guide", "How to read these pages", description, variables, "Guide")


def _row(context: Context, links: Links, op: Op) -> Row:
    rules = context.atlas.rules[op.name]
    cells = [
        Cell(
            look(tally, as_percent=True),
            links.op(op.name, backend),
            f"{op.name} on {backend}",
            tip=phrases.plain(rules[backend].summary) if backend in rules else "",
        )
        for backend, tally in context.atlas.cells[op.name].items()
    ]
    note = "deprecated" if op.deprecated else ""
    return Row(op.name, cells, links.op(op.name), note, {"data-text": f"{op.name} {op.family}"})
