"""Counts of verdicts, and the status that they amount to."""

from typing import Literal, NamedTuple

Status = Literal["full", "partial", "none", "unprobed"]


class Tally(NamedTuple):
    """How many cases have each verdict. `passed` and `failed` are the `yes` that were run."""

    yes: int = 0
    no: int = 0
    conflict: int = 0
    passed: int = 0
    failed: int = 0

    @property
    def probed(self) -> int:
        """How many cases have any verdict."""
        return self.yes + self.no + self.conflict

    @property
    def status(self) -> Status:
        """The status of a cell with these counts. All Python code decides it here."""
        if self.conflict or (self.yes and self.no):
            return "partial"
        return "full" if self.yes else "none" if self.no else "unprobed"

    @property
    def percent(self) -> int:
        """The share that is accepted. It is rounded to 0 or 100 only if it is exactly that."""
        if self.yes in {0, self.probed}:
            return 100 if self.yes else 0
        return min(99, max(1, round(100 * self.yes / self.probed)))
