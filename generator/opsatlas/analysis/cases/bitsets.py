"""Sets of an op's cases as Python integers, whose `&` and `bit_count` answer most questions."""

import struct
from collections.abc import Iterable
from functools import reduce
from operator import or_

import polars as pl

_WORD = 64
_POWERS = pl.Series([1 << bit for bit in range(_WORD)], dtype=pl.UInt64)


def chunks(frame: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """For each combination of the keys, the nonzero words of the set of its `position`s."""
    position = frame["position"]
    return (
        frame.select(*keys, word=position // _WORD, bits=_POWERS.gather(position % _WORD))
        .group_by(*keys, "word")
        .agg(pl.col("bits").bitwise_or())
        .group_by(keys)
        .agg("word", "bits")
    )


def assemble(numbers: list[int], contents: list[int]) -> int:
    """One row of `words` as an integer."""
    dense = [0] * (max(numbers) + 1)
    for number, content in zip(numbers, contents, strict=True):
        dense[number] = content
    return int.from_bytes(struct.pack(f"<{len(dense)}Q", *dense), "little")


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def lowest(bits: int) -> int:
    """The first position in a set that is not empty."""
    return (bits & -bits).bit_length() - 1
