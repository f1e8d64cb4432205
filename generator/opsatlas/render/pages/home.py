"""The op by backend heatmap, and the guide to reading it."""

from collections.abc import Iterator
from itertools import groupby

from opsatlas.analysis import age
from opsatlas.analysis.backends import Backend
from opsatlas.catalog import types
from opsatlas.catalog.ops import Op
from opsatlas.render import phrases
from opsatlas.render.addresses import Links
from opsatlas.render.heatmap import Cell, Group, Row, look
from opsatlas.render.page import Context, Page
from opsatlas.render.reports.listing import later_commits


def pages(context: Context) -> Iterator[Page]:
    """The overview."""
    atlas, links = context.atlas, context.links("")
    groups = [
        Group(family, [_row(context, links, op) for op in members])
        for family, members in groupby(atlas.ops, lambda op: op.family)
    ]
    description = (
        f"Which of {phrases.count(len(atlas.ops), 'ggml op')} each of "
        f"{phrases.count(len(atlas.backends), 'backend')} accepts, and why not."
    )
    yield Page("", "home", "Op support by backend", description, {"groups": groups})


def guide(context: Context) -> Iterator[Page]:
    """The guide."""
    description = "What the cells, rules and dates on this site mean."
    variables = {"age": age, "type_groups": types.groups().values()}
    yield Page("guide", "guide", "How to read these pages", description, variables)


def _row(context: Context, links: Links, op: Op) -> Row:
    cells = [_cell(context, links, op.name, backend) for backend in context.atlas.backends]
    data = {"data-text": op.name, "data-family": op.family}
    if op.name in context.outlook.needing:
        data["data-needed"] = ""
    return Row(op.name, cells, links.op(op.name), "deprecated" if op.deprecated else "", data)


def _cell(context: Context, links: Links, op: str, backend: Backend) -> Cell:
    atlas, name = context.atlas, backend.name
    tally = atlas.cells[op][name]
    shown = look(tally, as_percent=True)
    rules = (atlas.failure_rules[op].get(name), atlas.rules[op].get(name))
    tips = [phrases.plain(rule.summary) for rule in rules if rule]
    if models := context.outlook.held_back.get((op, name)):
        tips.append(f"It holds back {phrases.count(len(models), 'model')}.")
    elif tally.status == "partial" and not tally.failed and context.outlook.is_harmless(op, name):
        shown = shown._replace(css=f"{shown.css} oa-harmless")
        tips.append("It holds back no model.")
    if commits := context.later_work.about_cell(op, backend):
        shown = shown._replace(text=f"{shown.text}*")
        tips.append(later_commits(commits))
    return Cell(shown, links.op(op, name), f"{op} on {name}", " ".join(tips))
