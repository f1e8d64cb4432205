"""Deciding a case by its sizes, among probed cases that have its types and flags.

Backends refuse by limits, so each refused case should lie outside the range of accepted ones in
some size. Say rows of up to 1,024 are accepted, and a row of 2,048 is refused. Then 4,096 is
refused too, 256 is accepted, and 1,500 is unknown. If a refused case lies outside in two sizes,
either may be the cause, and the answer is unknown unless both give the same.

Kernels also refuse rows that their vectors do not divide. If the accepted rows are 4, 64 and 260,
then refusing 33 says nothing against 128, which is a multiple of 4 as well.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from operator import or_
from typing import Literal, NamedTuple

from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.cases.index import OpIndex

Verdict = Literal["yes", "no", "unknown"]

# Limits drawn around fewer accepted cases than this prove little.
_ENOUGH_ACCEPTED = 5


class Sizes(NamedTuple):
    """A case's sizes, among the keys that the op's cases have."""

    values: Mapping[str, float]
    keys: tuple[str, ...]
    structural: tuple[str, ...]
    """The keys of broadcasts and paddings, which are likelier causes than extents."""
    structure: tuple[float, ...]
    """Their values."""


def sizes_of(index: OpIndex, values: Mapping[str, float]) -> Sizes:
    """Sort the numbers that describe a case."""
    keys = tuple([key for key in values if key in index.features])
    structural = tuple([key for key in keys if index.meanings[key].kind == "structure"])
    return Sizes(values, keys, structural, tuple([values[key] for key in structural]))


class _Limit(NamedTuple):
    """Where the accepted cases end in one key. Times `direction`, larger is always further out."""

    key: str
    direction: int
    last: float
    beyond: list[float]
    """The values of the refused cases past `last`, nearest first."""
    from_there: list[int]
    """For each of those values, the refused cases that have it or lie further out."""


@dataclass
class _Limits:
    """The limits that some accepted and refused cases suggest."""

    index: OpIndex
    yes: int
    keys: tuple[str, ...]
    tiers: list[tuple[list[_Limit], int]]
    """The structural limits and then the others, each with the refused cases that they explain."""
    unexplained: int

    def decide(self, sizes: Mapping[str, float]) -> Verdict:
        is_certain = self.yes.bit_count() >= _ENOUGH_ACCEPTED
        for limits, explained in self.tiers:
            # The refused cases that pass some limit by more than this case does.
            unlike = 0
            for key, direction, last, beyond, from_there in limits:
                size = direction * sizes[key]
                is_certain &= size <= last
                unlike |= from_there[bisect_right(beyond, size)]
            if unlike != explained:
                return "no"
        doubtful = self.unexplained
        for key, step, misfits in self._steps if is_certain and doubtful else ():
            if sizes[key] % step == 0:
                doubtful &= ~misfits
        return "yes" if is_certain and not doubtful else "unknown"

    @cached_property
    def _steps(self) -> list[tuple[str, int, int]]:
        """Each key with a power of two that divides its accepted values, and the misfits."""
        steps = []
        for key in self.keys:
            if len(accepted := _probed(self.index, key, self.yes)) >= _ENOUGH_ACCEPTED:
                divisor = math.gcd(*map(int, accepted))
                step, probed = divisor & -divisor or 1, self.index.numbers[key]
                steps.append((key, step, bitsets.union(c for n, c in probed.items() if n % step)))
        return steps


@dataclass
class LikeCases:
    """The accepted and the refused cases that have the types and flags of a case in question."""

    index: OpIndex
    yes: int
    no: int
    _by_structure: dict[object, Verdict | _Limits] = field(default_factory=dict)

    def decide(self, sizes: Sizes) -> Verdict:
        """The answer to such a case with these sizes."""
        key = sizes.keys, sizes.structure
        if not (found := self._by_structure.get(key)):
            found = self._by_structure[key] = self._with_structure(sizes)
        return found.decide(sizes.values) if isinstance(found, _Limits) else found

    def _with_structure(self, sizes: Sizes) -> Verdict | _Limits:
        """The answer if the structural sizes settle it, or else the limits on all sizes."""
        index, yes, no = self.index, self.yes, self.no
        structure = zip(sizes.structural, sizes.structure, strict=True)
        if not yes:
            # A refusal holds only as far as it was probed.
            reaches = (
                size <= max(_probed(index, key, no), default=size) for key, size in structure
            )
            return "no" if all(reaches) else "unknown"
        for key, size in structure:
            values = index.features[key]
            same = values.get(f"{size:g}", 0) | (values.get(None, 0) if size == 0 else 0)
            if (yes | no) & same:
                yes, no = yes & same, no & same
        if not (yes and no):
            return "yes" if yes else "no"
        tiers = []
        for keys in (sizes.structural, sizes.keys):
            limits = [limit for key in keys if no for limit in _limits(index, key, yes, no)]
            explained = bitsets.union(limit.from_there[0] for limit in limits)
            tiers.append((limits, explained))
            no &= ~explained
        return _Limits(index, yes, sizes.keys, tiers, no)


def _limits(index: OpIndex, key: str, yes: int, no: int) -> Iterator[_Limit]:
    """The upper and the lower limit of one key, where refused cases lie past them."""
    ascending = list(index.numbers[key].items())
    for direction, inwards in ((1, ascending[::-1]), (-1, ascending)):
        refused: list[tuple[float, int]] = []
        for value, cases in inwards:
            if cases & yes:
                if refused:
                    beyond = [direction * each for each, _ in reversed(refused)]
                    further = list(accumulate((each for _, each in refused), or_, initial=0))
                    yield _Limit(key, direction, direction * value, beyond, further[::-1])
                break
            if cases & no:
                refused.append((value, cases & no))


def _probed(index: OpIndex, key: str, cases: int) -> list[float]:
    """The numbers that a key has among these cases."""
    return [number for number, having in index.numbers[key].items() if having & cases]
