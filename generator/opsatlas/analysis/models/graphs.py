"""Models as lists of what they need from a backend."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import PurePath
from typing import Literal, NamedTuple

from opsatlas.analysis.cases import syntax
from opsatlas.catalog import models as catalog
from opsatlas.catalog.models import FLASH_ATTENTION, FUSED_OPS, ModelFacts
from opsatlas.catalog.tensors import Node
from opsatlas.tables.model import Table

Role = Literal["input", "weight", "output", "cache write", "cache read", "other"]

# Without flash attention these nodes read the cache. A layer's number follows the name.
_CACHE_READERS = {"kq", "kqv", "v_cont"}


class Need(NamedTuple):
    """One node of a model, and what it is there for."""

    node: Node
    params: str
    role: Role
    only_with: frozenset[str]
    """The fused ops that must be on for the graph to have this node."""
    only_without: frozenset[str]


class Measured(NamedTuple):
    """What one device answered to the very nodes of a graph."""

    backend: str
    device: str
    accepted: dict[Node, bool]
    failed: set[Node]


@dataclass(frozen=True, eq=False)
class Model:
    """A model's facts and graph. An `own` model comes from the user's files."""

    facts: ModelFacts
    needs: list[Need]
    own: bool = False
    measured: list[Measured] = field(default_factory=list)

    @cached_property
    def ops(self) -> set[str]:
        """The ops that it asks a backend for, in any of its graphs."""
        return {need.node.op for need in self.needs if need.role != "input"}

    @cached_property
    def cache_type(self) -> str | None:
        """The type of the KV cache in its graph, or None if it has no cache."""
        return next(
            (need.node.result.type for need in self.needs if need.role == "cache write"), None
        )

    @cached_property
    def head_sizes(self) -> set[int]:
        """The sizes of its K and V heads."""
        attention = (need.node for need in self.needs if need.node.op == FLASH_ATTENTION)
        return {source.ne[0] for node in attention for source in node.sources[1:3]}

    @cached_property
    def without_substitute(self) -> frozenset[str]:
        """Its fused ops for which the graph that replaces them is not at hand."""
        replaced = {op for need in self.needs for op in need.only_without}
        return frozenset(FUSED_OPS.keys() & (self.ops - replaced))


@cache
def shipped_model(name: str) -> Model:
    """One of the catalog's models."""
    return Model(catalog.known()[name], _needs(catalog.graph(name)))


def own_models(graphs: list[Table]) -> list[Model]:
    """A model for each graph. `NAME.no-flash.csv` and its like belong to `NAME.csv`."""
    by_stem: dict[str, list[Table]] = defaultdict(list)
    for graph in graphs:
        by_stem[PurePath(graph.name).stem].append(graph)
    variants = {f"{stem}.{word}" for stem in by_stem for word in FUSED_OPS.values()}
    return [
        _own_model(
            stem, tables, {op: by_stem.get(f"{stem}.{word}", []) for op, word in FUSED_OPS.items()}
        )
        for stem, tables in by_stem.items()
        if stem not in variants
    ]


def _own_model(stem: str, tables: list[Table], variants: dict[str, list[Table]]) -> Model:
    usual = _nodes(tables)
    conditions: dict[tuple[str, str], str] = dict.fromkeys(usual.values(), "")
    for op, without in variants.items():
        other = _nodes(without) if without else usual
        for node in usual.keys() - other.keys():
            conditions[usual[node]] += f" +{op}"
        conditions |= {row: f"-{op}" for node, row in other.items() if node not in usual}
    # A graph may list one node under several names, and each is answered under its own.
    named = {row: conditions[usual[syntax.parse_node(*row)[1]]] for row in _rows(tables)}
    needs = _needs([(*row, condition) for row, condition in (named | conditions).items()])
    name = re.sub(r"[^A-Za-z0-9_.]+", "-", stem).strip("-.")[:100] or "unnamed"
    every = [*tables, *(table for without in variants.values() for table in without)]
    return Model(ModelFacts(name, name), needs, own=True, measured=_measured(every))


def _rows(tables: list[Table]) -> list[tuple[str, str]]:
    frames = (table.nodes for table in tables if table.nodes is not None)
    return list(
        dict.fromkeys(row for frame in frames for row in frame.select("op", "params").rows())
    )


def _nodes(tables: list[Table]) -> dict[Node, tuple[str, str]]:
    return {syntax.parse_node(*row)[1]: row for row in _rows(tables)}


def _measured(tables: list[Table]) -> list[Measured]:
    devices: dict[tuple[str, str], Measured] = {}
    for frame in (table.nodes for table in tables if table.nodes is not None):
        columns = ("backend", "device", "op", "params", "accepted", "failed")
        for backend, device, op, params, accepted, failed in frame.select(columns).rows():
            found = devices.setdefault((backend, device), Measured(backend, device, {}, set()))
            node = syntax.parse_node(op, params)[1]
            found.accepted[node] = accepted and found.accepted.get(node, True)
            if failed:
                found.failed.add(node)
    return list(devices.values())


def _needs(rows: list[tuple[str, str, str]]) -> list[Need]:
    parsed = [(*syntax.parse_node(op, params), params, condition) for op, params, condition in rows]
    has_cache = any(_writes_cache(name, node) for name, node, _, _ in parsed)
    needs = [
        Need(node, params, _role(name, node, has_cache), *_conditions(condition))
        for name, node, params, condition in parsed
    ]
    half_precision = [n for n in needs if n.role == "weight" and n.node.sources[0].type == "f16"]
    if len(half_precision) == sum(need.role == "weight" for need in needs):
        return needs
    # Where most weights have another type, these are the few that llama.cpp never quantizes.
    return [need._replace(role="other") if need in half_precision else need for need in needs]


def _conditions(condition: str) -> tuple[frozenset[str], frozenset[str]]:
    words = condition.split()
    return frozenset(w[1:] for w in words if w[0] == "+"), frozenset(
        w[1:] for w in words if w[0] == "-"
    )


def _writes_cache(name: str, node: Node) -> bool:
    return node.op == "SET_ROWS" and (name.startswith("cache") or node.result.type != "f32")


def _role(name: str, node: Node, has_cache: bool) -> Role:
    if _writes_cache(name, node):
        return "cache write"
    if node.op == FLASH_ATTENTION or name.partition("-")[0] in _CACHE_READERS:
        return "cache read" if has_cache else "other"
    # Activations are f32, and so are the few small weights that are never quantized.
    reads_weight = bool(node.sources) and node.sources[0].type not in {"f32", "i32"}
    if reads_weight and node.op == "GET_ROWS":
        return "input"
    if reads_weight and node.op in {"MUL_MAT", "MUL_MAT_ID"}:
        return "output" if name == "result_output" else "weight"
    return "other"
