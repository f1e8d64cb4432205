"""Lines that are not valid rows: harmless noise is skipped, and anything else is refused."""

import re
from collections.abc import Iterable

from opsatlas.errors import InputError, place, printable
from opsatlas.tables import validation
from opsatlas.tables.findings import Finding
from opsatlas.tables.layout import Layout, parse_header
from opsatlas.tables.model import PROBE_COMMAND

EXCERPT_NOTICE = "too large to be shown"

_RERUN = f"Run the probe again: {PROBE_COMMAND}"
# Each sign is a pattern, and what to say about a file in which it is found.
_EMPTY_LOG = (
    r"^Testing \d+ devices|^Backend \d+/\d+: ",
    "this log has no results, as when -b names no device (it takes CUDA0, not CUDA) or -o "
    f"matches no case. {_RERUN}",
)
_OTHER_OUTPUT = (
    r"^(?:CREATE TABLE IF NOT EXISTS|INSERT INTO) test_backend_ops",
    f"this is the probe's SQL output, not its table. Run: {PROBE_COMMAND}",
)
_CRASH = (
    r"^#\d+ +0x[0-9a-f]+ |^\[New LWP \d|^\[Inferior \d|GGML_ASSERT\(|: fatal error$"
    r"|Segmentation fault|\(core dumped\)|^Abort trap|^terminate called|\(\+0x[0-9a-f]+\) ?\[0x",
    f"the probe crashed here, so the table is incomplete. Fix the crash. {_RERUN}",
)
_CONFLICT = (
    r"^(?:<{7}|>{7}|\|{7}) \S|^<{7}$",
    "this is a merge conflict marker. Keep one side's whole table, or run the probe again.",
)
_LFS = (
    r"^version https://git-lfs",
    "this is a Git LFS pointer, not the table. Run: git lfs pull",
)
_WEB_PAGE = (
    r"(?i:^ *<(?:!doctype html|html\b))",
    "this is a saved web page, not the table. Download the raw file.",
)
_ROWS_ALONE = (
    r"[,;\t|\" ](?:support|test(?=\"))[,;\t|\" ]{1,8}[01]\b|support[01](?:yes|no)",
    "these rows have no header. Restore the first line, which names the columns.",
)
_BINARY = (
    r"\x00",
    "this is not UTF-8 text, or UTF-16 with a byte-order mark. Save it as CSV in UTF-8.",
)
_NEVER_NOISE = [(re.compile(pattern), cause) for pattern, cause in (_CONFLICT, _CRASH)]
_PROBE_OUTPUT = (_OTHER_OUTPUT, _CRASH, _EMPTY_LOG, _LFS, _ROWS_ALONE)

_ROW_FRAGMENT = re.compile(
    r"""
    \w=[^\s,=]{1,80},\w{1,64}=                             # Two parameters.
    | [,;\t|"]\ {0,80}(?:support|test|perf)\ *[",;\t|]     # The mode, as a cell.
    | support[01](?:yes|no)                                # The last cells, run together.
    | \b(?:yes|no)"\ *[,;\t]                               # The verdict, as a cell.
    | ^"[^"]*$                                             # A cell whose quote is not closed.
    | ","\w                                                # The boundary of two quoted cells.
    """,
    re.IGNORECASE | re.VERBOSE,
)


class NoTableError(InputError):
    """The file holds nothing that resembles a probe's output."""


def refuse_headless(location: str, text: str) -> InputError:
    """Say what a file without a header is."""
    if not text.strip():
        return NoTableError(f"{place(location, 1)}: the file is empty. {_RERUN}")
    for sign in (*_PROBE_OUTPUT, _WEB_PAGE, _BINARY):
        pattern, cause = sign
        # The first megabyte says what a file is, and keeps the refusal quick.
        if match := re.search(pattern, text[: 2**20], re.MULTILINE):
            error = InputError if sign in _PROBE_OUTPUT else NoTableError
            return error(f"{place(location, text.count(chr(10), 0, match.start()) + 1)}: {cause}")
    return NoTableError(
        f"{place(location, 1)}: no table here: no line names the columns backend_name, op_name "
        f"and op_params, separated by commas, semicolons, tabs or pipes. Run: {PROBE_COMMAND}"
    )


def judge(
    name: str, location: str, layout: Layout, strays: Iterable[validation.Row], names: set[str]
) -> list[Finding]:
    """One finding for each run of skipped lines. `names` are the table's devices and backends."""
    runs: list[list[validation.Row]] = []
    for stray in strays:
        if cause := _cause(stray, layout, names):
            raise InputError(f"{place(location, stray['line'])}: {cause}")
        if runs and runs[-1][-1]["line"] == stray["line"] - 1:
            runs[-1].append(stray)
        else:
            runs.append([stray])
    return [_skipped(name, run) for run in runs]


def _cause(stray: validation.Row, layout: Layout, names: set[str]) -> str | None:
    text = stray["text"]
    if header := parse_header(text):
        if header == (layout.separator, layout.columns):
            return None
        return "a second header with other columns. Keep each table in a file of its own."
    for pattern, cause in _NEVER_NOISE:
        if pattern.search(text):
            return cause
    if not _resembles_row(stray, layout, names):
        return None
    if stray["op"] is not None:
        return validation.fault(stray)
    shown = printable(text, 160)
    if not layout.separator:
        return f"cannot tell the cells of this row apart: {shown} - download the raw file."
    return f"this row is cut short or damaged: {shown} - restore it. {_RERUN}"


def _resembles_row(stray: validation.Row, layout: Layout, names: set[str]) -> bool:
    text = stray["text"]
    if stray["op"] is not None:
        # It has every cell, as a totals row or a spreadsheet's second heading does too.
        return (
            "=" in stray["params"]
            or stray["mode"] in {"support", "test", "perf"}
            or stray["verdict"] in {"yes", "no"}
            or (stray["line"] > layout.line and stray["device"] in names)
        )
    before, program, arguments = text.rpartition("test-backend-ops")
    if program and '"' not in before and not re.search(r"yes|\bno\b", arguments):
        # This is the command that made the table, whose filter may well name parameters.
        return False
    if _ROW_FRAGMENT.search(text):
        return True
    if stray["line"] < layout.line:
        return False
    # A cut row leaves its start, perhaps after a row number, or its end. Both hold a name.
    start = text.lstrip("0123456789|\t\"' ").rstrip("\"' ")
    end = text.rstrip("|\"' ")
    name = "|".join(map(re.escape, sorted(names))) or "(?!)"
    return bool(
        (start and any(each.startswith(start) for each in names))
        or re.match(rf"(?:{name})(?:[\"' ]*[,;\t|]|[A-Z]{{2}})", start)
        or re.search(rf"[,;\t|][\"' ]*(?:{name})$", end[-128:])
    )


def _skipped(name: str, run: list[validation.Row]) -> Finding:
    message = "Skipped a line that is not a row."
    if len(run) > 1:
        message = f"Skipped {len(run)} lines that are not rows, starting with this one."
    return Finding("skipped", name, run[0]["line"], message, printable(run[0]["text"], 60))
