"""Renamed and added parameters."""

import re
from dataclasses import dataclass
from functools import cache

from opsatlas.catalog import load

ANY_VALUE = "*"


@dataclass(frozen=True)
class Step:
    old: dict[str, str]
    new: dict[str, str]

    @property
    def introduces(self) -> list[str]:
        return [key for key in self.new if key not in self.old]

    @property
    def only_adds(self) -> bool:
        return self.old.items() <= self.new.items()


@cache
def steps() -> dict[str, list[Step]]:
    """Each drifted op's steps, in the order to apply them."""
    return {
        op: [Step(_items(old), _items(new)) for old, new in drift["steps"]]
        for drift in load("alignment")["drift"]
        for op in drift["ops"]
    }


def _items(text: str) -> dict[str, str]:
    return dict(re.findall(r"(\w+)=(\[[^\]]*\]|[^,]*)", text))
