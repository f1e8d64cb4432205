"""What is known about each column beside its verdicts: its tables, its devices and its age."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass

from opsatlas.analysis.age import Age, Dating
from opsatlas.analysis.cases.columns import Column
from opsatlas.catalog import backends as catalog
from opsatlas.tables.model import Table
from opsatlas.tables.runs import Run

_UNDATED = Age(Dating(unknown="not in git"))


@dataclass(frozen=True, eq=False)
class Backend(Column):
    """A column as the pages show it."""

    age: Age
    stale: str
    """Why its table may no longer describe it; empty if nothing says so."""

    @property
    def dating(self) -> Dating:
        """When the whole suite was last probed."""
        return self.age.dating

    @property
    def about(self) -> str:
        """One line on what the backend runs on."""
        return catalog.about(self.backend)

    @property
    def tables(self) -> list[Table]:
        """The files that hold its rows."""
        return list(dict.fromkeys(run.table for run in self.runs))

    @property
    def devices(self) -> list[str]:
        """Its devices, as the tables name them."""
        return sorted(self.by_device)

    @property
    def device_flag(self) -> str:
        """What `test-backend-ops -b` takes for its first device."""
        return catalog.device_flag(self.backend, self.devices[0])

    @property
    def device_note(self) -> str:
        """Its hardware in words, where anything says."""
        return "; ".join(dict.fromkeys(run.hardware for run in self.runs if run.hardware))


def noted_age(run: Run) -> Age | None:
    """The age that `backends.toml` gives a run, which wins over git."""
    if not (date := run.note.date):
        return None
    return Age(Dating(unknown="not recorded") if date == "unknown" else Dating(date))


def describe_backends(columns: list[Column], ages: Mapping[Run, Age]) -> list[Backend]:
    """The columns with their ages, in the same order."""
    dated = {column: _age(column, ages) for column in columns}
    # The date of an excerpt may be that of a copy, so it makes no other table look old.
    dates = (age.dating.date for column, age in dated.items() if not column.excerpt)
    newest = max(filter(None, dates), default=None)
    return [
        Backend(c.name, c.key, c.backend, c.runs, age, age.stale_because(newest))
        for c, age in dated.items()
    ]


def _age(column: Column, ages: Mapping[Run, Age]) -> Age:
    """A column is as old as its oldest whole run, and undated if that run is."""
    most_ops = max(len(run.ops) for run in column.runs)
    # A log of a few ops beside the table says nothing about the age of all the others.
    runs = [run for run in column.runs if 2 * len(run.ops) >= most_ops]
    own = (ages.get(run) or noted_age(run) or _UNDATED for run in runs)
    return min(own, key=lambda age: age.dating.date or datetime.date.min)
