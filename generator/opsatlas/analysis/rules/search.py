"""Finding the cheapest rules that cover one set of cases and none of another.

Say a backend refuses bf16, and also f16 in a view, and the refused cases are the wanted ones:

    type=f32,v=0  yes     type=f16,v=0  yes     type=bf16,v=0  no
    type=f32,v=1  yes     type=f16,v=1  no      type=bf16,v=1  no

1. One rule is tried first. The tightest condition that all three refusals meet is "type is f16 or
   bf16", but that admits an accepted case, so no single rule fits.
2. The search then looks for the rule that covers most refusals for its cost, and no accepted case.
   "Type is bf16" covers two with one cheap condition.
3. Step 1 is repeated for what remains, which gives "type is f16, and v is 1".
4. Each rule is said again for only the cases that need it, and widened where that is shorter.

The same is done with the accepted cases as the wanted ones, and the cheaper side is shown.
"""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter

from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.rules.conditions import CHEAPEST, Condition, Rule, Vocabulary, groups_among

MOST_RULES = 12
MOST_CONDITIONS = 32
_RULE_COST = 0.3
_LONGEST_RULE = 6
# The search for one rule gives up after this many partial rules.
_STEPS = 400
# How many regions are kept after the first condition, the second, and so on.
_BEAM = (5, 3, 2, 1)
# How many of the most promising regions are put into words.
_DESCRIBED = 3
# A condition that costs up to this much more than another explains the cases equally well.
_AS_GOOD = 0.5


@dataclass(frozen=True)
class Search:
    """A search for rules that all of the `wanted` cases meet, and none of the `unwanted`."""

    words: Vocabulary
    wanted: int
    unwanted: int
    alternative_cost: float = 0
    """What each rule after the first costs on top."""

    def cost(self, rules: list[Rule]) -> float:
        """How unlikely the rules are to be the cause, and how long they are to read."""
        conditions = sum(condition.cost for rule in rules for condition in rule)
        return conditions + _RULE_COST * len(rules) + self.alternative_cost * max(0, len(rules) - 1)

    def single_rule(self) -> list[Rule] | None:
        """The cheapest rule that covers all the wanted cases alone, if there is one."""
        rule = self._describe(self.wanted)
        return [rule] if rule else None

    def several_rules(self, ceiling: float) -> list[Rule] | None:
        """Take the best rule for what remains, again and again. None if nothing beats `ceiling`."""
        best = None
        rules: list[Rule] = []
        remaining = self.wanted
        while self.cost(rules) + 2 * (_RULE_COST + CHEAPEST) < ceiling:
            if not (rule := self._most_useful(remaining)):
                break
            before = remaining.bit_count()
            remaining &= ~self.matching(rule)
            rules.append(rule)
            last = self._describe(remaining) if remaining else None
            if last or not remaining:
                complete = self._tidy([*rules, last] if last else rules)
                if self.cost(complete) < ceiling and sum(map(len, complete)) <= MOST_CONDITIONS:
                    best, ceiling = complete, self.cost(complete)
            # Later rules tend to cover less, so noise is recognised after a step or two.
            left = remaining.bit_count()
            if not left or (before - left) * (MOST_RULES - len(rules)) < left:
                break
        return best

    def matching(self, rule: Rule) -> int:
        """The wanted and unwanted cases that meet a rule."""
        cases = self.wanted | self.unwanted
        for condition in rule:
            cases &= condition.cases
        return cases

    def stand_ins(self, rules: list[Rule]) -> Iterator[tuple[Condition, Condition]]:
        """Each condition for which one on another key would fit the same cases, with that one."""
        for rule in rules:
            others = bitsets.union(self.matching(other) for other in rules if other is not rule)
            needed = self.matching(rule) & ~others
            used = {condition.feature.key for condition in rule}
            options = [c for c in self.words.holding_for(needed) if c.feature.key not in used]
            for condition in rule:
                admitted = self.unwanted & self.matching(
                    tuple(c for c in rule if c is not condition)
                )
                fitting = [
                    option
                    for option in options
                    if not option.cases & admitted
                    and option.cost <= condition.cost + _AS_GOOD
                    and not _restates(option, condition)
                ]
                if fitting:
                    yield condition, min(fitting, key=lambda option: option.cost)

    def _describe(self, cases: int) -> Rule | None:
        """The cheapest single rule that holds for all these cases and no unwanted one."""
        options = sorted(
            (c for c in self.words.holding_for(cases) if self.unwanted & ~c.cases),
            key=lambda condition: condition.cost,
        )
        if self.matching(tuple(options)) & self.unwanted:
            return None
        best: Rule | None = None
        ceiling, steps = math.inf, _STEPS

        def extend(rule: Rule, spent: float, admitted: int) -> None:
            nonlocal best, ceiling, steps
            if not admitted:
                best, ceiling = rule, spent
            elif len(rule) < _LONGEST_RULE and (steps := steps - 1) > 0:
                # Some condition has to shut out the first unwanted case still admitted.
                first = admitted & -admitted
                for option in options:
                    if spent + option.cost >= ceiling - 1e-9:
                        break
                    if not option.cases & first:
                        extend((*rule, option), spent + option.cost, admitted & option.cases)

        extend((), 0, self.unwanted)
        return self._widen(best, cases) if best else None

    def _widen(self, rule: Rule, cases: int) -> Rule:
        """Let each condition admit what the others already make safe, where that is shorter."""
        for position in range(len(rule)):
            others = self.matching(rule[:position] + rule[position + 1 :])
            wider = _widened(rule[position], cases, others & self.wanted, others & self.unwanted)
            rule = (*rule[:position], wider, *rule[position + 1 :])
        features = self.words.features
        return tuple(sorted(rule, key=lambda c: (features.index(c.feature), c.test == "max")))

    def _most_useful(self, remaining: int) -> Rule | None:
        regions: dict[int, float] = {}
        for cases, price in self._pure_regions(remaining):
            regions[cases] = max(regions.get(cases, 0), cases.bit_count() / (price + _RULE_COST))
        promising = heapq.nlargest(_DESCRIBED, regions, key=regions.__getitem__)
        rules = filter(None, map(self._describe, promising))
        return max(
            rules,
            key=lambda rule: (self.matching(rule) & remaining).bit_count() / self.cost([rule]),
            default=None,
        )

    def _pure_regions(self, remaining: int) -> Iterator[tuple[int, float]]:
        """Parts of `remaining` that a short rule can cover, each with an estimate of its cost."""
        frontier = [(remaining | self.unwanted, 0.0)]
        yield from self._closings(*frontier[0], remaining)
        for width in _BEAM:
            narrower = {
                region: (gain, region, price)
                for parent in reversed(frontier[:2])
                for gain, region, price in self._narrowings(*parent, remaining)
            }
            best = heapq.nlargest(width, narrower.values(), key=itemgetter(0))
            frontier = [(region, price) for _, region, price in best]
            for region, price in frontier:
                yield from self._closings(region, price, remaining)

    def _narrowings(
        self, region: int, price: float, remaining: int
    ) -> Iterator[tuple[float, int, float]]:
        """The region cut by one more condition, with the information that it gains for its cost."""
        good, bad = region & remaining, region & self.unwanted
        base = math.log(good.bit_count() / region.bit_count())
        for split in self.words.splits:
            if (kept := good & split.cases) and (admitted := bad & split.cases) != bad and admitted:
                count = kept.bit_count()
                gain = count * (math.log(count / (count + admitted.bit_count())) - base)
                if gain > 0:
                    yield gain / (price + split.cost), kept | admitted, price + split.cost

    def _closings(self, region: int, price: float, remaining: int) -> Iterator[tuple[int, float]]:
        """The parts of a region that one more condition frees of unwanted cases."""
        good, bad = region & remaining, region & self.unwanted
        for pair in self.words.pairs:
            if good & pair.cases and not bad & pair.cases:
                yield good & pair.cases, price + pair.cost
        for feature in self.words.features:
            clean = tuple([v for v, c in feature.sets.items() if not c & bad and c & good])
            if not clean:
                continue
            if listed := feature.among(clean):
                yield good & listed.cases, price + listed.cost
            tainted = [n for n, value in enumerate(feature.scale) if feature.sets[value] & bad]
            if tainted:
                below = feature.up_to[tainted[0] - 1] if tainted[0] else 0
                above = feature.up_to[-1] ^ feature.up_to[tainted[-1]]
                yield from (
                    (c, price + feature.bound_cost) for c in (good & below, good & above) if c
                )

    def _tidy(self, rules: list[Rule]) -> list[Rule]:
        """Say each rule again for only the cases that need it; an early guess often shrinks."""
        tidied = list(rules)
        for rule in rules:
            others = [other for other in tidied if other is not rule]
            needed = self.wanted & ~bitsets.union(map(self.matching, others))
            again = self._describe(needed) if needed else None
            if not needed or (again and self.cost([again]) < self.cost([rule])):
                tidied = [*others, again] if again else others
        return sorted(tidied, key=lambda rule: (len(rule), -self.matching(rule).bit_count()))


