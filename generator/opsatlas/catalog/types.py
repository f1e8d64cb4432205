"""Element types: their families, the groups that rules may name, and where weights are read."""

import re
from dataclasses import dataclass
from functools import cache

from opsatlas.catalog import load


@dataclass(frozen=True)
class Group:
    """Types that a rule may name together, such as every K-quant."""

    name: str
    families: frozenset[str]
    hint: str
    """How to recognise a member; empty where the name says it."""
    definition: str


@dataclass(frozen=True)
class WeightUse:
    """An op that reads weights: the key that holds their type, and the form that models use."""

    op: str
    role: str
    key: str
    form: dict[str, str]


@cache
def families() -> dict[str, str]:
    """The family of each known type."""
    return {name: family for family, names in load("types")["families"].items() for name in names}


def name_of(spelled: str) -> str:
    """A known type in any letter case, as ggml spells it (`q4_K`); an unknown one is unchanged."""
    return _spellings().get(spelled.lower(), spelled)


@cache
def _spellings() -> dict[str, str]:
    return {each.lower(): name for name in families() for each in (name, *aliases(name))}


@cache
def family(name: str) -> str:
    """The type's family, going by its name if the catalog lacks it; or else "Other"."""
    patterns = load("types")["name_patterns"].items()
    alike = (family for family, pattern in patterns if re.fullmatch(pattern, name))
    return families().get(name) or next(alike, "Other")


@cache
def groups() -> dict[str, Group]:
    """The groups by name, widest first."""
    return {
        name: Group(
            name,
            frozenset(entry["families"]),
            entry.get("hint", ""),
            entry["definition"],
        )
        for name, entry in load("types")["groups"].items()
    }


def aliases(name: str) -> list[str]:
    """What else people call a type."""
    return list(load("types")["aliases"].get(name, ()))


def is_plain(name: str) -> bool:
    """Whether the type stores single numbers, not quantized blocks."""
    return family(name) in {"Floats", "Integers"}


def block_size(name: str) -> int:
    """How many values the type stores together."""
    sizes: dict[str, int] = load("types")["block_sizes"]
    return sizes.get(name) or sizes.get(family(name), 1)


def in_order(names: set[str]) -> list[str]:
    """Known types in the catalog's order, then the others by name."""
    return [name for name in families() if name in names] + sorted(names - families().keys())


def weight_uses() -> list[WeightUse]:
    """Where inference reads weights."""
    return [WeightUse(**entry) for entry in load("types")["weights"]]
