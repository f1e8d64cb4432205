"""What page builders are given, and what they return."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.gaps import Gaps, find_gaps
from opsatlas.analysis.later_work import LaterWork
from opsatlas.analysis.models.outlook import Outlook, all_models
from opsatlas.analysis.selection import ANY_TYPE
from opsatlas.render.addresses import Links, Names
from opsatlas.render.heatmap import Cell, cells

DATA_FOLDER = "assets/opsatlas/data"
"""Where the JSON lies that the pages' scripts load. Its shape is private to them."""

Makers = Mapping[str, Callable[[], str | bytes]]
"""By a data file's path in the site, what makes its contents."""


@dataclass(frozen=True)
class Page:
    """One page, which is the index of `folder` and is written by `pages/TEMPLATE.md.jinja`."""

    folder: str
    template: str
    title: str
    description: str
    variables: dict[str, Any] = field(default_factory=dict)
    files: Makers = field(default_factory=dict)
    """Data that only this page loads."""
    block_variables: Callable[[], dict[str, Any]] = dict
    """Further variables, which take long to make and which only the page's blocks use."""


@dataclass
class Context:
    """An atlas, how the site is addressed, and what several kinds of page work out from it."""

    atlas: Atlas
    directory_urls: bool = True
    site_url: str = ""
    """The absolute address of the home page, where it is known."""

    @cached_property
    def backends(self) -> list[str]:
        """The columns' names, in the order that pages show them."""
        return [backend.name for backend in self.atlas.backends]

    @cached_property
    def names(self) -> Names:
        """The slugs of everything that has a page."""
        return Names(self.atlas.cells, self.atlas.backends, self.atlas.types)

    @cached_property
    def outlook(self) -> Outlook:
        """The forecasts for all models."""
        return Outlook(self.atlas, all_models(self.atlas))

    @cached_property
    def gaps(self) -> dict[str, Gaps]:
        """By backend."""
        return find_gaps(self.outlook)

    @cached_property
    def later_work(self) -> LaterWork:
        """The commits that may have changed a cell."""
        return LaterWork(self.atlas)

    @cached_property
    def cells_by_type(self) -> dict[tuple[str, str], dict[str, Cell]]:
        """By op and type, each backend's cell, for the pages of both types and backends."""
        # Those pages are equally deep, so they can share their links.
        links, found = self.links("types/any"), {}
        for op, index in self.atlas.indexes.items():
            for name in index.by_type:
                row = cells(links, index, {ANY_TYPE: name}, self.backends, f"{op} with {name}")
                found[op, name] = dict(zip(self.backends, row, strict=True))
        return found

    def links(self, folder: str) -> Links:
        """Relative links from the page in this folder."""
        return self.links_from("../" * len(folder.split("/")) if folder else "", folder)

    def links_from(self, root: str, folder: str | None = None) -> Links:
        """Links that start with the way to the site's root."""
        return Links(self.names, root, "" if self.directory_urls else "index.html", folder)
