"""Deciding a case by its sizes, among probed cases that have its types and flags.

Backends refuse by limits, so each refused case should lie outside the range of accepted ones in
some size. Say rows of up to 1,024 are accepted, and a row of 2,048 is refused. Then 4,096 is
refused too, 256 is accepted, and 1,500 is unknown. If a refused case lies outside in two sizes,
either may be the cause, and the answer is unknown unless both give the same.

Kernels also refuse rows that their vectors do not divide. If the accepted rows are 4, 64 and 260,
then refusing 33 says nothing against 128, which is a multiple of 4 as well.
"""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.cases.index import OpIndex, as_number

# Limits drawn around fewer accepted cases than this prove little.
_ENOUGH_ACCEPTED = 5


class _Limit(NamedTuple):
    """The accepted cases end at `last` in one direction. `beyond` has the refused ones by value."""

    key: str
    direction: int
    last: float
    beyond: list[tuple[float, int]]


def decide(
    index: OpIndex, yes: int, no: int, sizes: Mapping[str, float]
) -> Literal["yes", "no", "unknown"]:
    """The answer to a case with these sizes, given accepted and refused cases like it."""
    keys = tuple(key for key in sizes if key in index.features)
    # Broadcasts and paddings are likelier causes than extents, so they are tried first.
    structural = tuple(key for key in keys if index.meanings[key].kind == "structure")
    if not yes:
        # A refusal holds only as far as it was probed.
        reaches = (
            sizes[key] <= max(_probed(index, key, no), default=sizes[key]) for key in structural
        )
        return "no" if all(reaches) else "unknown"
    for key in structural:
        values = index.features[key]
        same = values.get(f"{sizes[key]:g}", 0) | (values.get(None, 0) if sizes[key] == 0 else 0)
        if (yes | no) & same:
            yes, no = yes & same, no & same
    if not (yes and no):
        return "yes" if yes else "no"
    is_certain = yes.bit_count() >= _ENOUGH_ACCEPTED
    for tier in (structural, keys):
        # Of the refused cases, those that some limit explains, and those that one explains which
        # this case keeps to or passes by less.
        explained = unlike = 0
        for key, direction, last, beyond in _limits(index, yes, no, tier):
            size = direction * sizes[key]
            is_certain &= size <= direction * last
            for value, cases in beyond:
                explained |= cases
                unlike |= cases if size < direction * value else 0
        if explained & ~unlike:
            return "no"
        no &= ~explained
    for key, step, misfits in _steps(index, yes, keys) if is_certain and no else ():
        no &= ~misfits if sizes[key] % step == 0 else no
    return "yes" if is_certain and not no else "unknown"


def _steps(index: OpIndex, yes: int, keys: tuple[str, ...]) -> list[tuple[str, int, int]]:
    """Keys with a power of two that divides all accepted values, and the cases that it does not."""
    steps = []
    for key in keys:
        if len(accepted := _probed(index, key, yes)) >= _ENOUGH_ACCEPTED:
            divisor = math.gcd(*map(int, accepted))
            step, probed = divisor & -divisor or 1, _probed(index, key, index.everything)
            steps.append((key, step, bitsets.union(c for n, c in probed.items() if n % step)))
    return steps


@lru_cache(maxsize=1024)
def _limits(index: OpIndex, yes: int, no: int, keys: tuple[str, ...]) -> list[_Limit]:
    limits = []
    for key in keys:
        accepted, refused = _probed(index, key, yes), _probed(index, key, no)
        for direction, last in ((1, max(accepted)), (-1, min(accepted))) if accepted else ():
            beyond = [
                (v, cases) for v, cases in refused.items() if direction * v > direction * last
            ]
            if beyond:
                limits.append(_Limit(key, direction, last, beyond))
    return limits


def _probed(index: OpIndex, key: str, cases: int) -> dict[float, int]:
    """The numbers that a key has among these cases, each with its cases."""
    found = ((as_number(value), having & cases) for value, having in index.features[key].items())
    return {number: having for number, having in found if having and number is not None}