def _restates(first: Condition, second: Condition) -> bool:
    """Whether two conditions are about one thing, such as a shape and one of its extents."""
    keys = [
        {feature.key.partition("[")[0] for feature in (each.feature, each.other) if feature}
        for each in (first, second)
    ]
    are_of_one_test = all(each.feature.is_presence(each.values) for each in (first, second))
    return bool(keys[0] & keys[1]) or are_of_one_test


def _widened(condition: Condition, cases: int, good: int, bad: int) -> Condition:
    """The cheapest condition on the same key that `cases` meet and `bad` do not."""
    feature = condition.feature
    if condition.test in {"min", "max"}:
        make = feature.at_most if condition.test == "max" else feature.at_least
        start = feature.scale.index(condition.values[0])
        beyond = (
            range(start + 1, len(feature.scale)) if condition.test == "max" else range(start)[::-1]
        )
        for step in beyond:
            if feature.sets[feature.scale[step]] & bad:
                break
            if feature.sets[feature.scale[step]] & good:
                start = step
        return make(start)
    if condition.test != "among":
        return condition
    barred = set(feature.touching(bad))
    choices = [
        tuple(value for value in feature.touching(good) if value not in barred),
        feature.touching(cases),
        tuple(value for value in feature.values if value not in barred),
    ]
    if feature.meaning.kind == "type":
        choices += [
            tuple(value for value in feature.values if value in members or value in choices[0])
            for members in groups_among(feature.values).values()
            if barred.isdisjoint(members)
        ]
    return min(filter(None, map(feature.among, choices)), key=lambda c: c.cost, default=condition)
