"""What is left to implement."""

from collections.abc import Iterator

from opsatlas.render.page import Context, Page


def pages(context: Context) -> Iterator[Page]:
    description = "The ops that each ggml backend has yet to implement, most common first."
    yield Page(
        "gaps", "gaps", "What is left to implement", description, {"gaps": context.gaps}, "Gaps"
    )
