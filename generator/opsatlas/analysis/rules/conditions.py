"""The conditions that rules are made of, and what each costs.

A rule's cost is how unlikely it is to be the cause, and how long it is to read. Types and layout
flags are cheap, thresholds cost more, and lists of sizes most.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, combinations
from operator import or_
from typing import Any, Literal, NamedTuple

from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.cases.index import OpIndex, Value, as_number
from opsatlas.analysis.rules.naming import Naming, groups_among, shortest_naming
from opsatlas.catalog.params import Kind, Param

CHEAPEST = 0.9
"""No condition costs less."""
RULE_COST = 0.3
"""What a rule costs beside its conditions."""
# The cost of naming one value, and of each further one.
_LIST_COST: dict[Kind, tuple[float, float]] = {
    "type": (1.0, 0.06),
    "flag": (1.0, 0.1),
    "structure": (1.6, 0.3),
    "size": (3.2, 1.0),
}
_BOUND_COST: dict[Kind, float] = {"structure": 1.3, "size": 2.3}
_PAIR_COST: dict[Kind, float] = {"type": 1.02, "structure": 1.35}
_WHOLE_SHAPE_COST = 0.3
# The cost of saying only that a case has a key, or lacks it. Said of a flag, that reads as if the
# flag were set, and said of one element of a list it is roundabout.
_PRESENCE_COST = 1.7
_AWKWARD_PRESENCE_COST = 1.9
_LONGEST_LIST = 16

Test = Literal["among", "min", "max", "same_as", "differs_from"]


@dataclass(frozen=True, eq=False)
class Feature:
    """One key, or one element of a list, among the cases that a backend probed."""

    key: str
    meaning: Param
    sets: dict[Value, int]
    _lists: dict[tuple[Value, ...], Condition | None] = field(default_factory=dict)

    def __reduce__(self) -> tuple[object, ...]:
        """A rule can be sent to another interpreter without all that the search tried."""
        return Feature, (self.key, self.meaning, self.sets)

    @cached_property
    def values(self) -> tuple[Value, ...]:
        """Its values, in natural order."""
        return tuple(self.sets)

    @cached_property
    def scale(self) -> list[Value]:
        """The values in order, if thresholds make sense for them."""
        present: list[Value] = [value for value in self.sets if value is not None]
        # No threshold lies between two spellings of one number.
        numeric = len(set(map(as_number, present)) - {None}) == len(present)
        return present if numeric and self.meaning.kind in _BOUND_COST else []

    @cached_property
    def up_to(self) -> list[int]:
        """For each step of `scale`, the cases with that value or a smaller one."""
        return list(accumulate((self.sets[value] for value in self.scale), or_))

    @property
    def bound_cost(self) -> float:
        """The cost of a threshold."""
        return _BOUND_COST[self.meaning.kind]

    def touching(self, cases: int) -> tuple[Value, ...]:
        """The values that any of these cases has."""
        return tuple([value for value, bits in self.sets.items() if bits & cases])

    def naming(self, chosen: tuple[Value, ...]) -> Naming:
        """The shortest way to say these values."""
        return shortest_naming(chosen, self.values, self.meaning.kind == "type")

    def is_presence(self, chosen: tuple[Value, ...]) -> bool:
        """Whether these values are all of the key's, or stand for lacking it, and no more."""
        return None in self.sets and chosen in {(None,), self.values[1:]} and len(self.sets) > 2

    def list_cost(self, chosen: tuple[Value, ...]) -> float | None:
        """The cost of naming these values; None for a list too long to be an explanation."""
        if self.is_presence(chosen) and "absent" not in self.meaning.value_names:
            is_plain_key = self.meaning.kind != "flag" and "[" not in self.key
            return _PRESENCE_COST if is_plain_key else _AWKWARD_PRESENCE_COST
        if (
            self.meaning.kind != "type"
            and _LONGEST_LIST < len(chosen) < len(self.sets) - _LONGEST_LIST
        ):
            return None
        first, further = _LIST_COST[self.meaning.kind]
        cost = first + further * (self.naming(chosen).length - 1)
        if self.meaning.kind == "flag":
            # Say what is special ("permuted"), not what is ordinary.
            return cost + (0.06 if self.values[0] in chosen else -0.06)
        is_shape = self.meaning.kind != "type" and not self.scale
        return cost + _WHOLE_SHAPE_COST * is_shape

    def among(self, chosen: tuple[Value, ...]) -> Condition | None:
        """The condition "is one of these values", unless the list is too long."""
        if chosen not in self._lists:
            cost, cases = self.list_cost(chosen), bitsets.union(map(self.sets.__getitem__, chosen))
            self._lists[chosen] = Condition(self, "among", chosen, cases, cost) if cost else None
        return self._lists[chosen]

    @cached_property
    def at_most(self) -> list[Condition]:
        """For each step of `scale`, the condition "is no larger than this"."""
        steps = zip(self.scale, self.up_to, strict=True)
        return [Condition(self, "max", (value,), cases, self.bound_cost) for value, cases in steps]

    @cached_property
    def at_least(self) -> list[Condition]:
        """For each step of `scale`, the condition "is no smaller than this"."""
        # Sizes are usually limited from above, and broadcasts refused from 2 up.
        cost = self.bound_cost + (0.02 if self.meaning.kind == "size" else -0.02)
        steps = zip(self.scale, [0, *self.up_to], strict=False)
        return [Condition(self, "min", (v,), self.up_to[-1] ^ below, cost) for v, below in steps]


