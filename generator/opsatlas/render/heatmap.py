"""The rows and cells that parts/heatmap.html.jinja draws."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from opsatlas.analysis.cases.index import OpIndex, Value
from opsatlas.analysis.cases.tally import Tally
from opsatlas.analysis.selection import ANY_TYPE
from opsatlas.render import phrases
from opsatlas.render.addresses import Links


class Look(NamedTuple):
    """A cell's CSS classes, its text, and what that text means in words."""

    css: str
    text: str
    meaning: str


class Cell(NamedTuple):
    """One cell, which links to its evidence."""

    look: Look
    href: str
    subject: str
    """With the look's meaning, the accessible name: "MUL_MAT on Vulkan"."""
    tip: str = ""
    """Shown while the cell is pointed at."""
    note: str = ""
    """Small print under the text."""


_BLANK = Cell(Look("", "", ""), "", "")


@dataclass
class Row:
    """A label and its cells."""

    label: str
    cells: Sequence[Cell | None]
    """None where no backend probed the combination, so there is nothing to say."""
    href: str = ""
    note: str = ""
    data: dict[str, str] = field(default_factory=dict)
    """Attributes that the page's filters match on."""

    @property
    def with_blanks(self) -> list[Cell]:
        """The cells with an empty one for each None, so that a template's loop can unpack them."""
        return [cell or _BLANK for cell in self.cells]


class Group(NamedTuple):
    """Rows under a heading, which may be empty."""

    title: str
    rows: list[Row]
    note: str = ""


def look(tally: Tally, *, as_percent: bool = False) -> Look:
    """How a cell with these counts looks: as "4/8", or with `as_percent` as "50%" or a glyph."""
    status = tally.status
    css = f"oa-{status}"
    text = f"{tally.yes}/{tally.probed}" if tally.probed else phrases.GLYPHS[status]
    if status == "partial":
        # One of three shades.
        css += f" oa-{min(2, tally.percent // 34)}"
    if as_percent:
        text = f"{tally.percent}%" if status == "partial" and tally.yes else phrases.GLYPHS[status]
    if tally.failed:
        css += " oa-failing"
        text = f"{phrases.FAILURE_GLYPH} {tally.failed if as_percent else text}"
    return Look(css, text, phrases.share(tally))


def selected(index: OpIndex, where: Mapping[str, Value]) -> int:
    """The cases that the explorer shows for these filters."""
    filters = dict(where)
    if name := filters.pop(ANY_TYPE, None):
        return index.by_type.get(name, 0) & index.where(filters)
    return index.where(filters)


def cells(
    links: Links, index: OpIndex, where: Mapping[str, Value], backends: Sequence[str], subject: str
) -> list[Cell]:
    """One cell a backend for a selection of an op's cases, each linked to those cases."""
    cases, view = selected(index, where), links.view(index.op, where)
    return [
        Cell(
            look(index.of(backend).tally(cases)),
            view + links.names.on(backend),
            f"{subject} on {backend}",
        )
        for backend in backends
    ]
