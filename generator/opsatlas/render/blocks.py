"""Carrying a page's HTML past MkDocs.

Markdown and search parsers are slow on large tables and have nothing to do in them. So the blocks
that the `block` macro writes are set aside while a page is converted, and put back at the end.
"""

import re

from opsatlas.errors import InputError

_OPEN, _CLOSE = '<section class="oa" data-search-exclude>', "</section>"
# A plugin that rewrites a page's content may change the quotes and the spacing.
_PLACEHOLDER = re.compile(r"""<div data-opsatlas-block=["']?(\d+)["']?>\s*</div>""")


def set_aside(markdown: str) -> tuple[str, list[str]]:
    """The Markdown with a placeholder for each block, and the blocks."""
    text, *pieces = markdown.split(_OPEN)
    blocks = []
    for number, piece in enumerate(pieces):
        block, _, after = piece.rpartition(_CLOSE)
        blocks.append(f'<section class="oa">{block}{_CLOSE}')
        text += f'<div data-opsatlas-block="{number}"></div>{after}'
    return text, blocks


def put_back(html: str, blocks: list[str], page: str) -> str:
    """The page with its blocks. One whose placeholder has gone stops the build."""
    if {int(number) for number in _PLACEHOLDER.findall(html)} != set(range(len(blocks))):
        raise InputError(
            f"opsatlas: the tables of {page} cannot be put in place, because the theme or another "
            "plugin removed a part of its content. Exclude our pages from that plugin."
        )
    return _PLACEHOLDER.sub(lambda match: blocks[int(match[1])], html)


def anchors(blocks: list[str]) -> list[str]:
    """The ids in the blocks."""
    return [anchor for block in blocks for anchor in re.findall(r' id="([^"]+)"', block)]
