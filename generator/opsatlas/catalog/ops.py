"""Op families and descriptions. An op that the catalog lacks gets a plain entry."""

from dataclasses import dataclass
from functools import cache

from opsatlas.catalog import load


@dataclass(frozen=True)
class Op:
    name: str
    family: str = "Other"
    description: str = ""
    training: bool = False
    deprecated: str = ""


@cache
def known() -> dict[str, Op]:
    data = load("ops")
    return {
        name: Op(name, family, text, name in data["training"], data["deprecated"].get(name, ""))
        for family, members in data["families"].items()
        for name, text in members.items()
    }


def get(name: str) -> Op:
    return known().get(name) or Op(name)


def name_of(spelled: str) -> str:
    """A known op typed in another letter case is that op."""
    return spelled.upper() if not spelled.isupper() and spelled.upper() in known() else spelled


def in_order(names: set[str]) -> list[str]:
    return [name for name in known() if name in names] + sorted(names - known().keys())


def umbrellas() -> dict[str, list[str]]:
    return dict(load("ops")["umbrellas"])


def aliases(name: str) -> list[str]:
    return list(load("ops")["aliases"].get(name, ()))


def stops_early(names: set[str]) -> bool:
    """Whether these ops are the start of a whole run of the test suite, without its end."""
    data = load("ops")
    return names.issuperset(data["suite_opens_with"]) and data["suite_closes_with"] not in names
