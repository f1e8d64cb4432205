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

WITHOUT_RULES: list[Builder] = [
    models.pages,
    kv_cache.pages,
    types.pages,
    gaps.pages,
    changes.pages,
    data.pages,
    home.guide,
]
"""These are rendered first, while the rules are being found."""

WITH_RULES: list[Builder] = [home.pages, ops.pages, backends.pages, compare.pages]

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
