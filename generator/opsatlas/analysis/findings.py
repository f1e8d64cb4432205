"""Findings that show only in the cases: conflicts, repeats, and what the catalog lacks."""

from collections.abc import Iterator

import polars as pl

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.cases import bitsets
from opsatlas.catalog import ops
from opsatlas.tables.findings import Finding

LISTED = 50


def all_findings(atlas: Atlas) -> list[Finding]:
    found = [*atlas.collection.findings(), *_conflicts(atlas), *_repeats(atlas), *_unknown(atlas)]
    return (
        sorted(found, key=lambda item: (item.file.lower(), item.line or 0)) + atlas.history.findings
    )


def _conflicts(atlas: Atlas) -> Iterator[Finding]:
    conflicts = atlas.cases.verdicts.filter(pl.col("verdict") == "conflict").sort("table", "line")
    for number, row in enumerate(conflicts.head(LISTED).iter_rows(named=True), 1):
        op, params = atlas.cases.spellings.select("op", "params").row(row["spelling"])
        message = (
            f"{op}({params}) is both yes and no on {row['backend']}, and counts as a conflict."
        )
        if number == LISTED < conflicts.height:
            message += f" So do {conflicts.height - LISTED:,} more cases."
        yield Finding("conflict", atlas.collection.tables[row["table"]].name, row["line"], message)


def _repeats(atlas: Atlas) -> Iterator[Finding]:
    repeated = atlas.cases.verdicts.filter(pl.col("rows") > 1).group_by("table")
    counts = repeated.agg(pl.col("line").min(), pl.len(), pl.col("rows").sum()).sort("table")
    for table, line, cases, rows in counts.rows():
        message = f"{rows - cases:,} rows repeat one of {cases:,} cases; each case counts once."
        yield Finding("repeats", atlas.collection.tables[table].name, line, message)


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
    places = atlas.locate([(op, position) for op, position, _ in unknown])
    for (table, line), (_, _, message) in zip(places, unknown, strict=True):
        yield Finding("unknown", table.name, line, message)
