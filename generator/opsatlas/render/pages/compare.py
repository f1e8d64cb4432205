"""Two backends side by side."""

from collections.abc import Iterator

from opsatlas.analysis.head_to_head import ops_ahead
from opsatlas.render.page import Context, Page


def pages(context: Context) -> Iterator[Page]:
    description = "The ops and cases that one ggml backend takes and another refuses."
    atlas = context.atlas
    # Start with the two most complete backends, leaving out the one that takes nearly everything.
    ranked = [
        name for backend in atlas.ranked if (name := backend.name) != "CPU"
    ] + context.backends * 2
    variables = {"ahead": ops_ahead(atlas), "pair": dict(zip("ab", ranked, strict=False))}
    yield Page("compare", "compare", "Compare two backends", description, variables, "Compare")
