"""What the catalog knows of renamed and added parameters. `alignment.toml` says why."""

from functools import cache
from typing import NamedTuple

from opsatlas.catalog import load

ANY_VALUE = "*"


class Step(NamedTuple):
    """A change of spelling: the items `old` become `new`, and "*" carries a value over."""

    old: dict[str, str]
    new: dict[str, str]


@cache
def steps() -> dict[str, list[Step]]:
    """By op, its changes of spelling in the order to apply them."""
    return {
        op: [Step(**change) for change in entry["changes"]]
        for entry in load("alignment")["steps"]
        for op in entry["ops"]
    }


@cache
def usual(op: str) -> dict[str, str]:
    """By key, the value that the op's cases had before the suite printed that key."""
    entries = load("alignment")["usual"].items()
    return next((dict(values) for ops, values in entries if op in ops.split()), {})


def has_no_default(op: str, key: str) -> bool:
    """Whether older suites varied this key without printing it."""
    return key in load("alignment")["no_default"].get(op, ())


def withdrawn() -> list[str]:
    """Items that the suite printed for a while and no longer does."""
    return list(load("alignment")["withdrawn"])
