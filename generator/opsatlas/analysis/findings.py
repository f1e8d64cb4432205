"""What is odd in a source, beyond what reading each file found."""

import datetime
from collections.abc import Iterable, Iterator

import polars as pl

from opsatlas.analysis.age import today
from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.cases.columns import Column, is_cut_off
from opsatlas.catalog import ops
from opsatlas.errors import printable
from opsatlas.sources.model import NOTES_FILE
from opsatlas.tables.findings import Finding
from opsatlas.tables.runs import Run

LISTED = 50
# It may already be tomorrow where a table was made.
_TIME_ZONES = datetime.timedelta(days=1)


def warnings(atlas: Atlas) -> list[Finding]:
    """The findings that cast doubt on a table. None of them needs the cases to be parsed."""
    return [finding for finding in _in_order(_about_tables(atlas)) if finding.suspect]


def all_findings(atlas: Atlas) -> list[Finding]:
    """Warnings and notes, by file and line."""
    found = [*_about_tables(atlas), *_conflicts(atlas), *_repeats(atlas), *_unknown(atlas)]
    return _in_order(found) + atlas.history.findings


def _in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: (finding.file.lower(), finding.line or 0))


def _about_tables(atlas: Atlas) -> Iterator[Finding]:
    yield from atlas.collection.findings()
    for backend in atlas.backends:
        file, dating = backend.runs[0].table.name, backend.dating
        for runs in backend.by_device.values():
            yield from _about_device(backend, runs)
        if backend.key != backend.backend:
            message = f"{backend.name} disagrees with another run, so it has a column of its own."
            yield Finding("devices", file, backend.runs[0].groups[0].first_line, message)
        if dating.date and dating.date - today() > _TIME_ZONES:
            message = f"{backend.name}'s table is dated {dating.date}, which is in the future."
            yield Finding("future date", file if dating.commit else NOTES_FILE, None, message)
        if backend.stale:
            message = f"{backend.name}'s table of {dating.date} is possibly stale: {backend.stale}."
            yield Finding("stale", file, None, message)
        elif dating.later:
            count = f"{len(dating.later)} commit{'' if len(dating.later) == 1 else 's'}"
            message = f"{backend.name}'s code has had {count} since its table of {dating.date}."
            yield Finding("age", file, None, message)


def _about_device(column: Column, runs: list[Run]) -> Iterator[Finding]:
    last = runs[-1]
    if is_cut_off(runs) and not any(run.is_known_excerpt for run in runs):
        end = max(last.groups, key=lambda group: group.last_line)
        message = (
            f"{column.name}'s table starts like a whole run but ends in {end.op}, so it counts as "
            f"an excerpt. Run the probe again, or set excerpt = true for it in {NOTES_FILE}."
        )
        yield Finding("cut off", last.table.name, end.last_line, message)
    tables = [run for run in runs if not any(group.tested for group in run.groups)]
    # Equal tables may come from two machines. Unequal ones are pieces, or an old copy.
    extents = {(frozenset(run.ops), sum(group.rows for group in run.groups)) for run in tables}
    if len(extents) > 1:
        message = f"{column.name} is spread over several files, which agree and are merged."
        quote = ", ".join(printable(run.table.name) for run in tables)
        yield Finding(
            "spread", tables[1].table.name, tables[1].groups[0].first_line, message, quote
        )


def _conflicts(atlas: Atlas) -> Iterator[Finding]:
    conflicts = atlas.verdicts.filter(verdict="conflict").sort("run", "line")
    for number, row in enumerate(conflicts.head(LISTED).iter_rows(named=True), 1):
        op, params = atlas.results.spellings.row(row["spelling"])
        column = atlas.columns[row["group"]].name
        message = f"{op}({params}) is both yes and no on {column}, and counts as a conflict."
        if number == LISTED < conflicts.height:
            message += f" So do {conflicts.height - LISTED:,} more cases."
        yield Finding("conflict", atlas.results.runs[row["run"]].table.name, row["line"], message)


def _repeats(atlas: Atlas) -> Iterator[Finding]:
    """Every table repeats some cases, so one note covers them all."""
    repeated = atlas.verdicts.filter(pl.col("rows") > 1).sort("run", "line")
    if not repeated.is_empty():
        surplus = int(repeated["rows"].sum()) - repeated.height
        message = (
            f"Rows that repeat a case count once. There are {surplus:,} of them, and this is "
            "the first case that has one."
        )
        run, line = repeated.select("run", "line").row(0)
        yield Finding("repeats", atlas.results.runs[run].table.name, line, message)


def _unknown(atlas: Atlas) -> Iterator[Finding]:
    unknown: list[tuple[str, int, str]] = []
    for op, index in atlas.indexes.items():
        if op not in ops.known():
            unknown.append((op, 0, f"The catalog does not know the op {op}."))
            continue
        for key, values in index.values.items():
            if not index.meanings[key].label:
                first = bitsets.lowest(index.everything & ~values.get(None, 0))
                unknown.append((op, first, f"The catalog does not know {op}'s parameter {key}."))
    places = atlas.results.first_rows([(op, position) for op, position, _ in unknown])
    for (run, line), (_, _, message) in zip(places, unknown, strict=True):
        yield Finding("unknown", run.table.name, line, message)