class Condition(NamedTuple):
    """A test of one feature, or of two against each other, and the cases that pass it."""

    feature: Feature
    test: Test
    values: tuple[Value, ...]
    cases: int
    cost: float
    other: Feature | None = None

    def as_json(self) -> dict[str, Any]:
        """The condition as `api/rules.json` has it."""
        key = {"key": self.feature.key}
        if self.other:
            return key | {self.test: self.other.key}
        if self.test != "among":
            return key | {self.test: as_number(self.values[0])}
        if self.feature.naming(self.values).negated:
            return key | {"not_in": [v for v in self.feature.values if v not in self.values]}
        return key | {"in": list(self.values)}


Rule = tuple[Condition, ...]
"""Conditions that must all hold."""


@dataclass
class Vocabulary:
    """Everything that can be said about a set of cases."""

    features: list[Feature] = field(default_factory=list)
    pairs: list[Condition] = field(default_factory=list)

    def holding_for(self, cases: int) -> Iterator[Condition]:
        """The tightest conditions of each form that all of these cases meet."""
        for feature in self.features:
            present = feature.touching(cases)
            if len(present) == len(feature.sets):
                continue
            if listed := feature.among(present):
                yield listed
            if feature.scale and present[0] is not None:
                yield feature.at_least[feature.scale.index(present[0])]
                yield feature.at_most[feature.scale.index(present[-1])]
        yield from (pair for pair in self.pairs if not cases & ~pair.cases)

    @cached_property
    def splits(self) -> list[tuple[int, float]]:
        """Simple conditions from which to grow a rule: the cases that meet each, and its cost."""
        found: list[Condition | None] = [*self.pairs]
        for feature in self.features:
            if feature.scale:
                cuts = range(1, len(feature.scale), 1 + len(feature.scale) // 32)
                found += [
                    c for cut in cuts for c in (feature.at_most[cut - 1], feature.at_least[cut])
                ]
            if feature.meaning.kind != "size" and len(feature.sets) <= 64:
                choices = [frozenset([value]) for value in feature.values]
                if feature.meaning.kind == "type":
                    choices += groups_among(feature.values).values()
                for picked in choices:
                    chosen = tuple([value for value in feature.values if value in picked])
                    rest = tuple([value for value in feature.values if value not in picked])
                    found += [feature.among(chosen), feature.among(rest) if rest else None]
        costs: dict[int, float] = {}
        for condition in sorted(filter(None, found), key=lambda condition: condition.cost):
            costs.setdefault(condition.cases, condition.cost)
        return list(costs.items())


def vocabulary(index: OpIndex, probed: int) -> Vocabulary:
    """What can be said about these cases of an op."""
    words = Vocabulary()
    for key, values in index.features.items():
        # The elements of an axis order mean nothing alone.
        if key not in index.values and index.meanings[key.partition("[")[0]].kind == "flag":
            continue
        sets = {value: kept for value, cases in values.items() if (kept := cases & probed)}
        if len(sets) > 1:
            words.features.append(Feature(key, index.meanings[key], sets))
    comparable = [f for f in words.features if f.key in index.values and None not in f.sets]
    for first, second in combinations(comparable, 2):
        if first.meaning.kind == second.meaning.kind and (
            cost := _PAIR_COST.get(first.meaning.kind)
        ):
            same = bitsets.union(c & second.sets.get(value, 0) for value, c in first.sets.items())
            if 0 != same != probed:
                words.pairs.append(Condition(first, "same_as", (), same, cost + 0.01, second))
                words.pairs.append(
                    Condition(first, "differs_from", (), probed ^ same, cost, second)
                )
    return words
