"""What is left to implement."""

from collections.abc import Iterator

from opsatlas.render.page import Context, Page


def pages(context: Context) -> Iterator[Page]:
    """The page."""
    description = (
        "The ops that each ggml backend has yet to implement, by the models that they hold back."
    )
    yield Page("gaps", "gaps", "What is left to implement", description, {"gaps": context.gaps})
