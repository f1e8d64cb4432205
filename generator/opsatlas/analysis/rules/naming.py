"""The shortest way to say which of a key's values are meant."""

from functools import cache
from typing import NamedTuple

from opsatlas.analysis.cases.index import Value
from opsatlas.catalog import types

_SMALLEST_GROUP = 3
# An exception is harder to read than a name, and "not" is easier.
_EXCEPTION_LENGTH, _NEGATION_LENGTH = 1.5, 0.5


class Naming(NamedTuple):
    """How to say a set of values: `groups` and `values` less `exceptions`, or not those."""

    negated: bool
    groups: tuple[str, ...]
    values: frozenset[Value]
    exceptions: frozenset[Value] = frozenset()

    @property
    def length(self) -> float:
        """How much there is to read."""
        names = len(self.groups) + len(self.values)
        return names + _EXCEPTION_LENGTH * len(self.exceptions) + _NEGATION_LENGTH * self.negated


def shortest_naming(chosen: tuple[Value, ...], values: tuple[Value, ...], is_type: bool) -> Naming:
    """For example "any K-quant except q2_K", where `chosen` are those among `values`."""
    picked = frozenset(chosen)
    groups = groups_among(values) if is_type else {}
    options = [
        _with_groups(False, picked, groups),
        _with_groups(True, frozenset(values) - picked, groups),
    ]
    options += [
        Naming(False, (name,), picked - members, members - picked)
        for name, members in groups.items()
        if len(members) < 2 * len(members & picked)
    ]
    return min(options, key=lambda naming: naming.length)


@cache
def groups_among(values: tuple[Value, ...]) -> dict[str, frozenset[Value]]:
    """The named groups of types that are worth naming among these, widest first."""
    members: dict[str, frozenset[Value]] = {
        name: frozenset(v for v in values if v and types.family(v) in group.families)
        for name, group in types.groups().items()
    }
    return {name: found for name, found in members.items() if len(found) >= _SMALLEST_GROUP}


def _with_groups(
    negated: bool, values: frozenset[Value], groups: dict[str, frozenset[Value]]
) -> Naming:
    named = []
    for name, members in groups.items():
        if members <= values:
            named.append(name)
            values -= members
    return Naming(negated, tuple(named), values)
