"""The whole site as {path: content}. `draft.py` makes it."""

import posixpath
from dataclasses import dataclass, field
from pathlib import Path

ASSETS = "assets/opsatlas"
STYLESHEET = f"{ASSETS}/opsatlas.css"
SCRIPT = f"{ASSETS}/main.js"
FEED = "changes/feed.xml"
NOT_FOUND = "not-found.html"
"""The content of the 404 page, among the theme's templates."""

Contents = dict[str, str | bytes]
"""Files by their path."""


@dataclass
class Site:
    """The pages as Markdown, and every other file."""

    files: Contents = field(default_factory=dict)
    nav: dict[str, str] = field(default_factory=dict)
    """The path of each page that the navigation lists, by its name there."""
    theme: dict[str, str] = field(default_factory=dict)
    """Our templates for the site generator to render, by name."""
    theme_overrides: dict[str, str] = field(default_factory=dict)
    """The user's, which go in front of ours and of the theme's."""


def write_files(files: Contents, folder: Path) -> None:
    """Put the files into a folder, which need not exist."""
    for parent in {posixpath.dirname(path) for path in files}:
        (folder / parent).mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        with open(f"{folder}/{path}", "wb") as file:  # noqa: PTH123 (a Path costs more than the write)
            file.write(content.encode() if isinstance(content, str) else content)
