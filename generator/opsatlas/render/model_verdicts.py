"""What the pages about models say of an outcome, with its links."""

from functools import cache
from typing import NamedTuple

from opsatlas.analysis.backends import Backend
from opsatlas.analysis.cases.columns import Column
from opsatlas.analysis.models.inference import matching
from opsatlas.analysis.models.outcomes import Obstacle, Outcome
from opsatlas.render import model_answers
from opsatlas.render.addresses import commit_link
from opsatlas.render.heatmap import Look
from opsatlas.render.model_answers import Grade
from opsatlas.render.page import Context

_MOST_COMMITS = 3
_CSS: dict[Grade, str] = {
    "runs": "oa-full",
    "some": "oa-partial",
    "most": "oa-partial oa-0",
    "fails": "oa-fails",
    "unknown": "oa-unprobed",
    "beside": "oa-plain",
}


class Reason(NamedTuple):
    """An op that stands in a model's way, with links to its rule and its cases where it has any."""

    op: str
    text: str
    rule_href: str
    cases_href: str
    commits: tuple[tuple[str, str], ...]
    """The name and the address of each later commit that may have changed it."""


class Verdict(NamedTuple):
    """All that a model's page says of one outcome."""

    look: Look
    reasons: tuple[Reason, ...]


class Verdicts:
    """Puts one column's outcomes into words. Models share most of them, so each is worded once."""

    def __init__(self, context: Context, column: Column) -> None:
        self._context, self._column = context, column
        # The pages of all models are equally deep, so they can share their links.
        self._links = context.links("models/any")
        self.of = cache(self._verdict)
        self._reason_for = cache(self._reason)

    def _verdict(self, outcome: Outcome) -> Verdict:
        answer = model_answers.answer(outcome, self._column)
        css = _CSS[answer.grade] + (" oa-failing" if answer.is_failing else "")
        reasons = map(self._reason_for, model_answers.reasons(outcome, self._column))
        return Verdict(Look(css, answer.label, answer.sentence), tuple(reasons))

    def _reason(self, obstacle: Obstacle) -> Reason:
        atlas, backend = self._context.atlas, self._column
        op, text = obstacle.op, model_answers.why(obstacle)
        index = atlas.indexes.get(op)
        if not (index and isinstance(backend, Backend)):
            return Reason(op, text, "", "", ())
        where = {key: matching(index, key, wanted) for key, wanted in obstacle.answer.where}
        has_cases = index.of(backend.name).probed and not obstacle.answer.measured
        commits = self._context.later_work.naming(op, [obstacle.type], backend)
        return Reason(
            op,
            text,
            self._links.op(op, backend.name),
            self._links.cases(op, backend.name, where=where) if has_cases else "",
            tuple(commit_link(commit, atlas.repo_url) for commit in commits[:_MOST_COMMITS]),
        )
