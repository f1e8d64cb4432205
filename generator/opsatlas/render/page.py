"""What page builders are given, and what they return."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import polars as pl

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.gaps import Gaps, find_gaps
from opsatlas.render import probe_commands
from opsatlas.render.addresses import Links, Names


@dataclass(frozen=True)
class Page:
    folder: str
    template: str
    title: str
    description: str
    variables: dict[str, Any] = field(default_factory=dict)
    tab: str = ""
    """Its name in the navigation, if it is listed there."""
    files: dict[str, str] = field(default_factory=dict)
    """Data that only this page loads, by its path in the site."""


@dataclass
class Context:
    atlas: Atlas
    directory_urls: bool = True
    site_url: str = ""
    """The absolute address of the home page, where it is known."""

    @cached_property
    def backends(self) -> list[str]:
        return [backend.name for backend in self.atlas.backends]

    @cached_property
    def names(self) -> Names:
        return Names(self.atlas.cells, self.backends, self.atlas.types)

    @cached_property
    def gaps(self) -> dict[str, Gaps]:
        return find_gaps(self.atlas)

    @cached_property
    def selectors(self) -> pl.Series:
        """By spelling."""
        return self.atlas.cases.spellings.select(probe_commands.selector()).to_series()

    def links(self, folder: str) -> Links:
        return self.links_from("../" * len(folder.split("/")) if folder else "", folder)

    def links_from(self, root: str, folder: str | None = None) -> Links:
        return Links(self.names, root, "" if self.directory_urls else "index.html", folder)
