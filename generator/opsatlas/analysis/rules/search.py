"""Finding the cheapest rules that cover one set of cases and none of another.

Say a backend refuses bf16, and also f16 in a view, and the refused cases are the wanted ones:

    type=f32,v=0  yes     type=f16,v=0  yes     type=bf16,v=0  no
    type=f32,v=1  yes     type=f16,v=1  no      type=bf16,v=1  no

1. One rule is tried first. The tightest condition that all three refusals meet is "type is f16 or
   bf16", but that admits an accepted case, so no single rule fits.
2. The search then looks for the rule that covers most refusals for its cost, and no accepted case
   (`regions.py`). "Type is bf16" covers two with one cheap condition.
3. Step 1 is repeated for what remains, which gives "type is f16, and v is 1".
4. Each rule is said again for only the cases that need it, and widened where that is shorter.

The same is done with the accepted cases as the wanted ones, and the cheaper side is shown.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.rules.conditions import CHEAPEST, RULE_COST, Condition, Rule, Vocabulary
from opsatlas.analysis.rules.naming import groups_among
from opsatlas.analysis.rules.regions import promising_sets

MOST_RULES = 12
MOST_CONDITIONS = 32
_LONGEST_RULE = 6
# The search for one rule gives up after this many partial rules.
_STEPS = 400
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
    _rules: dict[int, Rule | None] = field(default_factory=dict)

    def cost(self, rules: list[Rule]) -> float:
        """How unlikely the rules are to be the cause, and how long they are to read."""
        conditions = sum(condition.cost for rule in rules for condition in rule)
        return conditions + RULE_COST * len(rules) + self.alternative_cost * max(0, len(rules) - 1)

    def single_rule(self) -> list[Rule] | None:
        """The cheapest rule that covers all the wanted cases alone, if there is one."""
        rule = self._describe(self.wanted)
        return [rule] if rule else None

    def several_rules(self, ceiling: float) -> list[Rule] | None:
        """Take the best rule for what remains, again and again. None if nothing beats `ceiling`."""
        best = None
        rules: list[Rule] = []
        remaining = self.wanted
        # The next rule's conditions must leave enough for a last rule after it.
        while (budget := ceiling - self.cost(rules) - 2 * RULE_COST - CHEAPEST) > CHEAPEST:
            if not (rule := self._most_useful(remaining, budget)):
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
            needed = self._only_for(rule, rules)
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
        if cases not in self._rules:
            self._rules[cases] = self._cheapest_rule(cases)
        return self._rules[cases]

    def _cheapest_rule(self, cases: int) -> Rule | None:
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
                        left, total = admitted & option.cases, spent + option.cost
                        # Cases that are left take one more condition at least.
                        if not left or total + options[0].cost < ceiling:
                            extend((*rule, option), total, left)

        extend((), 0, self.unwanted)
        return self._widen(best, cases) if best else None

    def _widen(self, rule: Rule, cases: int) -> Rule:
        """Let each condition admit what the others already make safe, where that is shorter."""
        widened: Rule = ()
        for position, condition in enumerate(rule):
            others = self.matching(widened + rule[position + 1 :])
            # A search that gave up early may have kept a condition that the others make needless.
            if bad := others & self.unwanted:
                widened += (_widened(condition, cases, others & self.wanted, bad),)
        features = self.words.features
        return tuple(sorted(widened, key=lambda c: (features.index(c.feature), c.test == "max")))

    def _most_useful(self, remaining: int, budget: float) -> Rule | None:
        promising = promising_sets(self.words, remaining, self.unwanted, budget)
        return max(
            filter(None, map(self._describe, promising)),
            key=lambda rule: (self.matching(rule) & remaining).bit_count() / self.cost([rule]),
            default=None,
        )

    def _only_for(self, rule: Rule, rules: list[Rule]) -> int:
        """The cases that meet this rule and none of the others."""
        others = bitsets.union(self.matching(other) for other in rules if other is not rule)
        return self.matching(rule) & ~others

    def _tidy(self, rules: list[Rule]) -> list[Rule]:
        """Say each rule again for only the cases that need it; an early guess often shrinks."""
        tidied = list(rules)
        for rule in rules:
            needed = self._only_for(rule, tidied)
            again = self._describe(needed) if needed else None
            if not needed or (again and self.cost([again]) < self.cost([rule])):
                tidied.remove(rule)
                tidied += [again] if again else []
        # A rule that was said again may have taken over all the cases of an earlier one.
        for rule in list(tidied):
            if not self._only_for(rule, tidied):
                tidied.remove(rule)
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
        bounds = feature.at_most if condition.test == "max" else feature.at_least
        start = feature.scale.index(condition.values[0])
        beyond = (
            range(start + 1, len(feature.scale)) if condition.test == "max" else range(start)[::-1]
        )
        for step in beyond:
            if feature.sets[feature.scale[step]] & bad:
                break
            if feature.sets[feature.scale[step]] & good:
                start = step
        return bounds[start]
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
