"""Op families and descriptions. An op that the catalog lacks gets a plain entry."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from opsatlas.catalog import load

_FUSED_FAMILY = "Fused graphs"


@dataclass(frozen=True)
class Op:
    """What the catalog says about one name in a table's `op_name` column."""

    name: str
    family: str = "Other"
    description: str = ""
    training: bool = False
    """Whether only training graphs contain it."""
    deprecated: str = ""
    """Why newer test suites no longer probe it; empty if they do."""
    composite: str = ""
    """A note for readers if the name stands for a test of several ops; otherwise empty."""

    @property
    def test_mode_only(self) -> bool:
        """Whether it is a fused graph, which only test mode runs."""
        return self.family == _FUSED_FAMILY


@dataclass(frozen=True)
class CompositeRows:
    """Tests of several ops that print their rows under a plain op's name."""

    key: str
    plain: str | None
    """The value of `key`, if any, with which a case tests the op alone."""
    note: str
    """What a reader should know about these rows. Backticks mark code."""

    def marked_by(self, value: str | None) -> bool:
        """Whether a case with this value of `key` is such a test. None is a case without it."""
        return value not in {None, self.plain}

    def cases(self, values: Mapping[str, Mapping[str | None, int]]) -> int:
        """The bitset of such cases, given an op's bitsets by key and value (`OpIndex.values`)."""
        # No case has two values of one key, so the sum of the sets is their union.
        by_value = values.get(self.key, {})
        return sum(cases for value, cases in by_value.items() if self.marked_by(value))


@cache
def known() -> dict[str, Op]:
    """Every op of the catalog by name, in the order that pages show them."""
    data = load("ops")
    notes = dict.fromkeys(data["families"][_FUSED_FAMILY], data["composite"]["fused"])
    notes |= data["composite"]["ops"]
    return {
        name: Op(
            name,
            family,
            description,
            training=name in data["training"],
            deprecated=data["deprecated"].get(name, ""),
            composite=notes.get(name, ""),
        )
        for family, members in data["families"].items()
        for name, description in members.items()
    }


def get(name: str) -> Op:
    """The op's entry, or one without a description if the catalog lacks it."""
    return known().get(name) or Op(name)


def composite_rows(name: str) -> list[CompositeRows]:
    """The kinds of row under this op's name that test more than the op."""
    return [
        CompositeRows(entry["key"], entry.get("plain"), entry["note"])
        for entry in load("ops")["composite"]["rows"]
        if name in entry["ops"]
    ]


def name_of(spelled: str) -> str:
    """A known op typed in another letter case is that op."""
    return spelled.upper() if not spelled.isupper() and spelled.upper() in known() else spelled


def in_order(names: set[str]) -> list[str]:
    """Known ops in the catalog's order, then the others by name."""
    return [name for name in known() if name in names] + sorted(names - known().keys())


def umbrellas() -> dict[str, list[str]]:
    """The ops that logs name where tables name a sub-op, each with its sub-ops."""
    return dict(load("ops")["umbrellas"])


def plain_words() -> list[str]:
    """The ops whose names are also plain words."""
    return list(load("ops")["plain_words"])


def aliases(name: str) -> list[str]:
    """What else people and logs call an op."""
    return list(load("ops")["aliases"].get(name, ()))


def opens_suite(names: set[str]) -> bool:
    """Whether these ops include the first ones of a whole run of the test suite."""
    return names.issuperset(load("ops")["suite_opens_with"])


def stops_early(names: set[str]) -> bool:
    """Whether these ops are the start of a whole run of the test suite, without its end."""
    return opens_suite(names) and load("ops")["suite_closes_with"] not in names
