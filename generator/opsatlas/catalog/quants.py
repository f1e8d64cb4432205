"""Quantisations as model files are named, such as Q4_K_M, and the types of KV cache."""

from dataclasses import dataclass, field
from functools import cache

from opsatlas.catalog import load, types


@dataclass(frozen=True)
class Quant:
    """The mix of types in a file. `quants.toml` explains the fields."""

    name: str
    mostly: str
    output: str
    also: list[str] = field(default_factory=list)
    experts: str = ""

    @property
    def types(self) -> list[str]:
        """Every type of the mix, the main one first."""
        return list(
            filter(None, dict.fromkeys([self.experts, self.mostly, *self.also, self.output]))
        )


@cache
def known() -> dict[str, Quant]:
    """By name, largest first."""
    return {name: Quant(name, **entry) for name, entry in load("quants")["quants"].items()}


def caches() -> list[str]:
    """The types that a KV cache can have, largest first."""
    return list(load("quants")["caches"])


def common() -> list[str]:
    """The quantisations that most people download."""
    return list(load("quants")["common"])


def defaults() -> tuple[str, str]:
    """The quantisation and the cache type to assume where none is given."""
    return load("quants")["default_quant"], load("quants")["default_cache"]


def fitting(type_name: str, row_length: int) -> str:
    """The type that a weight really gets, since a row must be a whole number of blocks."""
    choices = (type_name, load("quants")["fallbacks"].get(type_name, type_name))
    return next((name for name in choices if row_length % types.block_size(name) == 0), "f16")
