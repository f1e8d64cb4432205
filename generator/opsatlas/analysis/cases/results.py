"""From rows to distinct cases, each with one verdict for each backend that probed it."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from opsatlas.analysis.cases.align import align
from opsatlas.analysis.cases.memo import remember_last
from opsatlas.tables.model import Table

VERDICT = pl.Enum(["yes", "no", "conflict"])


@dataclass(frozen=True)
class Cases:
    spellings: pl.DataFrame
    """One row for each op and params, in order: spelling (the row number), op, params, case,
    position (of the aligned case within its op)."""
    verdicts: pl.DataFrame
    """One row for each backend and spelling: backend, spelling, verdict, rows, and the table
    (by number) and line where it first stands."""

    def joined(self, *columns: str) -> pl.DataFrame:
        """The verdicts with these columns of their spellings."""
        return self.verdicts.hstack(self.spellings.select(columns)[self.verdicts["spelling"]])


def distinct_cases(tables: Sequence[Table]) -> Cases:
    backend = pl.Enum(sorted({name for table in tables for name in table.backends}))
    rows = pl.concat(
        table.rows.with_columns(pl.col("backend").cast(backend), table=pl.lit(number, pl.UInt16))
        for number, table in enumerate(tables)
    ).collect(engine="in-memory")
    spellings = _number_spellings(rows.select("op", "params").unique(maintain_order=True))
    accepted = pl.col("accepted")
    verdicts = (
        rows.lazy()
        .join(spellings.lazy(), on=["op", "params"], maintain_order="left")
        .group_by("backend", "spelling")
        .agg(pl.col("table", "line").first(), yes=accepted.sum(), rows=pl.len())
        .with_columns(verdict=_verdict(pl.col("yes") > 0, pl.col("yes") < pl.col("rows")))
        .drop("yes")
        .sort("spelling", "backend")
        .collect()
    )
    return Cases(spellings, verdicts)


@remember_last
def _number_spellings(distinct: pl.DataFrame) -> pl.DataFrame:
    return number_cases(align(distinct).sort("op", "case", "params")).with_row_index("spelling")


def number_cases(frame: pl.DataFrame) -> pl.DataFrame:
    """Add each case's `position` within its op, to a frame sorted by op and case."""
    return frame.with_columns(position=pl.col("case").rle_id().over("op"))


def aligned_verdicts(table: Table) -> pl.DataFrame:
    """A table as backend, op, aligned case and verdict, which is what a diff compares."""
    rows = align(table.rows.drop("line").collect(engine="in-memory"))
    return merge_verdicts(
        rows.with_columns(verdict=_verdict(pl.col("accepted"), ~pl.col("accepted")))
    )


def merge_verdicts(frame: pl.DataFrame) -> pl.DataFrame:
    """One verdict for each backend, op and case, however many rows give it."""
    verdict = pl.col("verdict")
    seen = frame.group_by("backend", "op", "case").agg(
        yes=(verdict != "no").any(), no=(verdict != "yes").any()
    )
    return seen.select("backend", "op", "case", verdict=_verdict(pl.col("yes"), pl.col("no")))


def _verdict(yes: pl.Expr, no: pl.Expr) -> pl.Expr:
    return (
        pl.when(yes & no)
        .then(pl.lit("conflict", VERDICT))
        .when(yes)
        .then(pl.lit("yes", VERDICT))
        .otherwise(pl.lit("no", VERDICT))
    )
