"""One file's bytes to a table. The plugin and every command read through here."""

import re
from collections import defaultdict
from typing import NamedTuple

import polars as pl
import webencodings

from opsatlas import limits
from opsatlas.catalog import backends, ops
from opsatlas.errors import InputError, place, printable
from opsatlas.tables import console, grammar, strays, validation
from opsatlas.tables.findings import Finding
from opsatlas.tables.layout import COLUMNS, Layout, find_layout
from opsatlas.tables.model import PROBE_COMMAND, RowGroup, Table

# What the `supported` cell may say, by whether the case is accepted. Spreadsheets write 1.0.
_SUPPORTED = {
    True: re.compile(r"1(?:[.,]0+)?(?:e\+?0+)?|true|yes", re.IGNORECASE),
    False: re.compile(r"0(?:[.,]0+)?(?:e\+?0+)?|false|no", re.IGNORECASE),
}
_MOST_COLUMNS = 32
# Empty spreadsheet rows, and the rule under a Markdown header.
_BLANK = r'^(?:[\s,;|:\x00\x1a-]|"")*$'
# What a CI job puts before each line of its log: 2026-05-18T09:30:00.1234567Z and a space.
_TIMESTAMP = re.compile(r"^\d{4}-\d\d-\d\dT[\d:.]{8,18}Z (?![,;|])", re.MULTILINE)
# Test mode prints a failing case's error with no line break, so it stands before the row.
_ERROR_BEFORE_ROW = r'^[^"]* (".*"(?:test|compare) failed",.*)$'
# PowerShell's `>>` appends UTF-16 to any file. Read as UTF-8, every other character is a zero.
_APPENDED_UTF16 = r"(?:[^\x00]\x00){8}"


class _Reading(NamedTuple):
    """A file's valid rows, with the cells as it spells them, and what else it says."""

    rows: pl.DataFrame
    groups: pl.DataFrame
    findings: list[Finding]
    excerpts: set[str]
    device_notes: dict[str, str]


def read_table(name: str, location: str, data: bytes) -> Table:
    """Read a table or a log. Pages call it `name`, and messages call it `location`."""
    reading = _read_clean(data) or _read_text(name, location, _text(data))
    groups = reading.groups
    limits.enforce(location, groups["op"].n_unique(), limits.OPS, "ops")
    limits.enforce(location, groups["reg_name"].n_unique(), limits.BACKENDS, "backends")
    limits.enforce(location, groups["device"].n_unique(), limits.DEVICES, "devices")
    table = _table(name, location, reading)
    _refuse_damaged_name(table, ends_mid_line=b"\n" not in data[-2:])
    return table


def _text(data: bytes) -> str:
    text: str = webencodings.decode(data, "utf-8")[0]
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _read_text(name: str, location: str, text: str) -> _Reading:
    limits.enforce(location, text.count("\n"), limits.LINES, "lines")
    text = _TIMESTAMP.sub("", text)
    if layout := find_layout(text):
        _check_header(location, layout)
        return _read_line_by_line(name, location, text, layout)
    if log := console.read_log(name, location, text):
        return _Reading(log.rows, _group(log.rows), log.findings, log.unfinished, log.descriptions)
    raise strays.refuse_headless(location, text)


def _check_header(location: str, layout: Layout) -> None:
    where = place(location, layout.line)
    limits.enforce(where, len(layout.header), limits.LINE_LENGTH, "characters in a line")
    for columns, fault in ((layout.missing, "lacks"), (layout.repeated, "repeats")):
        if columns:
            raise InputError(
                f"{where}: the header {fault} the column {', '.join(columns)}. "
                f"Keep the columns that the probe writes: {PROBE_COMMAND}"
            )


def _read_clean(data: bytes) -> _Reading | None:
    """The quick way, which works if the file is a header and valid rows and nothing else."""
    layout = find_layout(_text(data[: limits.LINE_LENGTH]).partition("\n")[0])
    if not layout or not layout.separator or layout.missing or layout.repeated:
        return None
    names = [COLUMNS.get(name, f"extra {n}") for n, name in enumerate(layout.columns)]
    if len(names) > _MOST_COLUMNS:
        return None
    try:
        cells = pl.read_csv(
            data, separator=layout.separator, infer_schema=False, n_rows=limits.LINES
        )
        cells.columns = names
    except pl.exceptions.PolarsError:
        return None
    # Polars takes junk lines for rows and joins lines across a stray quote, so check every cell.
    rows = cells.with_row_index("line", offset=2)
    groups = _group(rows)
    extras = pl.col("^extra .*$").str.contains("^.{0,256}$")
    if (
        0 < rows.height < limits.LINES
        and validation.valid_groups(groups)
        and rows.select(pl.all_horizontal(validation.valid_params(), extras).all()).item()
    ):
        return _Reading(rows, groups, findings=[], excerpts=set(), device_notes={})
    return None


