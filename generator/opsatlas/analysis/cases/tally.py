"""Counts of verdicts, and the status that they amount to."""

from typing import Literal, NamedTuple

Status = Literal["full", "partial", "none", "unprobed"]


class Tally(NamedTuple):
    yes: int = 0
    no: int = 0
    conflict: int = 0

    @property
    def probed(self) -> int:
        return self.yes + self.no + self.conflict

    @property
    def status(self) -> Status:
        if not self.probed:
            return "unprobed"
        if self.yes == self.probed:
            return "full"
        return "none" if self.no == self.probed else "partial"

    @property
    def percent(self) -> int:
        """Never 0 or 100 unless exactly so."""
        if self.yes in {0, self.probed}:
            return 100 if self.yes else 0
        return min(99, max(1, round(100 * self.yes / self.probed)))
