"""One file's bytes to a table. The plugin and every command read through here."""

import re
from collections import defaultdict

import polars as pl
import webencodings

from opsatlas import limits
from opsatlas.catalog import backends, ops
from opsatlas.errors import InputError, place, printable
from opsatlas.tables import grammar, strays, validation
from opsatlas.tables.findings import Finding
from opsatlas.tables.layout import COLUMNS, Layout, find_layout
from opsatlas.tables.model import PROBE_COMMAND, RowGroup, Table

_SUPPORTED = {
    "yes": re.compile(r"1(?:[.,]0+)?(?:e\+?0+)?|true|yes", re.IGNORECASE),
    "no": re.compile(r"0(?:[.,]0+)?(?:e\+?0+)?|false|no", re.IGNORECASE),
}
_MOST_COLUMNS = 32
# Empty spreadsheet rows, and the rule under a Markdown header.
_BLANK = r'^(?:[\s,;|:\x1a-]|"")*$'


def read_table(name: str, location: str, data: bytes) -> Table:
    findings: list[Finding]
    if clean := _read_clean(data):
        rows, groups = clean
        findings, excerpt = [], False
    else:
        rows, findings, excerpt = _read_line_by_line(name, location, data)
        groups = _group(rows)
    limits.enforce(location, groups["op"].n_unique(), limits.OPS, "ops")
    limits.enforce(location, groups["reg_name"].n_unique(), limits.BACKENDS, "backends")
    limits.enforce(location, groups["device"].n_unique(), limits.DEVICES, "devices")
    table = _table(name, location, rows, groups, findings, excerpt)
    _refuse_damaged_name(table, ends_mid_line=b"\n" not in data[-2:])
    return table


def _text(data: bytes) -> str:
    text: str = webencodings.decode(data, "utf-8")[0]
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _checked_layout(location: str, text: str) -> Layout:
    layout = find_layout(text)
    if not layout:
        raise strays.refuse_headless(location, text)
    where = place(location, layout.line)
    limits.enforce(where, len(layout.header), limits.LINE_LENGTH, "characters in a line")
    for columns, fault in ((layout.missing, "lacks"), (layout.repeated, "repeats")):
        if columns:
            raise InputError(
                f"{where}: the header {fault} the column {', '.join(columns)}. "
                f"Keep the columns that the probe writes: {PROBE_COMMAND}"
            )
    return layout


def _read_clean(data: bytes) -> tuple[pl.DataFrame, pl.DataFrame] | None:
    """The rows and their groups, if the file is a header and valid rows and nothing else."""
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
        and all(validation.valid_cells(column, groups[column]) for column in validation.CELL_RULES)
        and rows.select(pl.all_horizontal(validation.valid_params(), extras).all()).item()
    ):
        return rows, groups
    return None


def _read_line_by_line(
    name: str, location: str, data: bytes
) -> tuple[pl.DataFrame, list[Finding], bool]:
    text = _text(data)
    limits.enforce(location, text.count("\n"), limits.LINES, "lines")
    layout = _checked_layout(location, text)
    line, content = pl.col("line"), pl.col("text")
    lines = pl.DataFrame({"text": text.split("\n")}).with_row_index("line", offset=1)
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
    return rows, findings, others["text"].str.contains(strays.EXCERPT_NOTICE).any()


def _group(rows: pl.DataFrame) -> pl.DataFrame:
    """All cells but the parameters take few values, so they are checked once for each group."""
    groups = (
        rows.lazy()
        .group_by(*validation.CELL_RULES, is_node=grammar.is_graph_node())
        .agg(pl.len(), pl.col("line").min(), last_line=pl.col("line").max())
    )
    return groups.sort("line").collect(engine="in-memory")


def _refuse_damaged_name(table: Table, *, ends_mid_line: bool) -> None:
    """A row cut in its last cell, or with a log line stuck to it, would pass as another backend."""
    by_device: dict[str, dict[str, list[RowGroup]]] = defaultdict(lambda: defaultdict(list))
    for probe in table.groups:
        by_device[probe.device][probe.reg_name].append(probe)
    for names in by_device.values():
        for name, [probe, *more] in reversed(names.items()):
            is_odd_one = not more and probe.rows == 1
            could_be_cut = name or (ends_mid_line and probe.first_line == table.last_line)
            alike = (
                other.startswith(name) or name.startswith(other)
                for other in names.keys() - {name, ""}
            )
            if is_odd_one and could_be_cut and any(alike):
                raise InputError(
                    f"{place(table.location, probe.first_line)}: backend_reg_name '{name}' is cut "
                    f"short or has text stuck to it. Run the probe again: {PROBE_COMMAND}"
                )


def _table(
    name: str,
    location: str,
    rows: pl.DataFrame,
    groups: pl.DataFrame,
    findings: list[Finding],
    excerpt: bool,
) -> Table:
    suite = []
    backend_of, op_of = {}, {}
    names = ("reg_name", "device", "op", "supported", "verdict")
    for reg_name, device, spelled, supported, verdict, count, line, last, is_node in groups.select(
        *names, "len", "line", "last_line", "is_node"
    ).rows():
        backend = backend_of[f"{reg_name}/{device}"] = backends.name_of(reg_name, device)
        op = op_of[spelled] = ops.name_of(spelled)
        if not is_node:
            suite.append(
                RowGroup(backend, reg_name, device, op, verdict == "yes", count, line, last)
            )
        if not _SUPPORTED[verdict].fullmatch(supported):
            message = (
                f"{op}: supported is '{printable(supported)}' but error_message is '{verdict}' "
                f"in {count} row(s), of which this is the first. They count as {verdict}."
            )
            findings.append(Finding("disagreement", name, line, message))
    only_backend = {*backend_of.values()}
    named = rows.lazy().select(
        "line",
        backend=pl.lit(only_backend.pop())
        if len(only_backend) == 1
        else (pl.col("reg_name") + "/" + pl.col("device")).replace_strict(backend_of),
        device="device",
        op=pl.col("op").replace({old: new for old, new in op_of.items() if old != new}),
        params="params",
        accepted=pl.col("verdict") == "yes",
        tested=pl.lit(False),
        failed=pl.lit(False),
    )
    nodes = None
    if groups["is_node"].any():
        nodes = named.filter(grammar.is_graph_node()).collect()
        named = named.filter(~grammar.is_graph_node())
    return Table(name, location, named, suite, nodes, findings, excerpt, rows["line"][-1])
