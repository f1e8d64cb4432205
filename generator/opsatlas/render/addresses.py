"""Where each page is, and links between pages."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from urllib.parse import quote

# Anchors that pages use for their own sections, beside those of backends.
_SECTION_ANCHORS = ("cases", "parameters", "changes", "share", "tables")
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
            slug = f"{base}-{(number := number + 1)}"
        used.add(slug.lower())
        found[name] = slug
    return found


class Names:
    """The slug of every op, backend and type."""

    def __init__(
        self, ops: Iterable[str], backends: Iterable[str], types: Iterable[str] = ()
    ) -> None:
        self.ops = slugs(ops)
        self.backends = slugs(backends)
        self.types = slugs(types)
        anchors = slugs(self.backends, _SECTION_ANCHORS)
        self.anchors = {name: slug.lower() for name, slug in anchors.items()}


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
        return f"{self.root}{folder}/{self.index}" if folder else self.root + self.index or "./"

    def file(self, path: str) -> str:
        return self.root + path

    def op(self, op: str, backend: str = "") -> str:
        page = f"{self.root}ops/{self.names.ops[op]}/{self.index}"
        return f"{page}#{self.names.anchors[backend]}" if backend else page

    def backend(self, backend: str) -> str:
        return self.page(f"backends/{self.names.backends[backend]}")

    def type(self, name: str) -> str:
        return self.page(f"types/{self.names.types[name]}")

    def view(self, op: str, where: Mapping[str, str | None]) -> str:
        """The start of a link to the case explorer, for `on` to finish."""
        page = "" if self.folder == f"ops/{self.names.ops[op]}" else self.op(op)
        return f"{page}?" + "".join(_term(key, value) + "&" for key, value in where.items())

    def cases(
        self,
        op: str,
        backend: str,
        verdict: str = "probed",
        where: Mapping[str, str | None] | None = None,
    ) -> str:
        return self.view(op, where or {}) + on(backend, verdict)


@cache
def on(backend: str, verdict: str = "probed") -> str:
    return f"{_term(f'on.{backend}', verdict)}#cases"


@cache
def _term(key: str, value: str | None) -> str:
    return f"{'.' * (key in _THEME_KEYS)}{quote(key, safe='')}={quote(value or '', safe=',')}"
