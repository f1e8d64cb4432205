"""The gate: which changes are losses, and which of those have been accepted."""

from collections.abc import Sequence
from typing import NamedTuple

from opsatlas.analysis.changes.model import ColumnDiff, Diff
from opsatlas.catalog import backends

ANY = "*"


class Allowance(NamedTuple):
    """A loss that the user accepts. Either part may be "*"."""

    backend: str
    op: str

    def covers(self, column: ColumnDiff, op: str) -> bool:
        """Whether it accepts a loss in this op, or with "*" the loss of the table."""
        names = {ANY, column.name.lower(), column.backend.lower()}
        is_backend = backends.name_of(self.backend).lower() in names
        return is_backend and self.op.lower() in {ANY, op.lower()}


class Loss(NamedTuple):
    """An op that lost support, or "*" for a table that was removed or cut."""

    column: ColumnDiff
    op: str
    allowed: bool


def find_losses(diff: Diff, allowances: Sequence[Allowance]) -> list[Loss]:
    """Every loss in the diff."""
    losses = []
    for column in diff.columns:
        # A device that is new cannot lose support, but it can compute wrong results.
        lost = [ANY] if column.loses_table else [c.op for c in column.changes if c.is_loss]
        losses += [Loss(column, op, any(a.covers(column, op) for a in allowances)) for op in lost]
    return losses
