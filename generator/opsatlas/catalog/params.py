"""What each parameter of an op means."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, get_args

from opsatlas.catalog import load, types

Kind = Literal["type", "flag", "structure", "size"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Param:
    """The meaning of one key of one op. `params.toml` explains the kinds."""

    kind: Kind
    label: str = ""
    value_names: dict[str, str] = field(default_factory=dict)

    def name_of(self, value: str | None) -> str:
        """The catalog's words for a value, if it has any. None is a case without the key."""
        if value is None:
            return self.value_names.get("absent", "")
        return self.value_names.get(value) or self.value_names.get("other", "")


def get(op: str, key: str, values: Collection[str | None]) -> Param:
    """The meaning of a key, or of one element such as `ne[0]`. An unknown key has no label."""
    if known := _known(op).get(key):
        return known
    whole, _, element = key.removesuffix("]").partition("[")
    if element:
        parent = get(op, whole, values)
        label = f"axis {element} of the {parent.label}" if parent.label else ""
        return Param("structure" if parent.kind == "structure" else "size", label)
    return Param(_kind_from_values(key, {value for value in values if value is not None}))


def is_known(op: str, key: str) -> bool:
    """Whether the catalog describes this key of this op."""
    return key in _known(op)


def _kind_from_values(key: str, values: set[str]) -> Kind:
    """A guess at the kind of a key that the catalog lacks."""
    if values & types.families().keys() or key.startswith("type_"):
        return "type"
    if values <= {"0", "1"} or all(value[:1].isalpha() for value in values):
        return "flag"
    return "size"


@cache
def _known(op: str) -> dict[str, Param]:
    """The op's keys: the defaults, overridden by each later group that names the op."""
    known: dict[str, Param] = {}
    for ops, params in _groups():
        if not ops or op in ops:
            known |= params
    return known


@cache
def _groups() -> list[tuple[list[str], dict[str, Param]]]:
    return [
        (
            group.get("ops", []),
            {
                key: _param(kind, entry)
                for kind in KINDS
                for key, entry in group.get(kind, {}).items()
            },
        )
        for group in load("params")["group"]
    ]


def _param(kind: Kind, entry: str | dict[str, str]) -> Param:
    if isinstance(entry, str):
        return Param(kind, entry)
    return Param(kind, entry["label"], {k: name for k, name in entry.items() if k != "label"})
