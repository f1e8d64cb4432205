"""A diff as text, as JSON, and as Markdown for a PR comment."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from opsatlas.catalog import ops
from opsatlas.loading.changes import Comparison
from opsatlas.render import words
from opsatlas.render.addresses import Links, Names
from opsatlas.render.reports.change_summary import BackendSummary, summarise

# GitHub's limit on a comment, less room for what a workflow adds.
COMMENT_LENGTH = 65_536 - 536
_OUTCOMES = ("gained", "lost", "split", "added", "removed")
_UNCHANGED = "No change in support."


class Item(NamedTuple):
    backend: str
    ops: dict[str, str]
    """Each op with what to say after its name."""
    reason: str = ""


def as_json(comparison: Comparison) -> str:
    diff = comparison.diff
    changes = [
        {key: getattr(c, key) for key in ("backend", "op", *_OUTCOMES)} for c in diff.changes
    ]
    vanished = [{"backend": backend, "op": None} for backend in diff.vanished_backends]
    vanished += [{"backend": change.backend, "op": change.op} for change in diff.vanished_ops]
    return json.dumps({"schema": 1, "changes": changes, "vanished": vanished}, indent=1) + "\n"


def as_text(comparison: Comparison) -> str:
    summaries = summarise(comparison.diff)
    lines = [f"{s.backend}: {_headline(comparison, s)}" for s in summaries] or [_UNCHANGED]
    for title, items in _sections(summaries):
        lines += ["", title]
        for backend, counts, reason in items:
            listed = ", ".join(f"{op} ({said})" for op, said in counts.items())
            lines.append(f"  {backend}: " + ": ".join(filter(None, (listed, words.plain(reason)))))
    return "\n".join(lines) + "\n"


def as_markdown(comparison: Comparison, site_url: str) -> str:
    summaries = summarise(comparison.diff)
    # The site shows the old side, so only what is there has a page.
    old = comparison.old
    links = Links(Names(old.ops, old.by_backend), site_url)

    def linked(op: str, backend: str) -> str:
        if not site_url or op not in old.ops:
            return f"`{op}`"
        return f"[`{op}`]({links.op(op, backend if backend in old.by_backend else '')})"

    lines = ["## Op support", ""]
    lines += [f"- **{_name(s.backend)}**: {_headline(comparison, s)}" for s in summaries] or [
        _UNCHANGED
    ]
    for title, items in _sections(summaries):
        lines += ["", f"### {title}", ""]
        for backend, counts, reason in items:
            listed = ", ".join(f"{linked(op, backend)} ({said})" for op, said in counts.items())
            lines.append(f"- **{_name(backend)}** " + ": ".join(filter(None, (listed, reason))))
    return _fitted(lines)


def _headline(comparison: Comparison, summary: BackendSummary) -> str:
    excerpt = not summary.vanished and comparison.new.is_excerpt(summary.backend)
    return summary.headline + " (the new table is an excerpt)" * excerpt


def _sections(summaries: list[BackendSummary]) -> Iterator[tuple[str, list[Item]]]:
    """Losses first, and the test suite's own changes last."""

    def verdicts(outcome: str) -> list[Item]:
        return [
            Item(summary.backend, {op: f"{n:,}" for op, n in line.counts.items()}, line.reason)
            for summary in summaries
            for line in summary.lines(outcome)
        ]

    vanished = [
        Item(
            s.backend,
            {
                c.op: f"was {c.before}" + ", deprecated" * bool(ops.get(c.op).deprecated)
                for c in s.vanished_ops
            },
        )
        for s in summaries
        if s.vanished_ops
    ]
    sections = {
        "Lost cases": verdicts("lost"),
        "No longer probed": [
            Item(s.backend, {}, "the whole backend") for s in summaries if s.vanished
        ]
        + vanished,
        "Split cases": verdicts("split"),
        "Gained cases": verdicts("gained"),
        "Newly probed": [
            Item(s.backend, {c.op: c.after for c in s.new_ops}) for s in summaries if s.new_ops
        ],
        "Test suite changes": [Item(s.backend, {}, s.suite) for s in summaries if s.suite],
    }
    return ((title, items) for title, items in sections.items() if items)


def _name(backend: str) -> str:
    """Anything but a plain word could be taken for a link or an emoji."""
    return backend if re.fullmatch(r"[A-Za-z0-9]{1,20}", backend) else f"`{backend}`"


def _fitted(lines: list[str]) -> str:
    room = COMMENT_LENGTH - 100
    for kept, line in enumerate(lines):
        if len(line) + 1 > room:
            # Cut between two ops, never inside a link.
            start = line[: max(0, line.rfind("), ", 0, room) + 1)]
            left_out = words.count(len(lines) - kept, "more line")
            notice = f"\n{left_out} did not fit; run `opsatlas diff` for all."
            return "\n".join([*lines[:kept], start, notice]) + "\n"
        room -= len(line) + 1
    return "\n".join(lines) + "\n"
