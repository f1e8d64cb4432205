"""One file's bytes to a table. The plugin and every command read through here."""

import re

import polars as pl
import webencodings

from opsatlas import limits
from opsatlas.catalog import backends, ops
from opsatlas.errors import InputError, place, printable
from opsatlas.tables import strays, validation
from opsatlas.tables.layout import COLUMNS, Layout, find_layout
from opsatlas.tables.model import PROBE_COMMAND, Finding, Probe, Table

_SUPPORTED = {
    "yes": re.compile(r"1(?:[.,]0+)?(?:e\+?0+)?|true|yes", re.IGNORECASE),
    "no": re.compile(r"0(?:[.,]0+)?(?:e\+?0+)?|false|no", re.IGNORECASE),
}
# Empty spreadsheet rows, and the rule under a Markdown header.
_BLANK = r"""^[\s,;|:"\x1a-]*$"""


def read_table(name: str, location: str, data: bytes) -> Table:
    text: str = webencodings.decode(data, "utf-8")[0]
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    line_count = text.count("\n") + (not text.endswith("\n"))
    limits.enforce(location, line_count, limits.LINES, "lines")
    layout = _checked_layout(location, text)
    findings: list[Finding]
    if clean := _read_clean(text, layout, line_count):
        rows, groups = clean
        findings, excerpt = [], False
    else:
        rows, findings, excerpt = _read_line_by_line(name, location, text, layout)
        groups = _group(rows)
    if rows.is_empty():
        raise InputError(
            f"{place(location, layout.line)}: a header with no rows, as the probe leaves when -b "
            f"names no device (it takes CUDA0, not CUDA; the CPU needs -b CPU). "
            f"Run: {PROBE_COMMAND}"
        )
    if not text.endswith("\n"):
        _refuse_cut_name(location, rows, line_count)
    return _table(name, location, rows, groups, findings, excerpt)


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


def _read_clean(
    text: str, layout: Layout, line_count: int
) -> tuple[pl.DataFrame, pl.DataFrame] | None:
    """The rows and their groups, if the file is a header and valid rows and nothing else."""
    if layout.line != 1 or not layout.separator:
        return None
    names = [COLUMNS.get(name, f"extra {n}") for n, name in enumerate(layout.columns)]
    try:
        cells = pl.read_csv(text.encode(), separator=layout.separator, infer_schema=False)
        cells.columns = names
    except pl.exceptions.PolarsError:
        return None
    rows = cells.with_row_index("line", offset=2)
    # Polars takes junk lines for rows, and joins lines across a stray quote.
    if rows.height != line_count - 1:
        return None
    groups = _group(rows)
    if (
        all(validation.valid_cells(column, groups[column]) for column in validation.CELL_RULES)
        and rows.select(validation.valid_params().all()).item()
        and all(rows[name].str.len_bytes().le(256).all() for name in names if "extra" in name)
    ):
        return rows, groups
    return None


def _read_line_by_line(
    name: str, location: str, text: str, layout: Layout
) -> tuple[pl.DataFrame, list[Finding], bool]:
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
    names = {*rows["device"].unique(), *rows["reg_name"].unique()} - {""}
    limits.enforce(location, len(names), 8 * limits.BACKENDS, "device and backend names")
    judged = others.head(limits.SKIPPED_LINES).iter_rows(named=True)
    findings = strays.judge(name, location, layout, judged, names)
    limits.enforce(location, others.height, limits.SKIPPED_LINES, "lines that are not rows")
    return rows, findings, others["text"].str.contains(strays.EXCERPT_NOTICE).any()


def _group(rows: pl.DataFrame) -> pl.DataFrame:
    """All cells but the parameters take few values, so they are checked once for each group."""
    groups = rows.lazy().group_by(*validation.CELL_RULES).agg(pl.len(), pl.col("line").min())
    return groups.sort("line").collect(engine="in-memory")


def _refuse_cut_name(location: str, rows: pl.DataFrame, last_line: int) -> None:
    """Without quotes, a row cut within its last cell would pass as a row of another backend."""
    last = rows.row(-1, named=True)
    names = rows.filter(pl.col("device") == last["device"])["reg_name"].unique()
    longer = (name != last["reg_name"] and name.startswith(last["reg_name"]) for name in names)
    if last["line"] == last_line and any(longer):
        raise InputError(
            f"{place(location, last_line)}: this row is cut short within backend_reg_name. "
            f"Run the probe again: {PROBE_COMMAND}"
        )


def _table(
    name: str,
    location: str,
    rows: pl.DataFrame,
    groups: pl.DataFrame,
    findings: list[Finding],
    excerpt: bool,
) -> Table:
    limits.enforce(location, groups["op"].n_unique(), limits.OPS, "ops")
    limits.enforce(location, groups["device"].n_unique(), 4 * limits.BACKENDS, "devices")
    limits.enforce(location, groups["reg_name"].n_unique(), limits.BACKENDS, "backends")
    probes = []
    backend_of, op_of = {}, {}
    columns = ("reg_name", "device", "op", "supported", "verdict", "len", "line")
    for reg_name, device, spelled, supported, verdict, count, line in zip(
        *(groups[column].to_list() for column in columns), strict=True
    ):
        backend = backend_of[f"{reg_name}/{device}"] = backends.name_of(reg_name, device)
        op = op_of[spelled] = ops.name_of(spelled)
        probes.append(Probe(backend, reg_name or device, device, op, verdict == "yes", count, line))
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
        op=pl.col("op").replace({old: new for old, new in op_of.items() if old != new}),
        params="params",
        accepted=pl.col("verdict") == "yes",
    )
    return Table(name, location, named, probes, findings, excerpt, rows["line"][-1])
