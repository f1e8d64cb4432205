"""From frames of cases and verdicts to the sets of `index.py`."""

import struct
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from opsatlas import limits
from opsatlas.analysis.cases import bitsets, syntax
from opsatlas.analysis.cases.index import OpIndex, Value, Verdicts, completed
from opsatlas.analysis.cases.results import Results
from opsatlas.errors import InputError

_WORD = 64
_POWERS = pl.Series([1 << bit for bit in range(_WORD)], dtype=pl.UInt64)


def index_results(
    results: Results,
    verdicts: pl.DataFrame,
    names: list[str],
    of_same_cases: Mapping[str, OpIndex] | None = None,
) -> dict[str, OpIndex]:
    """Index the ops in a frame from `Results.merge`, whose groups have these names.

    Given indexes `of_same_cases`, only their verdicts need replacing.
    """
    indexed = of_same_cases or _index_cases(results, verdicts["op"].unique())
    indexes = {op: replace(index, verdicts={}) for op, index in indexed.items()}
    # A case that is also refused is a conflict, whatever its result was.
    computed = verdicts.filter("tested", verdict="yes").with_columns(
        verdict=pl.when("failed").then(pl.lit("failed")).otherwise(pl.lit("passed"))
    )
    sets: dict[tuple[str, int], dict[str, int]] = defaultdict(dict)
    for frame in (verdicts, computed):
        found_words = chunks(frame.lazy(), "op", "group", "verdict").collect(engine="in-memory")
        for op, group, verdict, *words in found_words.rows():
            sets[op, group][verdict] = assemble(*words)
    for (op, group), found in sorted(sets.items()):
        indexes[op].verdicts[names[group]] = Verdicts(**found)
    return indexes


def _index_cases(results: Results, ops: pl.Series) -> dict[str, OpIndex]:
    cases = results.cases.filter(pl.col("op").is_in(ops.implode()))
    sizes: dict[str, int] = dict(cases.group_by("op").len().rows())
    split = cases.lazy().select("op", "position", item=syntax.items(pl.col("text")))
    items = split.collect(engine="streaming")
    longest = items.filter(pl.col("item").list.len() == pl.col("item").list.len().max().over("op"))
    spelled: dict[str, list[str]] = dict(longest.unique("op", keep="first").drop("position").rows())
    single_items = items.lazy().explode("item").filter(pl.col("item") != "")
    words = chunks(single_items, "op", "item").collect(engine="in-memory")
    bits = {op: count * sizes[op] for op, count in words.group_by("op").len().rows()}
    if sum(bits.values()) > limits.INDEX_BITS:
        op = max(sorted(bits), key=bits.__getitem__)
        what = "cases times distinct parameter values"
        limits.enforce(f"{results.place(op)}: {op}", sum(bits.values()), limits.INDEX_BITS, what)
    found: dict[str, dict[str, dict[Value, int]]] = {op: {} for op in sorted(sizes)}
    for op, item, *sets in words.sort("op", "item").rows():
        key, value = syntax.parse_item(item)
        values = found[op].setdefault(key, {})
        values[value] = values.get(value, 0) | assemble(*sets)
    indexes = {}
    for op, keys in found.items():
        if len(keys) > limits.PARAMETERS:
            limits.enforce(f"{results.place(op)}: {op}", len(keys), limits.PARAMETERS, "parameters")
        for key, values in keys.items():
            if repeating := _with_two_values(values):
                raise InputError(
                    f"{results.place(op, bitsets.lowest(repeating))}: op_params gives {key} twice. "
                    "Restore the row, or run the probe again."
                )
        # Keys go in the order of the op's longest case, and those that it lacks go last.
        usual_order = (syntax.parse_item(item)[0] for item in spelled[op] if item)
        everything = (1 << sizes[op]) - 1
        ordered = {
            key: completed(keys[key], everything) for key in dict.fromkeys([*usual_order, *keys])
        }
        indexes[op] = OpIndex(op, sizes[op], ordered)
    return indexes


def _with_two_values(values: dict[Value, int]) -> int:
    seen = repeating = 0
    for cases in values.values():
        repeating |= seen & cases
        seen |= cases
    return repeating


def chunks(frame: pl.LazyFrame, *keys: str) -> pl.LazyFrame:
    """The set of `position`s for each combination of the keys, cut into 64-bit words.

    Polars has no longer integers, so a row lists the numbers of its nonzero words and their bits.
    """
    position = pl.col("position")
    return (
        frame.select(*keys, word=position // _WORD, bits=pl.lit(_POWERS).gather(position % _WORD))
        .group_by(*keys, "word")
        .agg(pl.col("bits").bitwise_or())
        .group_by(keys)
        .agg("word", "bits")
    )


def assemble(numbers: list[int], contents: list[int]) -> int:
    """One row of `chunks` as an integer."""
    dense = [0] * (max(numbers) + 1)
    for number, content in zip(numbers, contents, strict=True):
        dense[number] = content
    return int.from_bytes(struct.pack(f"<{len(dense)}Q", *dense), "little")