def _read_line_by_line(name: str, location: str, text: str, layout: Layout) -> _Reading:
    line, content = pl.col("line"), pl.col("text")
    lines = (
        pl.DataFrame({"text": text.split("\n")})
        .with_row_index("line", offset=1)
        .with_columns(
            text=pl.when(content.str.contains(_APPENDED_UTF16))
            .then(content.str.replace_all("[\x00\ufffd]", ""))
            .otherwise(content.str.replace(_ERROR_BEFORE_ROW, "${1}"))
        )
    )
    for number, long in lines.filter(content.str.len_chars() > limits.LINE_LENGTH).iter_rows():
        limits.enforce(
            place(location, number), len(long), limits.LINE_LENGTH, "characters in a line"
        )
    lines = lines.filter(line != layout.line, ~content.str.contains(_BLANK))
    cells = layout.split(lines).with_columns(pl.col("mode", "verdict").str.to_lowercase())
    valid = cells.select(validation.valid_row()).to_series()
    rows, others = cells.filter(valid), cells.filter(~valid)
    # With more names than this, the table is refused anyway.
    names = {
        *rows["device"].unique().head(limits.DEVICES),
        *rows["reg_name"].unique().head(limits.BACKENDS),
    } - {""}
    judged = others.head(limits.SKIPPED_LINES).iter_rows(named=True)
    findings = strays.judge(name, location, layout, judged, names)
    limits.enforce(location, others.height, limits.SKIPPED_LINES, "lines that are not rows")
    if rows.is_empty():
        raise InputError(
            f"{place(location, layout.line)}: a header with no rows, as the probe leaves when -b "
            "names no device (it takes CUDA0, not CUDA; the CPU needs -b CPU). "
            f"Run: {PROBE_COMMAND}"
        )
    is_excerpt = others["text"].str.contains(strays.EXCERPT_NOTICE).any()
    excerpts = set(rows["device"].unique()) if is_excerpt else set()
    return _Reading(rows, _group(rows), findings, excerpts, device_notes={})


def _group(rows: pl.DataFrame) -> pl.DataFrame:
    """All cells but the parameters take few values, so they are checked once for each group."""
    groups = (
        rows.lazy()
        .group_by(*validation.CELL_RULES, "verdict", is_node=grammar.is_graph_node())
        .agg(pl.len(), pl.col("line").min(), last_line=pl.col("line").max())
    )
    return groups.sort("line").collect(engine="in-memory")


def _refuse_damaged_name(table: Table, *, ends_mid_line: bool) -> None:
    """A row cut in its last cell, or with a log line stuck to it, would pass as another backend."""
    by_device: dict[str, dict[str, list[RowGroup]]] = defaultdict(lambda: defaultdict(list))
    for group in table.groups:
        by_device[group.device][group.reg_name].append(group)
    for names in by_device.values():
        for name, [group, *more] in reversed(names.items()):
            is_odd_one = not more and group.rows == 1
            could_be_cut = name or (ends_mid_line and group.first_line == table.last_line)
            alike = (
                other.startswith(name) or name.startswith(other)
                for other in names.keys() - {name, ""}
            )
            if is_odd_one and could_be_cut and any(alike):
                raise InputError(
                    f"{place(table.location, group.first_line)}: backend_reg_name '{name}' is cut "
                    f"short or has text stuck to it. Run the probe again: {PROBE_COMMAND}"
                )


def _table(name: str, location: str, reading: _Reading) -> Table:
    """Give backends and ops the names that people use, and set a graph's nodes apart."""
    suite, findings = [], list(reading.findings)
    backend_of, op_of = {}, {}
    for group in reading.groups.iter_rows(named=True):
        reg_name, device = group["reg_name"], group["device"]
        backend = backend_of[f"{reg_name}/{device}"] = backends.name_of(reg_name, device)
        op = op_of[group["op"]] = ops.name_of(group["op"])
        accepted, tested, failed = validation.OUTCOMES[group["mode"], group["verdict"]]
        extent = group["len"], group["line"], group["last_line"]
        if not group["is_node"]:
            who = backend, reg_name, device
            suite.append(RowGroup(*who, op, accepted, *extent, tested, failed, group["mode"]))
        if not _SUPPORTED[accepted].fullmatch(group["supported"]):
            message = (
                f"{op}: {group['len']} row(s), of which this is the first, count as "
                f"{'yes' if accepted else 'no'} by their error_message. "
                "Their supported cell differs."
            )
            quote = f"'{printable(group['supported'])}'"
            findings.append(Finding("disagreement", name, group["line"], message, quote))
    rows = _named_rows(reading.rows, backend_of, op_of)
    nodes = None
    if reading.groups["is_node"].any():
        nodes = rows.filter(grammar.is_graph_node()).collect()
        rows = rows.filter(~grammar.is_graph_node())
    last_line = reading.rows["line"][-1]
    return Table(
        name,
        location,
        rows,
        suite,
        nodes,
        findings,
        reading.excerpts,
        last_line,
        reading.device_notes,
    )


def _named_rows(
    rows: pl.DataFrame, backend_of: dict[str, str], op_of: dict[str, str]
) -> pl.LazyFrame:
    def is_outcome(field: str) -> pl.Expr:
        # No two modes share a verdict, so the verdict alone tells the outcome.
        outcomes = validation.OUTCOMES.items()
        return pl.col("verdict").is_in([key[1] for key, each in outcomes if getattr(each, field)])

    names = set(backend_of.values())
    spelled = pl.col("reg_name") + "/" + pl.col("device")
    return rows.lazy().select(
        "line",
        backend=pl.lit(names.pop()) if len(names) == 1 else spelled.replace_strict(backend_of),
        device="device",
        op=pl.col("op").replace({old: new for old, new in op_of.items() if old != new}),
        params="params",
        **{field: is_outcome(field) for field in validation.Outcome._fields},
    )
