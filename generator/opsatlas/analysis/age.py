"""How old a table is: its date, and what happened to its backend's code since."""

import datetime
import os
from dataclasses import dataclass, field

from opsatlas.sources.commits import LogEntry

STALE_COMMITS = 20
STALE_BEHIND = datetime.timedelta(days=90)
STALE_AGE = datetime.timedelta(days=365)


@dataclass(frozen=True)
class Dating:
    """When some rows were probed, or why that is unknown."""

    date: datetime.date | None = None
    commit: LogEntry | None = None
    unknown: str = ""
    later: list[LogEntry] | None = None
    """The commits to the backend's code since, newest first. None if the code is not at hand."""


@dataclass(frozen=True)
class Age:
    """A run's dating, and that of each op whose rows were edited afterwards."""

    dating: Dating
    edited_ops: dict[str, Dating] = field(default_factory=dict)
    head_date: datetime.date | None = None
    """The day of the newest commit in the repository that gave the date."""

    def of(self, op: str) -> Dating:
        """The dating of one op's rows."""
        return self.edited_ops.get(op, self.dating)

    def stale_because(self, newest_table: datetime.date | None) -> str:
        """Why the run may no longer describe its backend; empty if nothing says so."""
        date, later = self.dating.date, self.dating.later
        if later is not None:
            return (
                f"its code has had {len(later):,} commits since"
                if len(later) >= STALE_COMMITS
                else ""
            )
        if not date:
            return ""
        references = (
            (newest_table, STALE_BEHIND, "older than the newest table"),
            (self.head_date, STALE_BEHIND, "older than its repository's last commit"),
            (today(), STALE_AGE, "old"),
        )
        for reference, allowed, comparison in references:
            if reference and reference - date > allowed:
                return f"it is more than {allowed.days} days {comparison}"
        return ""


def today() -> datetime.date:
    """Today, or the day that a reproducible build is told to use."""
    if seconds := os.environ.get("SOURCE_DATE_EPOCH"):
        return datetime.datetime.fromtimestamp(int(seconds), datetime.UTC).date()
    return datetime.date.today()
