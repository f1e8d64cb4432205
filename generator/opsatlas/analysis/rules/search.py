"""Finding the cheapest rules that cover one set of cases and none of another."""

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
_STEPS = 400
_BEAM = (5, 3, 2, 1)
_DESCRIBED = 3


@dataclass(frozen=True)
class Search:
    words: Vocabulary
    wanted: int
    unwanted: int
    alternative_cost: float = 0
    """What each rule after the first costs on top."""

    def cost(self, rules: list[Rule]) -> float:
        conditions = sum(condition.cost for rule in rules for condition in rule)
        return conditions + _RULE_COST * len(rules) + self.alternative_cost * max(0, len(rules) - 1)

    def single_rule(self) -> list[Rule] | None:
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
        cases = self.wanted | self.unwanted
        for condition in rule:
            cases &= condition.cases
        return cases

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


def _widened(condition: Condition, cases: int, good: int, bad: int) -> Condition:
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
