"""The explanation of a partial cell, or of a change."""

import math
from dataclasses import dataclass
from typing import Literal

from opsatlas.analysis.cases.index import OpIndex, Verdicts
from opsatlas.analysis.rules import sentences
from opsatlas.analysis.rules.conditions import Rule, vocabulary
from opsatlas.analysis.rules.search import Search

_SUMMARY_LENGTH = 170
# Backends are written as lists of refusals, so several refusing rules are more likely the causes.
_ACCEPTING_ALTERNATIVE = 0.25
NO_SIMPLE_RULE = "no simple rule"


@dataclass(frozen=True)
class Explanation:
    verdict: Literal["yes", "no"] | None
    """What a case gets if it meets one of the rules; None when no rules were found."""
    rules: list[Rule]
    lead: str
    clauses: list[str]

    @property
    def text(self) -> str:
        return f"{self.lead} {'; or '.join(self.clauses)}".strip() + "."

    @property
    def summary(self) -> str:
        """The text, or its start where it is too long for a tooltip."""
        if len(self.text) <= _SUMMARY_LENGTH or len(self.clauses) < 2:
            return self.text
        more = len(self.clauses) - 1
        return f"{self.lead} {self.clauses[0]}; or {more} more rule{'s' * (more > 1)}."


def explain_failures(index: OpIndex, verdicts: Verdicts) -> Explanation:
    """Which of the cases that were run computed a wrong result. The verdict "yes" means "fails"."""
    failed, passed = verdicts.failed, verdicts.passed
    if not failed:
        return Explanation("yes", [], "No case that was run fails", [])
    if not passed:
        return Explanation("no", [], "Every case that was run fails", [])
    found = _cheapest([Search(vocabulary(index, failed | passed), failed, passed)])
    if not found:
        return Explanation(None, [], f"There is {NO_SIMPLE_RULE} for which cases fail", [])
    search, rules = found
    return Explanation("yes", rules, "Fails when:", sentences.clauses(rules, search))


def describe_cases(index: OpIndex, wanted: int, unwanted: int) -> tuple[str, int]:
    """Which cases the wanted ones are, as against the unwanted. Also the cases that the words fit."""
    if not unwanted:
        return "every case", index.everything
    found = _cheapest([Search(vocabulary(index, wanted | unwanted), wanted, unwanted)])
    if not found:
        return NO_SIMPLE_RULE, wanted
    return sentences.selection(sentences.clauses(found[1], found[0])), wanted


def explain_cell(index: OpIndex, verdicts: Verdicts) -> Explanation:
    yes, no = verdicts.yes, verdicts.no
    if not (yes and no):
        others = "; every other case is " + ("accepted" if yes else "refused") if yes or no else ""
        return Explanation(
            "no" if yes else "yes", [], f"Some cases are listed as both yes and no{others}", []
        )
    words = vocabulary(index, yes | no)
    found = _cheapest([Search(words, yes, no, _ACCEPTING_ALTERNATIVE), Search(words, no, yes)])
    if not found:
        return Explanation(None, [], f"There is {NO_SIMPLE_RULE} for which cases are accepted", [])
    search, rules = found
    accepting = search.wanted == yes
    clauses = sentences.clauses(rules, search, "refused" if accepting else "accepted")
    if accepting:
        return Explanation("yes", rules, "Accepted only when:", clauses)
    return Explanation("no", rules, "Refused when:", clauses)


def _cheapest(searches: list[Search]) -> tuple[Search, list[Rule]] | None:
    singles = [(search, rules) for search in searches if (rules := search.single_rule())]
    best = min(singles, key=lambda found: found[0].cost(found[1]), default=None)
    # The smaller side usually has the shorter rules, which then bound the other search.
    for search in sorted(searches, key=lambda search: search.wanted.bit_count()):
        if rules := search.several_rules(best[0].cost(best[1]) - 1e-6 if best else math.inf):
            best = search, rules
    return best
