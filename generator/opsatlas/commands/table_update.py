"""Replacing the support table inside a Markdown document."""

import re

from opsatlas.errors import InputError

_TABLE = re.compile(rb"^\| *Operation *\|.*\n\|[-:| ]+(?:\r?\n\|[^\r\n]*)*", re.MULTILINE)


def with_table(location: str, document: bytes, table: str) -> bytes:
    """The document with its table replaced, and every other byte as it was."""
    found = list(_TABLE.finditer(document))
    if len(found) != 1:
        raise InputError(
            f"{location}: expected one table whose header starts with '| Operation |', and found "
            f"{len(found)}. Paste the output of `opsatlas table` there once."
        )
    line_end = "\r\n" if b"\r\n" in found[0][0] else "\n"
    start, end = found[0].span()
    return document[:start] + line_end.join(table.splitlines()).encode() + document[end:]
