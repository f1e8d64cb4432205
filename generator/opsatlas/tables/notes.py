"""`backends.toml`: what a table cannot say about itself."""

import datetime
import tomllib
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, Literal

import webencodings

from opsatlas import limits
from opsatlas.catalog import backends
from opsatlas.errors import InputError, printable
from opsatlas.sources.model import Entry

_EXAMPLE = '[CUDA] with date = 2026-05-18 (or "unknown"), device = "RTX 4090" and excerpt = true'


@dataclass(frozen=True)
class Note:
    """What the file says about a run. None stands for a setting that it leaves out."""

    date: datetime.date | Literal["unknown"] | None = None
    device: str | None = None
    excerpt: bool | None = None
    name: str | None = None
    """What to call the run's column, if it needs one of its own."""


@dataclass(frozen=True)
class Notes:
    """The whole file."""

    sample: bool = False
    sections: dict[str, Note] = field(default_factory=dict)
    """By the section's name in lower case."""

    def of(self, backend: str, file: str, device: str) -> Note:
        """The settings of every section that names this run, where the narrowest wins."""
        settings: dict[str, Any] = {}
        for section in section_names(backend, file, device):
            note = vars(self.sections.get(section, Note()))
            settings |= {key: value for key, value in note.items() if value is not None}
        return Note(**settings)


def section_names(backend: str, file: str, device: str) -> list[str]:
    """The sections that apply to a run, from the widest to the narrowest."""
    stem = PurePath(file).stem
    names = (backend, stem, file, device, f"{stem}:{device}", f"{file}:{device}")
    return list(dict.fromkeys(backends.name_of(name).lower() for name in names))


def read_notes(entry: Entry | None) -> Notes:
    """Read `backends.toml`, which a source need not have."""
    if not entry:
        return Notes()
    limits.enforce(entry.location, entry.size, limits.NOTES_BYTES, "bytes")
    text: str = webencodings.decode(entry.read(), "utf-8")[0]
    try:
        data = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{entry.location}: {printable(str(error))}. Write {_EXAMPLE}.") from None
    sample = data.pop("sample") if isinstance(data.get("sample"), bool) else False
    notes = {}
    for name, section in data.items():
        try:
            notes[backends.name_of(name).lower()] = _note(section)
        except ValueError as error:
            line = next((n for n, line in enumerate(text.split("\n"), 1) if name in line), 1)
            raise InputError(
                f"{entry.location}:{line}: {printable(f'{name}: {error}')}. Write {_EXAMPLE}."
            ) from None
    return Notes(sample, notes)


def _note(section: Any) -> Note:
    if not isinstance(section, dict):
        raise ValueError("not a backend's section")
    settings: dict[str, Any] = {}
    for key, value in section.items():
        match key.lower(), value:
            case "date", "unknown":
                settings["date"] = value
            case "date", str() | datetime.date():
                settings["date"] = datetime.datetime.fromisoformat(str(value)).date()
            case "device" | "name", str():
                settings[key.lower()] = printable(value, 200)
            case "excerpt", bool():
                settings["excerpt"] = value
            case _:
                raise ValueError(f"cannot use {key} = {value!r}")
    return Note(**settings)
