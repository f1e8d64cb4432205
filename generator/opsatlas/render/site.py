"""The whole site as {path: content}. `draft.py` makes it."""

from dataclasses import dataclass, field

ASSETS = "assets/opsatlas"
STYLESHEET = f"{ASSETS}/opsatlas.css"
SCRIPT = f"{ASSETS}/main.js"
FEED = "changes/feed.xml"
NOT_FOUND = "not-found.html"
"""The content of the 404 page, among the theme's templates."""


@dataclass
class Site:
    """The pages as Markdown, and every other file."""

    files: dict[str, str | bytes] = field(default_factory=dict)
    nav: dict[str, str] = field(default_factory=dict)
    """The path of each page that the navigation lists, by its name there."""
    theme: dict[str, str] = field(default_factory=dict)
    """Our templates for the site generator to render, by name."""
    theme_overrides: dict[str, str] = field(default_factory=dict)
    """The user's, which go in front of ours and of the theme's."""

    def is_page(self, path: str) -> bool:
        """Whether a file is one of our pages. A user's asset is bytes, whatever it is called."""
        return path.endswith(".md") and isinstance(self.files[path], str)
