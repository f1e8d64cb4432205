"""The explanation of a partial cell, of failures, or of a change."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Literal

from opsatlas.analysis.cases import bitsets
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
    """Rules, and the words for them: a `lead` such as "Refused when:", and a clause a rule."""

    verdict: Literal["yes", "no"] | None
    """What a case gets if it meets one of the rules; None when no rules were found."""
    rules: list[Rule]
    lead: str
    clauses: list[str]
    caveat: str = ""
    """A sentence, if another rule fits the cases equally well."""

    @property
    def text(self) -> str:
        """The whole explanation."""
        sentence = f"{self.lead} {'; or '.join(self.clauses)}".strip()
        return f"{sentence}. {self.caveat}".strip()

    @property
    def summary(self) -> str:
        """The text, or its start where it is too long for a tooltip."""
        if len(self.text) <= _SUMMARY_LENGTH or len(self.clauses) < 2:
            return self.text
        more = len(self.clauses) - 1
        return f"{self.lead} {self.clauses[0]}; or {more} more rule{'s' if more > 1 else ''}."

    def as_json(self) -> dict[str, Any]:
        """The explanation as `api/rules.json` has it."""
        return {"verdict": self.verdict, "text": self.text, "rules": [*map(_as_json, self.rules)]}


def cases_of(rule: Rule) -> int:
    """The cases that meet a rule, among those that it was made for."""
    cases = -1
    for condition in rule:
        cases &= condition.cases
    return cases


def explain_cell(index: OpIndex, verdicts: Verdicts) -> Explanation:
    """Which cases are accepted, or which are refused, whichever is simpler to say."""
    yes, no = verdicts.yes, verdicts.no
    if not (yes and no):
        lead = "Some cases are listed as both yes and no"
        if yes or no:
            lead += f"; every other case is {'accepted' if yes else 'refused'}"
        return Explanation("no" if yes else "yes", [], lead, [])
    words = vocabulary(index, yes | no)
    found = _cheapest([Search(words, yes, no, _ACCEPTING_ALTERNATIVE), Search(words, no, yes)])
    if not found:
        return Explanation(None, [], f"There is {NO_SIMPLE_RULE} for which cases are accepted", [])
    search, rules = found
    if search.wanted == yes:
        clauses = sentences.clauses(rules, "refused")
        return Explanation("yes", rules, "Accepted only when:", clauses, _caveat(search, rules))
    clauses = sentences.clauses(rules, "accepted")
    return Explanation("no", rules, "Refused when:", clauses, _caveat(search, rules))


def explain_failures(index: OpIndex, verdicts: Verdicts) -> Explanation:
    """Which of the cases that were run computed a wrong result. The verdict "yes" means "fails"."""
    failed, passed = verdicts.failed, verdicts.passed
    if not passed:
        return Explanation("no", [], "Every case that was run fails", [])
    found = _cheapest([Search(vocabulary(index, failed | passed), failed, passed)])
    if not found:
        return Explanation(None, [], f"There is {NO_SIMPLE_RULE} for which cases fail", [])
    search, rules = found
    clauses = sentences.clauses(rules)
    return Explanation("yes", rules, "Fails when:", clauses, _caveat(search, rules))


def describe_cases(index: OpIndex, wanted: int, unwanted: int, others: int) -> tuple[str, int]:
    """Words that fit the wanted cases and no unwanted one, and which of `others` they fit too."""
    if not unwanted:
        return "every case", others
    words = vocabulary(index, wanted | unwanted | others)
    if not (found := _cheapest([Search(words, wanted, unwanted)])):
        return NO_SIMPLE_RULE, 0
    rules = found[1]
    return sentences.selection(sentences.clauses(rules)), others & bitsets.union(
        map(cases_of, rules)
    )


def _cheapest(searches: list[Search]) -> tuple[Search, list[Rule]] | None:
    singles = [(search, rules) for search in searches if (rules := search.single_rule())]
    best = min(singles, key=lambda found: found[0].cost(found[1]), default=None)
    # The smaller side usually has the shorter rules, which then bound the other search.
    for search in sorted(searches, key=lambda search: search.wanted.bit_count()):
        if rules := search.several_rules(best[0].cost(best[1]) - 1e-6 if best else math.inf):
            best = search, rules
    return best


def _caveat(search: Search, rules: list[Rule]) -> str:
    """One stand-in is enough to show that the cases do not settle the cause."""
    pair = next(search.stand_ins(rules), None)
    return sentences.stand_in(*pair) if pair else ""


def _as_json(rule: Rule) -> list[dict[str, Any]]:
    """A key's lower and upper bound make one condition."""
    merged: dict[object, dict[str, Any]] = defaultdict(dict)
    for number, condition in enumerate(rule):
        is_bound = condition.test in {"min", "max"}
        merged[condition.feature.key if is_bound else number] |= condition.as_json()
    return list(merged.values())
