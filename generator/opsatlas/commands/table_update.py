"""Replacing the support table inside a Markdown document."""

import re

from opsatlas.catalog import backends
from opsatlas.errors import InputError, printable
from opsatlas.render.reports.support_table import is_mark

_TABLE = re.compile(
    rb"""
    (?: ^ | (?<=^\xef\xbb\xbf) )    # At the start of a line, or after a byte-order mark,
    \|[ ]*Operation[ ]*\|.*\n       # the header,
    \|[-:| ]+                       # the rule under it,
    (?: \r?\n\|[^\r\n]* )*          # and the rows.
    """,
    re.MULTILINE | re.VERBOSE,
)
# A cell's text may hold a bar if it is escaped.
_BAR = re.compile(r"(?<!\\)\|")


def with_table(location: str, document: bytes, table: str) -> bytes:
    """The document with its table replaced. A user's columns and every other byte stay."""
    found = list(_TABLE.finditer(document))
    if len(found) != 1:
        raise InputError(
            f"{location}: expected one table whose header starts with '| Operation |', and found "
            f"{len(found)}. Paste the output of `opsatlas table` there once."
        )
    start, end = found[0].span()
    old = re.split("\r?\n", found[0][0].decode(errors="surrogateescape"))
    first_line = document.count(b"\n", 0, start) + 1
    lines = _with_own_columns(table.splitlines(), old, location, first_line)
    line_end = "\r\n" if b"\r\n" in found[0][0] else "\n"
    return document[:start] + line_end.join(lines).encode(errors="surrogateescape") + document[end:]


def _with_own_columns(new: list[str], old: list[str], location: str, first_line: int) -> list[str]:
    """Append the columns that a user added. Stop at any other text that would be lost."""
    header, rule, *rows = map(_cells, old)
    generated = {_backend(title) for title in _cells(new[0])} | set(backends.spellings().values())
    own = [at for at, title in enumerate(header) if at and _backend(title) not in generated]
    new_ops = [_op(_cells(line)[0]) for line in new[2:]]
    by_op: dict[str, list[str]] = {}
    for line, row in enumerate(rows, first_line + 2):
        op = _op(row[0])
        is_kept = op in new_ops and op not in by_op
        by_op[op] = row
        lost = [text for at, text in enumerate(row) if at and not (is_kept and at in own)]
        if note := next((text for text in [*lost, op] if not _is_generated(text, op)), None):
            raise InputError(
                f"{location}:{line}: updating the table would lose '{printable(note)}'. "
                "Move it out of the table, or into a column of your own beside a current op."
            )
    kept = [header, rule, *(by_op.get(op, []) for op in new_ops)]
    return [
        line + "".join(f" {row[at] if at < len(row) else ''} |" for at in own)
        for line, row in zip(new, kept, strict=True)
    ]


def _is_generated(text: str, op: str) -> bool:
    return not text or is_mark(text) or (text == op and " " not in op)


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in _BAR.split(line.strip()[1:].removesuffix("|"))]


def _backend(title: str) -> str:
    """The backend in a column's title, such as "Vulkan (excerpt)"."""
    return backends.name_of(title.partition(" (")[0])


def _op(label: str) -> str:
    """The op in a row's label, which may be a link."""
    return re.sub(r"^\[(.*)\]\(\S*\)$", r"\1", label)
