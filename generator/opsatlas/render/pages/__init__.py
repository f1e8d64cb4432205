"""One module for each kind of page."""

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

Builder = Callable[[Context], Iterator[Page]]

BUILDERS: list[Builder] = [
    models.pages,
    kv_cache.pages,
    types.pages,
    gaps.pages,
    changes.pages,
    data.pages,
    home.guide,
    ops.pages,
    backends.pages,
    # These need the rules at once, so they come last, when the search has had time to end.
    home.pages,
    compare.pages,
]

TABS = {
    "": "Overview",
    "models": "Models",
    "ops": "Ops",
    "backends": "Backends",
    "types": "Types",
    "kv-cache": "KV cache",
    "compare": "Compare",
    "gaps": "Gaps",
    "changes": "Changes",
    "data": "Data",
    "guide": "Guide",
}
"""The navigation: the name of each main page, by its folder."""
