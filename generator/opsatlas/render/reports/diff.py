"""A diff as text, as JSON, and as Markdown for a PR comment."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from opsatlas.analysis.changes.gate import Loss
from opsatlas.analysis.changes.model import Change, ColumnDiff
from opsatlas.catalog import ops
from opsatlas.errors import place
from opsatlas.loading.changes import Comparison
from opsatlas.render import phrases
from opsatlas.render.addresses import Links, Names
from opsatlas.render.environment import report_environment
from opsatlas.render.reports.change_summary import Summary, suite_note, summarise
from opsatlas.render.reports.model_news import model_news

# GitHub's limit on a comment, less room for what a workflow adds.
COMMENT_LENGTH = 65_536 - 536
_COUNTS = ("gained", "lost", "split", "added", "removed")
_OPTIONAL = ("failing", "fixed", "gained_when", "lost_when", "failing_when", "fixed_when")


class Item(NamedTuple):
    """One line of a section."""

    backend: str
    ops: dict[str, str]
    """Each op with what to say after its name."""
    reason: str = ""


def as_json(comparison: Comparison, losses: list[Loss]) -> str:
    """The diff for programs. `docs/manual/api.md` describes it."""
    columns = comparison.diff.columns
    vanished: list[dict[str, str | None]] = []
    for column in columns:
        gone = [change.op for change in column.changes if change.vanished]
        for op in [None] if column.table == "removed" else gone:
            vanished.append({"backend": column.key, "op": op})
    report = {
        "schema": 1,
        "changes": [_change(column, change) for column in columns for change in column.changes],
        "vanished": vanished,
    }
    extras = {
        "cut": [column.key for column in columns if column.table == "cut"],
        "allowed": [{"backend": loss.column.key, "op": loss.op} for loss in losses if loss.allowed],
        "models": [
            {"model": model.id, "column": column, "quants": quants}
            | {"before": before._asdict(), "after": after._asdict()}
            for model, column, quants, before, after in comparison.models
        ],
    }
    return json.dumps(report | {key: each for key, each in extras.items() if each}, indent=1) + "\n"


def _change(column: ColumnDiff, change: Change) -> dict[str, Any]:
    entry = {"backend": column.key, "op": change.op} | {k: getattr(change, k) for k in _COUNTS}
    optional = {key: getattr(change, key) for key in _OPTIONAL} | {"note": suite_note(change)}
    optional["column"] = column.name if column.name != column.key else ""
    return entry | {key: value for key, value in optional.items() if value}


def as_text(comparison: Comparison, losses: list[Loss]) -> str:
    """The diff for a terminal."""
    return phrases.plain(_render("diff.txt.jinja", comparison, losses))


def as_markdown(comparison: Comparison, losses: list[Loss], site_url: str) -> str:
    """The diff as a PR comment."""
    # The site shows the old side, so only what is there has a page.
    names = Names(comparison.old.collection.ops, comparison.old.columns)
    links = Links(names, site_url) if site_url else None
    warnings = [(_inert(place(w.file, w.line)), w.message) for w in comparison.warnings]
    comment = _render("comment.md.jinja", comparison, losses, links=links, warnings=warnings)
    return _fitted(comment.splitlines())


def _render(template: str, comparison: Comparison, losses: list[Loss], **more: object) -> str:
    summaries = summarise(comparison.diff)
    return (
        report_environment()
        .get_template(f"reports/{template}")
        .render(
            news=model_news(comparison.models),
            summaries=summaries,
            sections=list(_sections(summaries, losses)),
            **more,
        )
    )


def _sections(summaries: list[Summary], losses: list[Loss]) -> Iterator[tuple[str, list[Item]]]:
    """Losses first, and the test suite's own changes last."""

    def verdicts(outcome: str) -> list[Item]:
        return [
            Item(summary.backend, {op: f"{n:,}" for op, n in line.counts.items()}, line.reason)
            for summary in summaries
            for line in summary.lines(outcome)
        ]

    sections = {
        "Lost cases": verdicts("lost"),
        "New failures": verdicts("failing"),
        "No longer probed": [item for summary in summaries for item in _vanished(summary)],
        "Accepted losses": [
            Item(loss.column.name, {}, "its table" if loss.op == "*" else f"`{loss.op}`")
            for loss in losses
            if loss.allowed
        ],
        "Split cases": verdicts("split"),
        "Gained cases": verdicts("gained"),
        "Fixed failures": verdicts("fixed"),
        "Newly probed": [
            Item(s.backend, {c.op: c.after for c in s.new_ops}) for s in summaries if s.new_ops
        ],
        "Test suite changes": [item for summary in summaries for item in _suite(summary)],
    }
    return ((title, items) for title, items in sections.items() if items)


def _vanished(summary: Summary) -> Iterator[Item]:
    if summary.column.table == "removed":
        yield Item(summary.backend, {}, "the whole backend")
    elif summary.column.table == "cut":
        missing = phrases.count(summary.column.total("removed"), "case")
        yield Item(summary.backend, {}, f"the table was whole, and now lacks its last {missing}")
    if gone := summary.vanished_ops:
        yield Item(summary.backend, {change.op: _former_status(change) for change in gone})


def _former_status(change: Change) -> str:
    if not change.retired:
        return f"was {change.before}"
    return f"was {change.before}, {'deprecated' if ops.get(change.op).deprecated else 'retired'}"


def _suite(summary: Summary) -> Iterator[Item]:
    for change in summary.moved_by_suite:
        statuses = {change.op: f"{change.before} → {change.after}"}
        yield Item(summary.backend, statuses, suite_note(change))
    if summary.suite:
        yield Item(summary.backend, {}, summary.suite)


def _inert(file: str) -> str:
    """A stranger's file name, less anything that could end the code span around it."""
    return re.sub(r"[^\w./: -]", "?", file)


def _fitted(lines: list[str]) -> str:
    room = COMMENT_LENGTH - 100
    for kept, line in enumerate(lines):
        if len(line) + 1 > room:
            # Cut between two ops, never inside a link.
            start = line[: max(0, line.rfind("), ", 0, room) + 1)]
            left_out = phrases.count(len(lines) - kept, "more line")
            notice = f"\n{left_out} did not fit; run `opsatlas diff` for all."
            return "\n".join([*lines[:kept], start, notice]) + "\n"
        room -= len(line) + 1
    return "\n".join(lines) + "\n"
