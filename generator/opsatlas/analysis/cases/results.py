"""The results frame: every row of every run, with its case aligned. Verdicts are merged here."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import polars as pl

from opsatlas.analysis.cases.align import Alignment, align
from opsatlas.errors import place
from opsatlas.tables.runs import Run

VERDICT = pl.Enum(["yes", "no", "conflict"])

_ROW_SCHEMA = pl.Schema(
    {"run": pl.UInt16(), "line": pl.UInt32(), "op": pl.String(), "params": pl.String()}
    | dict.fromkeys(("accepted", "tested", "failed"), pl.Boolean())
)


@dataclass(frozen=True)
class Results:
    """The rows of some runs. Frames refer to a run, a spelling or a case by its number."""

    runs: list[Run]
    rows: pl.DataFrame
    """One for each row of a table: run, line, spelling, case, accepted, tested and failed."""
    spellings: pl.DataFrame
    """One for each op and parameters as some table spells them: op and params."""
    cases: pl.DataFrame
    """One for each aligned case, in order: op, text, and position among the op's cases."""
    alignment: Alignment

    def merge(self, groups: Sequence[Collection[Run]]) -> pl.DataFrame:
        """One verdict for each group of runs and each case that it probed.

        The columns are group, case, op, position and verdict; tested and failed; rows and
        accepted_rows, which count the rows behind the verdict; and the first row's run, line and
        spelling. A case that some rows accept and others refuse is a conflict.
        """
        group_of: list[int | None] = [None] * len(self.runs)
        for number, group in enumerate(groups):
            for run in group:
                group_of[self.runs.index(run)] = number
        numbers = pl.Series(group_of, dtype=pl.UInt16).gather(self.rows["run"])
        accepted_rows = pl.col("accepted_rows")
        verdicts = (
            self.rows.lazy()
            .with_columns(group=numbers)
            .drop_nulls("group")
            .group_by("group", "case", maintain_order=True)
            .agg(
                pl.col("run", "line", "spelling").first(),
                pl.col("tested", "failed").any(),
                rows=pl.len(),
                accepted_rows=pl.col("accepted").sum(),
            )
            .with_columns(
                verdict=pl.when(accepted_rows == 0)
                .then(pl.lit("no", VERDICT))
                .when(accepted_rows == pl.col("rows"))
                .then(pl.lit("yes", VERDICT))
                .otherwise(pl.lit("conflict", VERDICT))
            )
            .collect(engine="in-memory")
        )
        return verdicts.hstack(self.cases.select("op", "position")[verdicts["case"]])

    def first_rows(self, cases: list[tuple[str, int]]) -> list[tuple[Run, int]]:
        """The run and the line where each case, given by op and position, first stands."""
        if not cases:
            return []
        wanted = pl.DataFrame(cases, self.cases.select("op", "position").schema, orient="row")
        firsts = self.rows.unique("case", keep="first").select("case", "run", "line")
        found = wanted.join(
            self.cases.with_row_index("case"), on=["op", "position"], maintain_order="left"
        ).join(firsts, on="case", maintain_order="left")
        return [(self.runs[run], line) for run, line in found.select("run", "line").rows()]

    def place(self, op: str, position: int = 0) -> str:
        """The file and line where a case first stands, for a message."""
        [(run, line)] = self.first_rows([(op, position)])
        return place(run.table.location, line)


def collect_results(
    runs: Sequence[Run],
    only_ops: Collection[str] | None = None,
    *,
    guess: bool = True,
    earlier: Results | None = None,
) -> Results:
    """Align the runs' cases with each other. `guess` is as for `align`.

    Alignment ignores verdicts, so that of `earlier` results holds if only verdicts have changed.
    """
    rows, spellings = _number_spellings(runs, only_ops)
    if (
        earlier
        and spellings.equals(earlier.spellings)
        and rows["run", "spelling"].equals(earlier.rows["run", "spelling"])
    ):
        return replace(earlier, runs=list(runs), rows=rows.with_columns(earlier.rows["case"]))
    texts, alignment = align(spellings, rows, guess=guess)
    numbered = (
        spellings.select("op", text=texts)
        .with_row_index("spelling")
        .sort("op", "text")
        .with_columns(position=pl.col("text").rle_id().over("op"))
        .with_columns(case=pl.struct("op", "position").rle_id())
    )
    case_of = numbered.select("spelling", "case").sort("spelling")["case"]
    cases = numbered.unique("case", maintain_order=True).select("op", "text", "position")
    rows = rows.with_columns(case=case_of.gather(rows["spelling"]))
    return Results(list(runs), rows, spellings, cases, alignment)


def _number_spellings(
    runs: Sequence[Run], only_ops: Collection[str] | None
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The runs' rows with a number in place of op and params, and those spellings."""
    frames = [
        run.rows.with_columns(run=pl.lit(number, pl.UInt16)).select(_ROW_SCHEMA.names())
        for number, run in enumerate(runs)
    ]
    lazy = pl.concat([pl.LazyFrame(schema=_ROW_SCHEMA), *frames])
    if only_ops is not None:
        lazy = lazy.filter(pl.col("op").is_in(list(only_ops)))
    rows = lazy.collect(engine="in-memory").with_row_index("row")
    first_alike = rows.select(pl.col("row").first().over("op", "params")).to_series()
    is_first = first_alike == rows["row"]
    numbers = (is_first.cum_sum() - 1).gather(first_alike)
    return (
        rows.drop("row", "op", "params").with_columns(spelling=numbers),
        rows.select("op", "params").filter(is_first).rechunk(),
    )
