"""The JSON that the pages' scripts load. Its shape is private to them."""

from collections import defaultdict
from collections.abc import Iterator

import polars as pl

from opsatlas.analysis import bitsets
from opsatlas.analysis.comparison import verdict_patterns
from opsatlas.analysis.index import OpIndex
from opsatlas.catalog import alignment, backends, ops, types
from opsatlas.render import probe_commands
from opsatlas.render.addresses import Links
from opsatlas.render.api import dumps
from opsatlas.render.page import Context

FOLDER = "assets/opsatlas/data"


def files(context: Context) -> Iterator[tuple[str, str]]:
    yield f"{FOLDER}/names.json", dumps(_names(context))
    yield f"{FOLDER}/compare.json", dumps(_compare(context))
    for op, index in context.atlas.indexes.items():
        yield f"{FOLDER}/cases/{context.names.ops[op]}.json", dumps(_explorer(context, index))
    for op, commands in _commands(context):
        yield f"{FOLDER}/commands/{context.names.ops[op]}.json", dumps(commands)


def renames(op: str) -> list[list[dict[str, str]]]:
    """The alignment steps that apply to a URL's filters. Adding a default would narrow them."""
    return [[step.old, step.new] for step in alignment.steps().get(op, ()) if not step.only_adds]


def _packed(cases: int) -> tuple[int, str]:
    """A set as its first position and the rest in hexadecimal, so that a small set stays small."""
    first = bitsets.lowest(cases) if cases else 0
    return first, f"{cases >> first:x}"


def _explorer(context: Context, index: OpIndex) -> dict[str, object]:
    def values(key: str) -> list[tuple[str, tuple[int, str]]]:
        return [(value or "", _packed(cases)) for value, cases in index.values[key].items()]

    return {
        "size": index.size,
        "keys": [
            {
                "key": key,
                "label": meaning.label,
                "isType": meaning.kind == "type",
                "values": values(key),
            }
            for key, meaning in index.meanings.items()
            if key in index.values
        ],
        "backends": [
            {"name": name}
            | {verdict: _packed(cases) for verdict, cases in index.of(name)._asdict().items()}
            for name in context.backends
        ],
        "renames": renames(index.op),
    }


def _commands(context: Context) -> Iterator[tuple[str, dict[str, object]]]:
    """For each op: every spelling of its cases, and which backends use each."""
    cases = context.atlas.cases
    spellings = cases.spellings.select(
        "op",
        case="position",
        position=pl.int_range(pl.len()).over("op"),
        selector=context.selectors,
    )
    used = cases.verdicts.select("backend").hstack(
        spellings.select("op", "position")[cases.verdicts["spelling"]]
    )
    users: dict[str, dict[str, tuple[int, str]]] = defaultdict(dict)
    for op, backend, *words in bitsets.words(used, "op", "backend").sort("op", "backend").rows():
        users[op][backend] = _packed(bitsets.assemble(*words))
    prefixes = {backend.name: probe_commands.prefix(backend) for backend in context.atlas.backends}
    for op, positions, selectors in (
        spellings.group_by("op", maintain_order=True).agg("case", "selector").rows()
    ):
        yield (
            op,
            {"prefixes": prefixes, "users": users[op], "cases": positions, "selectors": selectors},
        )


def _compare(context: Context) -> dict[str, object]:
    links, indexes = context.links(""), context.atlas.indexes
    return {
        "backends": context.backends,
        "ops": [
            {
                "name": op,
                "url": links.op(op),
                "patterns": verdict_patterns(indexes[op], context.backends),
            }
            for op in context.atlas.cells
        ],
    }


def _names(context: Context) -> dict[str, object]:
    """What the question box recognises. A name without `url` is known, but has no table."""
    atlas, links = context.atlas, context.links("")
    spellings = backends.spellings()
    return {
        "ops": [
            {"name": op, "aliases": ops.aliases(op)}
            | (_probed_op(links, atlas.indexes[op]) if op in atlas.cells else {})
            for op in dict.fromkeys([*atlas.cells, *ops.known()])
        ],
        "backends": [
            {"name": name, "aliases": [alias for alias in spellings if spellings[alias] == name]}
            | (
                {"url": links.backend(name), "anchor": context.names.anchors[name]}
                if name in atlas.totals
                else {}
            )
            for name in dict.fromkeys([*context.backends, *spellings.values()])
        ],
        "types": [
            {"name": name, "aliases": []}
            | ({"url": links.type(name)} if name in atlas.types else {})
            for name in dict.fromkeys([*atlas.types, *types.families()])
        ],
        "umbrellas": ops.umbrellas(),
        "kvCache": links.page("kv-cache"),
        "compare": links.page("compare"),
        "gaps": links.page("gaps"),
    }


def _probed_op(links: Links, index: OpIndex) -> dict[str, object]:
    uses = (use for use in types.weight_uses() if use.op == index.op and use.key in index.values)
    return {
        "url": links.op(index.op),
        "typeKeys": [key for key in index.values if index.meanings[key].kind == "type"],
        "asWeight": next(({"key": use.key, "form": use.form} for use in uses), None),
    }
