"""Our pages' place in the site's navigation."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.utils import nest_paths


def add_tabs(config: MkDocsConfig, files: Files, tabs: Mapping[str, str], section: str) -> None:
    """List our main pages: in a section at the end, or without one in front.

    A site that lists the overview itself has arranged them as it likes, and is left alone.
    """
    listed = files.documentation_pages(inclusion=InclusionLevel.is_in_nav)
    theirs = config.nav or nest_paths(file.src_uri for file in listed)
    overview = next(iter(tabs.values()))
    if overview not in _paths(theirs):
        ours = [{title: path} for title, path in tabs.items()]
        config.nav = [*theirs, {section: ours}] if section else [*ours, *theirs]


def _paths(nav: object) -> Iterator[object]:
    if isinstance(nav, dict | list):
        for item in nav.values() if isinstance(nav, dict) else nav:
            yield from _paths(item)
    else:
        yield nav


def place_under_indexes(files: Files, our_pages: Iterable[str]) -> None:
    """Make `ops/index.md` the parent of `ops/ADD/index.md`, and so on.

    The theme then opens and marks the right section, without listing hundreds of pages in it.
    """
    pages = {uri: file.page for uri in our_pages if (file := files.get_file_from_path(uri))}
    for uri, page in pages.items():
        index = pages.get(posixpath.normpath(f"{uri}/../../index.md"))
        if page and index and not page.parent and not index.is_homepage:
            page.parent = index  # type: ignore[assignment]  # a page acts as a section here
