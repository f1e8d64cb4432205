"""What is known about each backend beside its verdicts: tables, devices and age."""

import datetime
from dataclasses import dataclass

from opsatlas.catalog import backends as catalog
from opsatlas.sources.log import Dating
from opsatlas.tables.collection import Collection
from opsatlas.tables.model import Table

STALE_AFTER = datetime.timedelta(days=90)


@dataclass(frozen=True)
class Backend:
    name: str
    about: str
    tables: list[Table]
    devices: list[str]
    device_flag: str
    device_note: str
    excerpt: bool
    dating: Dating
    stale: bool


def describe_backends(collection: Collection, dates: dict[str, Dating]) -> list[Backend]:
    """`dates` has every table, by name."""
    datings = {name: _dating(collection, name, dates) for name in collection.by_backend}
    newest = max((dating.date for dating in datings.values() if dating.date), default=None)
    described = []
    for name, tables in collection.by_backend.items():
        devices = sorted({p.device for table in tables for p in table.groups if p.backend == name})
        date = datings[name].date
        described.append(
            Backend(
                name=name,
                about=catalog.about(name),
                tables=tables,
                devices=devices,
                device_flag=catalog.device_flag(name, devices[0]),
                device_note=collection.notes.of(name).device,
                excerpt=collection.is_excerpt(name),
                dating=datings[name],
                stale=bool(date and newest and newest - date > STALE_AFTER),
            )
        )
    return described


def _dating(collection: Collection, backend: str, dates: dict[str, Dating]) -> Dating:
    if noted := collection.notes.of(backend).date:
        return Dating(unknown="not recorded") if noted == "unknown" else Dating(noted)
    datings = (dates[table.name] for table in collection.by_backend[backend])
    # One table of unknown age makes the backend's age unknown.
    return max(datings, key=lambda dating: dating.date or datetime.date.max)
