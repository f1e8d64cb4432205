"""The console output of `test-backend-ops`, read as if it were the table of the same run.

A device opens with `Backend 2/3: CUDA0` and closes with `Backend CUDA0: OK`. Between them each case
has a line such as `  ADD(type=f32,ne=[4,1,1,1]): OK`. Anything may stand before either on its line:
a CI timestamp, a log message, or the error that a failing case computed.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from opsatlas.errors import InputError, place, printable
from opsatlas.tables import validation
from opsatlas.tables.findings import Finding
from opsatlas.tables.model import PROBE_COMMAND

_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]")
_CASE = re.compile(
    r"""
    \b([A-Z][A-Z0-9_]{0,63})\(       # The op and its parenthesis,
    (?=[A-Za-z_]\w{0,63}=|\):$)      # before the first key, or before no parameters at all.
    """,
    re.VERBOSE,
)
# Older builds put the name in parentheses.
_OPENING = re.compile(r"Backend \d{1,4}/\d{1,4}(?:: (.{1,200})| \((.{1,200})\))$")
_CLOSING = re.compile(r"Backend ([^/]{1,80}): (?:OK|FAIL)$")
_DESCRIPTION = "Device description: "
_REFUSER = re.compile(r"not supported \[((?:[^\[\]]|\[[^\]]{0,80}\]){1,80})\]")
_TIMING = re.compile(r"\d runs - |us/run")
_REFERENCE = "CPU"

# The cells that the same result has in a table: test_mode, supported and error_message.
Cells = tuple[str, str, str]
_ENDINGS: dict[str, Cells] = {
    "NOT SUPPORTED": ("support", "0", "no"),
    "SUPPORTED": ("support", "1", "yes"),
    "OK": ("test", "1", ""),
    "FAIL": ("test", "1", "test failed"),
}
_ENDING = re.compile(rf"\b({'|'.join(_ENDINGS)})$")


class Log(NamedTuple):
    """What a log says. `rows` has the columns of a table's rows."""

    rows: pl.DataFrame
    findings: list[Finding]
    unfinished: set[str]
    descriptions: dict[str, str]


class _Case(NamedTuple):
    line: int
    op: str
    params: str


@dataclass
class _Device:
    """The lines of one device."""

    name: str = ""
    description: str = ""
    closed: bool = False
    results: list[tuple[_Case, str]] = field(default_factory=list)
    """Each case, with the text that gives its verdict."""
    undecided: list[_Case] = field(default_factory=list)


def read_log(name: str, location: str, text: str) -> Log | None:
    """The results in a probe's console output, or None if the text has none."""
    devices = [d for d in _split_by_device(location, _COLOUR.sub("", text)) if d.results]
    if not devices:
        return None
    rows, findings = [], []
    for device in devices:
        device.name = device.name or _name_from_refusals(location, device)
        rows += [
            (case.line, device.name, case.op, case.params, *_cells(verdict, device.name), "")
            for case, verdict in device.results
        ]
        findings += _findings(name, device)
    columns = ("device", "op", "params", "mode", "supported", "verdict", "reg_name")
    schema = pl.Schema({"line": pl.UInt32(), **dict.fromkeys(columns, pl.String())})
    frame = pl.DataFrame(rows, schema, orient="row")
    for row in frame.filter(~validation.valid_row()).head(1).iter_rows(named=True):
        raise InputError(f"{place(location, row['line'])}: {validation.fault(row)}")
    return Log(
        frame,
        findings,
        unfinished={device.name for device in devices if not device.closed},
        descriptions={device.name: device.description for device in devices},
    )


def _split_by_device(location: str, text: str) -> list[_Device]:
    devices = [_Device()]
    for number, untrimmed in enumerate(text.split("\n"), 1):
        line, device = untrimmed.rstrip(), devices[-1]
        case, rest = _find_case(line, number)
        if case and _TIMING.search(rest):
            raise InputError(
                f"{place(location, number)}: this is the output of perf mode, which times other "
                f"cases and records no support. Run: {PROBE_COMMAND}"
            )
        if case and _has_verdict(rest):
            device.results.append((case, rest))
        elif case:
            device.undecided.append(case)
        elif opening := _OPENING.search(line):
            devices.append(_Device(opening[1] or opening[2]))
        elif closing := _CLOSING.search(line):
            device.name, device.closed = device.name or closing[1], True
            devices.append(_Device())
        elif _DESCRIPTION in line:
            device.description = printable(line.partition(_DESCRIPTION)[2], 200)
        elif _awaits_verdict(device) and _has_verdict(line):
            # A log message broke the case's line in two.
            device.results.append((device.undecided.pop(), line))
    return devices


def _find_case(line: str, number: int) -> tuple[_Case | None, str]:
    """The case that a line names, if any, and the text after it."""
    if "):" in line:
        # A case holds no space, so it lies within one word. That keeps a long line cheap.
        words = line.split(" ")
        for position, word in enumerate(words):
            if word.endswith("):") and (found := _CASE.search(word)):
                case = _Case(number, found[1], word[found.end() : -len("):")])
                return case, " ".join(words[position + 1 :])
    return None, ""


def _awaits_verdict(device: _Device) -> bool:
    last_decided = device.results[-1][0].line if device.results else 0
    return bool(device.undecided) and device.undecided[-1].line > last_decided


def _has_verdict(text: str) -> bool:
    return bool(_ENDING.search(text[-20:]) or _REFUSER.search(text))


def _cells(verdict: str, device: str) -> Cells:
    if ending := _ENDING.search(verdict[-20:]):
        return _ENDINGS[ending[1]]
    # Older builds also name the CPU when it cannot compute the reference result. The device
    # itself then accepts the case, but nothing was run.
    if set(_REFUSER.findall(verdict)) == {_REFERENCE} and device != _REFERENCE:
        return _ENDINGS["SUPPORTED"]
    return "test", "0", "not supported"


def _name_from_refusals(location: str, device: _Device) -> str:
    """Lines copied out of a log may name their device only where it refuses a case."""
    names = {name for _, text in device.results for name in _REFUSER.findall(text)} - {_REFERENCE}
    if len(names) != 1:
        raise InputError(
            f"{place(location, device.results[0][0].line)}: these results do not say which device "
            "gave them. Keep the line above them that reads like 'Backend 1/2: CUDA0'."
        )
    return str(names.pop())


def _findings(file: str, device: _Device) -> list[Finding]:
    findings = []
    undecided = list(device.undecided)
    if not device.closed:
        running = _awaits_verdict(device)
        last = undecided.pop() if running else device.results[-1][0]
        when = "during" if running else "after"
        message = f"The log is an excerpt: it stops {when} a case of {last.op}."
        quote = printable(f"{last.op}({last.params}) on {device.name}")
        findings.append(Finding("cut off", file, last.line, message, quote))
    if undecided:
        message = f"Skipped {len(undecided):,} case(s) with no verdict, of which this is the first."
        findings.append(Finding("skipped", file, undecided[0].line, message))
    return findings
