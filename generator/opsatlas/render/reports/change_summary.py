"""A column's diff arranged for reading, the same way in pages, feeds and reports."""

from dataclasses import dataclass
from typing import NamedTuple

from opsatlas.analysis.changes.model import Change, ColumnDiff, Diff
from opsatlas.render import phrases

OUTCOMES = ("lost", "failing", "split", "gained", "fixed")
"""What can happen to a case that both sides probed, worst first."""
SPLIT_REASON = "an accepted and a refused case now stand where one stood"


class Line(NamedTuple):
    """Ops that changed for the same reason, each with its number of cases."""

    outcome: str
    reason: str
    counts: dict[str, int]


@dataclass(frozen=True)
class Summary:
    """The words for what changed in one column."""

    column: ColumnDiff

    @property
    def backend(self) -> str:
        """The column's name."""
        return self.column.name

    @property
    def is_loss(self) -> bool:
        """Whether it would fail the gate."""
        return self.column.loses_table or any(change.is_loss for change in self.column.changes)

    @property
    def changes(self) -> list[Change]:
        """The changed cells. A table that came or went is one change, not one for each op."""
        is_compared = self.column.table in {"kept", "cut"}
        return [change for change in self.column.changes if is_compared or change.failing]

    def lines(self, *outcomes: str) -> list[Line]:
        """A line for each of these outcomes and each reason, or for every outcome."""
        found: dict[tuple[str, str], dict[str, int]] = {}
        for outcome in outcomes or OUTCOMES:
            for change in sorted(self.changes, key=lambda change: -getattr(change, outcome)):
                if count := getattr(change, outcome):
                    reason = getattr(change, f"{outcome}_when", SPLIT_REASON)
                    found.setdefault((outcome, reason), {})[change.op] = count
        return [Line(*key, counts) for key, counts in found.items()]

    @property
    def new_ops(self) -> list[Change]:
        """The ops that are probed for the first time."""
        is_new_table = self.column.table == "new"
        return [c for c in self.changes if c.before == "unprobed" and not is_new_table]

    @property
    def vanished_ops(self) -> list[Change]:
        """The ops that are no longer probed."""
        return [change for change in self.changes if change.vanished]

    @property
    def moved_by_suite(self) -> list[Change]:
        """The ops whose status changed although no verdict did."""
        return [change for change in self.changes if suite_note(change)]

    @property
    def notable_ops(self) -> list[str]:
        """The ops that a reader would name if asked what this change is about."""
        return [
            change.op
            for change in self.changes
            if change.changes_verdicts
            or change.is_loss
            or (change.before == "unprobed" and change.after != "none")
        ]

    @property
    def named_ops(self) -> list[str]:
        """The ops that its lines name. For a first table, those that it supports."""
        if self.column.table == "new":
            return [change.op for change in self.column.changes if change.after != "none"]
        return [c.op for c in self.changes if c.changes_verdicts or c.before != c.after]

    @property
    def headline(self) -> str:
        """For example "3 lost, 336 gained, 2 new ops supported"."""
        column = self.column
        if column.table == "removed":
            return "table removed"
        parts = [f"{count:,} {outcome}" for outcome in OUTCOMES if (count := column.total(outcome))]
        if column.table == "new":
            probed = phrases.count(len(column.changes), "op")
            supported = column.full + column.partial
            return ", ".join([f"first table, with support for {supported} of {probed}", *parts])
        if supported := sum(change.after != "none" for change in self.new_ops):
            parts.append(f"{phrases.count(supported, 'new op')} supported")
        if missed := sum(change.is_loss for change in self.vanished_ops):
            parts.append(f"{phrases.count(missed, 'supported op')} no longer probed")
        if column.table == "cut":
            parts.insert(0, "table cut short")
        return ", ".join(parts) or "no verdict changed"

    @property
    def suite(self) -> str:
        """The cases that only came or went with the test suite."""
        if self.column.table != "kept":
            return ""
        counts = {outcome: self.column.total(outcome) for outcome in ("added", "removed")}
        return ", ".join(
            f"{phrases.count(count, 'case')} {outcome}"
            for outcome, count in counts.items()
            if count
        )


def suite_note(change: Change) -> str:
    """Why an op's status changed, if the backend's answers did not; otherwise empty."""
    statuses = {change.before, change.after}
    if len(statuses) == 1 or "unprobed" in statuses or change.changes_verdicts:
        return ""
    verbs = [outcome for outcome in ("added", "removed") if getattr(change, outcome)]
    return f"the suite only {' and '.join(verbs)} cases"


def summarise(diff: Diff) -> list[Summary]:
    """One summary for each changed column."""
    return [Summary(column) for column in diff.changed]
