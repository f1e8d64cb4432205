"""Matching the cases of two versions of a table, to say what happened to each."""

import polars as pl

from opsatlas.analysis.cases.align import ITEM

CELL = ["backend", "op"]

_OLD, _NEW = pl.col("old"), pl.col("new")
_ITEM_KEY = pl.element().str.splitn("=", 2).struct.field("field_0")
_VALUE = r"=(\[[^\]]*\]|[^,]*)"


def pair_cases(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """Columns: backend, op, case, its `old` and `new` verdict, and `outcome` (null: no change)."""
    both = old.rename({"verdict": "old"}).join(
        new.rename({"verdict": "new"}), on=[*CELL, "case"], how="full", coalesce=True
    )
    both = both.with_columns(split=False)
    respelled = both.filter(_OLD.is_null().any().over(CELL) & _NEW.is_null().any().over(CELL))
    if not respelled.is_empty():
        rest = both.join(respelled.select(CELL).unique(), on=CELL, how="anti")
        both = pl.concat([rest, *map(_pair_on_shared_keys, respelled.partition_by(CELL))])
    outcome = (
        pl.when("split").then(pl.lit("split"))
        .when(_OLD.is_null()).then(pl.lit("added"))
        .when(_NEW.is_null()).then(pl.lit("removed"))
        .when((_OLD == "yes") & (_NEW != "yes")).then(pl.lit("lost"))
        .when((_OLD != "yes") & (_NEW == "yes")).then(pl.lit("gained"))
    )  # fmt: skip
    return both.with_columns(outcome=outcome).drop("split")


def _pair_on_shared_keys(cell: pl.DataFrame) -> pl.DataFrame:
    """Where the keys changed in a way that the catalog doesn't know, match what still can be."""
    sides = [cell.filter(side.is_not_null())["case"] for side in (_OLD, _NEW)]
    old_orders, new_orders = (
        {tuple(keys.split(",")) for keys in cases.str.replace_all(_VALUE, "").unique()}
        for cases in sides
    )
    if old_orders == new_orders:
        return cell
    old_keys, new_keys = (
        {key for keys in orders for key in keys} for orders in (old_orders, new_orders)
    )
    matched = _OLD.is_not_null() & _NEW.is_not_null()
    old, new = cell.filter(_NEW.is_null()), cell.filter(_OLD.is_null())
    kept = old_keys & new_keys
    for before, after in _renames(sides[0], old_keys - kept, sides[1], new_keys - kept):
        old = old.with_columns(pl.col("case").str.replace(f"(^|,){before}=", f"${{1}}{after}="))
        kept.add(after)
    items = (
        pl.col("case")
        .str.extract_all(ITEM)
        .list.eval(pl.element().filter(_ITEM_KEY.is_in([*kept])))
    )
    old, new = (side.with_columns(shared=items.list.sort().list.join(",")) for side in (old, new))
    variants = new.group_by("shared").agg(
        agreed=_NEW.first(), mixed=_NEW.n_unique() > 1, share=(_NEW == "yes").mean()
    )
    uniform = (_OLD.n_unique().over("shared") == 1) & (_OLD != "conflict")
    old_share = pl.when(_OLD == "conflict").then(0.5).otherwise(_OLD == "yes").mean().over("shared")
    # Mixed on both sides says nothing about any one case. If the mix is the same the cases count
    # as unchanged, and otherwise as removed and added.
    comparable = ~pl.col("mixed") | uniform | ((old_share - pl.col("share")).abs() < 1e-9)
    paired = old.join(variants, on="shared", how="left").with_columns(
        new=pl.when(comparable).then(pl.when("mixed").then(_OLD).otherwise("agreed")),
        split=(pl.col("mixed") & uniform).fill_null(False),
    )
    added = new.join(paired.drop_nulls("new"), on="shared", how="anti")
    return pl.concat(part.select(cell.columns) for part in (cell.filter(matched), paired, added))


def _renames(
    old_cases: pl.Series, old_keys: set[str], new_cases: pl.Series, new_keys: set[str]
) -> list[tuple[str, str]]:
    """A key that went is the one that came if only that one takes its values. Any two flags
    share 0 and 1, so those prove nothing."""

    def values(cases: pl.Series, keys: set[str]) -> dict[str, set[str]]:
        return {
            key: set(cases.str.extract(f"(?:^|,){key}{_VALUE}").drop_nulls().unique())
            for key in keys
        }

    if not (old_keys and new_keys):
        return []
    gone, come = values(old_cases, old_keys), values(new_cases, new_keys)
    alike = [
        (before, after)
        for before, had in sorted(gone.items())
        for after, has in sorted(come.items())
        if len(had) > 1 and had - {"0", "1"} and had <= has
    ]
    keys = [key for pair in alike for key in pair]
    return [pair for pair in alike if all(keys.count(key) == 1 for key in pair)]
