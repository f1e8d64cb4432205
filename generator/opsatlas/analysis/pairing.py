"""Matching the cases of two versions of a table, to say what happened to each."""

import polars as pl

from opsatlas.analysis.align import ITEM

CELL = ["backend", "op"]
OUTCOMES = ("gained", "lost", "split", "added", "removed")

_OLD, _NEW = pl.col("old"), pl.col("new")
_ITEM_KEY = pl.element().str.splitn("=", 2).struct.field("field_0")


def pair_cases(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """Columns: backend, op, case, its `old` and `new` verdict, and `outcome` (null: no change)."""
    both = old.rename({"verdict": "old"}).join(
        new.rename({"verdict": "new"}), on=[*CELL, "case"], how="full", coalesce=True
    )
    respelled = both.filter(_OLD.is_null().any().over(CELL) & _NEW.is_null().any().over(CELL))
    both = both.with_columns(split=False)
    if not respelled.is_empty():
        rest = both.join(respelled.select(CELL).unique(), on=CELL, how="anti")
        cells = respelled.with_columns(split=False).partition_by(CELL)
        both = pl.concat([rest, *map(_pair_on_shared_keys, cells)])
    outcome = (
        pl.when("split").then(pl.lit("split"))
        .when(_OLD.is_null()).then(pl.lit("added"))
        .when(_NEW.is_null()).then(pl.lit("removed"))
        .when((_OLD == "yes") & (_NEW != "yes")).then(pl.lit("lost"))
        .when((_OLD != "yes") & (_NEW == "yes")).then(pl.lit("gained"))
    )  # fmt: skip
    return both.with_columns(outcome=outcome).drop("split")


def _pair_on_shared_keys(cell: pl.DataFrame) -> pl.DataFrame:
    """When one side has a key that the other lacks, match the unmatched cases without it."""
    spelled = cell.with_columns(
        signature=pl.col("case").str.replace_all(r"=(?:\[[^\]]*\]|[^,]*)", "")
    )
    old_keys, new_keys = (
        {
            key
            for keys in spelled.filter(side.is_not_null())["signature"].unique()
            for key in keys.split(",")
        }
        for side in (_OLD, _NEW)
    )
    if old_keys == new_keys:
        return cell
    shared = pl.element().filter(_ITEM_KEY.is_in(list(old_keys & new_keys)))
    matched = _OLD.is_not_null() & _NEW.is_not_null()
    loose = cell.filter(~matched).with_columns(
        shared=pl.col("case").str.extract_all(ITEM).list.eval(shared).list.sort().list.join(",")
    )
    old, new = loose.filter(_OLD.is_not_null()), loose.filter(_NEW.is_not_null())
    variants = new.group_by("shared").agg(agreed=_NEW.first(), mixed=_NEW.n_unique() > 1)
    uniform = (_OLD.n_unique().over("shared") == 1) & (_OLD != "conflict")
    paired = old.join(variants, on="shared", how="left").with_columns(
        # Mixed on both sides says nothing about any one case, so it counts as unchanged.
        new=pl.when("mixed").then(_OLD).otherwise("agreed"),
        split=(pl.col("mixed") & uniform).fill_null(False),
    )
    added = new.join(old, on="shared", how="anti")
    return pl.concat(part.select(cell.columns) for part in (cell.filter(matched), paired, added))
