"""Sets of an op's cases as Python integers, whose `&` and `bit_count` answer most questions."""

import struct
from collections.abc import Iterable
from functools import reduce
from operator import or_

import polars as pl

_WORD = 64
_POWERS = pl.Series([1 << bit for bit in range(_WORD)], dtype=pl.UInt64)


def chunks(frame: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """The set of `position`s for each combination of the keys, cut into 64-bit words.

    Polars has no longer integers, so a row lists the numbers of its nonzero words and their bits.
    """
    position = frame["position"]
    return (
        frame.select(*keys, word=position // _WORD, bits=_POWERS.gather(position % _WORD))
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


def union(sets: Iterable[int]) -> int:
    """The cases that are in any of the sets."""
    return reduce(or_, sets, 0)


def lowest(bits: int) -> int:
    """The first position in a set that is not empty."""
    return (bits & -bits).bit_length() - 1


def positions(bits: int) -> list[int]:
    """The positions in a set, in order."""
    return [position for position, bit in enumerate(f"{bits:b}"[::-1]) if bit == "1"]


def of_positions(numbers: Iterable[int]) -> int:
    """The set of these positions."""
    return union(1 << number for number in numbers)
