"""Where each page is, and links between pages."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote

# MkDocs's process imports this module, and should not have to load Polars for it.
lazy from opsatlas.analysis.cases.columns import Column
lazy from opsatlas.sources.commits import LogEntry

Filters = Mapping[str, str | Sequence[str | None] | None]
"""Values by key, as the case explorer takes them. A list means any of its values."""

# Anchors that pages use for their own sections, beside those of backends.
_SECTION_ANCHORS = ("cases", "parameters", "changes", "share", "tables", "models", "measure")
# Material takes these query keys for its search.
_THEME_KEYS = {"q", "h"}


def slugs(names: Iterable[str], taken: Iterable[str] = ()) -> dict[str, str]:
    """A safe file name for each name, distinct even where letter case is ignored."""
    used = set(taken)
    found = {}
    for name in sorted(names):
        base = slug = re.sub(r"[^A-Za-z0-9_]+", "-", name).strip("-")[:100] or "unnamed"
        number = 1
        while slug.lower() in used:
            number += 1
            slug = f"{base}-{number}"
        used.add(slug.lower())
        found[name] = slug
    return found


class Names:
    """The slug of every op, backend and type, by the name that pages show."""

    def __init__(
        self, ops: Iterable[str], columns: Iterable[Column], types: Iterable[str] = ()
    ) -> None:
        self.ops = slugs(ops)
        self.types = slugs(types)
        # Addresses use a column's key, so that they outlive the arrival of a second device.
        self.keys = {column.name: column.key for column in columns}
        folders, anchors = slugs(self.keys.values()), slugs(self.keys.values(), _SECTION_ANCHORS)
        self.backends = {name: folders[key] for name, key in self.keys.items()}
        self.anchors = {name: anchors[key].lower() for name, key in self.keys.items()}
        self._on = {name: quote(f"on.{key}", safe="") for name, key in self.keys.items()}

    def on(self, backend: str, verdict: str = "probed") -> str:
        """The end of a link to the case explorer, which picks one backend's verdict."""
        return f"{self._on[backend]}={verdict}#cases"


@dataclass(frozen=True)
class Links:
    """Links from one page. Every page is a folder's index, so they hold in the Markdown too."""

    names: Names
    root: str
    index: str = ""
    """`index.html` where directory URLs are off."""
    folder: str | None = None
    """The page that the links are on."""

    def page(self, folder: str) -> str:
        """The page in a folder of the site, or with "" the home page."""
        return f"{self.root}{folder}/{self.index}" if folder else self.root + self.index or "./"

    def file(self, path: str) -> str:
        """A file of the site that is not a page."""
        return self.root + path

    def op(self, op: str, backend: str = "") -> str:
        """An op's page, at a backend's row if that backend has one."""
        page = f"{self.root}ops/{self.names.ops[op]}/{self.index}"
        return f"{page}#{self.names.anchors[backend]}" if backend in self.names.anchors else page

    def backend(self, backend: str) -> str:
        """A backend's page."""
        return self.page(f"backends/{self.names.backends[backend]}")

    def type(self, name: str) -> str:
        """An element type's page."""
        return self.page(f"types/{self.names.types[name]}")

    def model(self, model_id: str, backend: str = "") -> str:
        """A model's page, at a backend's row if that backend has one."""
        page = self.page(f"models/{model_id}")
        return f"{page}#{self.names.anchors[backend]}" if backend in self.names.anchors else page

    def view(self, op: str, where: Filters) -> str:
        """The start of a link to the case explorer, for `Names.on` to finish."""
        page = "" if self.folder == f"ops/{self.names.ops[op]}" else self.op(op)
        terms = (
            _term(key, value)
            for key, values in where.items()
            for value in ([values] if values is None or isinstance(values, str) else values)
        )
        return f"{page}?" + "".join(f"{term}&" for term in terms)

    def cases(
        self, op: str, backend: str, verdict: str = "probed", where: Filters | None = None
    ) -> str:
        """The case explorer, showing the cases with one backend's verdict."""
        return self.view(op, where or {}) + self.names.on(backend, verdict)


def _term(key: str, value: str | None) -> str:
    name = f".{key}" if key in _THEME_KEYS else quote(key, safe="")
    return f"{name}={quote(value or '', safe=',')}"


def commit_link(commit: LogEntry, repo_url: str | None) -> tuple[str, str]:
    """A commit's short name, which is its PR if it has one, and its address if that is known."""
    number = commit.pull_request
    name, path = (
        (f"#{number}", f"pull/{number}") if number else (commit.id[:7], f"commit/{commit.id}")
    )
    return name, f"{repo_url}/{path}" if repo_url else ""
