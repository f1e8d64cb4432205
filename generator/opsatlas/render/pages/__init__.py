"""One module for each kind of page. `BUILDERS` is in the order of the navigation."""

from collections.abc import Callable, Iterator

from opsatlas.render.page import Context, Page
from opsatlas.render.pages import (
    backends,
    changes,
    compare,
    data,
    gaps,
    home,
    kv_cache,
    models,
    ops,
    types,
)

BUILDERS: list[Callable[[Context], Iterator[Page]]] = [
    home.pages,
    models.pages,
    ops.pages,
    backends.pages,
    types.pages,
    kv_cache.pages,
    compare.pages,
    gaps.pages,
    changes.pages,
    data.pages,
    home.guide,
]
