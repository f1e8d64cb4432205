"""Sets of an op's cases as Python integers, whose `&` and `bit_count` answer most questions."""

from collections.abc import Iterable
from functools import reduce
from operator import or_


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
