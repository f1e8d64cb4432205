"""The rows and cells that parts/heatmap.html.jinja draws."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from opsatlas.analysis.cases.index import OpIndex, Value
from opsatlas.analysis.cases.tally import Tally
from opsatlas.render import phrases
from opsatlas.render.addresses import Links, on


class Look(NamedTuple):
    css: str
    text: str
    share: str


class Cell(NamedTuple):
    look: Look
    href: str
    subject: str
    """With the look's share, the accessible name: "MUL_MAT on Vulkan"."""
    tip: str = ""
    note: str = ""


@dataclass
class Row:
    label: str
    cells: Sequence[Cell | None]
    """None where no backend probed the combination, so there is nothing to say."""
    href: str = ""
    note: str = ""
    data: dict[str, str] = field(default_factory=dict)
    """Attributes that the page's filters match on."""


class Group(NamedTuple):
    title: str
    rows: list[Row]
    note: str = ""


@cache
def look(tally: Tally, *, as_percent: bool = False) -> Look:
    status = tally.status
    css = f"oa-{status}"
    text = f"{tally.yes}/{tally.probed}" if tally.probed else phrases.GLYPHS[status]
    if status == "partial":
        css += f" oa-{min(2, tally.percent // 34)}"
    if as_percent:
        text = f"{tally.percent}%" if status == "partial" and tally.yes else phrases.GLYPHS[status]
    return Look(css, text, phrases.share(tally))


def selected(index: OpIndex, where: Mapping[str, Value]) -> int:
    """The cases that the explorer shows for these filters."""
    filters = dict(where)
    if name := filters.pop("any.type", None):
        return index.by_type.get(name, 0) & index.where(filters)
    return index.where(filters)


def cells(
    links: Links, index: OpIndex, where: Mapping[str, Value], backends: Sequence[str], subject: str
) -> list[Cell]:
    """One cell a backend for a selection of an op's cases, each linked to those cases."""
    cases, view = selected(index, where), links.view(index.op, where)
    return [
        Cell(look(index.of(backend).tally(cases)), view + on(backend), f"{subject} on {backend}")
        for backend in backends
    ]
