"""What passes between the plugin and the worker, in the order that it does."""

from pathlib import Path
from typing import NamedTuple

from opsatlas.render.site import Contents, Site
from opsatlas.sources.model import Source


class Job(NamedTuple):
    """To the worker: what to render, and how."""

    source: Source
    history: bool
    repo_url: str | None
    overrides: Path | None
    directory_urls: bool
    site_url: str
    hide_sidebar: bool
    is_last: bool
    """No job will follow, so nothing need be kept."""


class Logged(NamedTuple):
    """From the worker, at any time: something that it logged."""

    level: int
    text: str


class Outline(NamedTuple):
    """From the worker: all that MkDocs needs to start."""

    site: Site
    pages: dict[str, str]
    """The Markdown by path, with a placeholder for each block of HTML."""
    data_paths: list[str]

    @property
    def paths(self) -> list[str]:
        """Those of all our files."""
        return [*self.site.files, *self.pages, *self.data_paths]


class Destination(NamedTuple):
    """To the worker, once MkDocs has emptied the previous site: where the data files go."""

    folder: Path


class Blocks(NamedTuple):
    """From the worker, several times: the blocks of some more pages."""

    by_path: dict[str, list[str]]


class Done(NamedTuple):
    """From the worker: the data files are written."""

    data_files: Contents
    """Their contents, in case the site must be built again. The last job leaves them out."""
