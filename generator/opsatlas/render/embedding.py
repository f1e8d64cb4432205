"""Carrying a page's HTML past a site generator.

Markdown and search parsers are slow on large tables and have nothing to do in them. So the blocks
that the `block` macro writes are set aside while a page is converted, and put back at the end.
"""

import re

_OPEN, _CLOSE = '<section class="oa" data-search-exclude>', "</section>"
_PLACEHOLDER = re.compile(r'<div data-opsatlas-block="(\d+)"></div>')
_STOCK_404 = "<h1>404 - Not found</h1>"


def set_aside(markdown: str) -> tuple[str, list[str]]:
    text, *pieces = markdown.split(_OPEN)
    blocks = []
    for number, piece in enumerate(pieces):
        block, _, after = piece.rpartition(_CLOSE)
        blocks.append(f'<section class="oa">{block}{_CLOSE}')
        text += f'<div data-opsatlas-block="{number}"></div>{after}'
    return text, blocks


def put_back(html: str, blocks: list[str]) -> str:
    return _PLACEHOLDER.sub(lambda match: blocks[int(match[1])], html)


def anchors(blocks: list[str]) -> list[str]:
    return [anchor for block in blocks for anchor in re.findall(r' id="([^"]+)"', block)]


def into_404(html: str, content: str) -> str:
    """A site's own 404 page is left as it is."""
    return html.replace(_STOCK_404, content, 1)
