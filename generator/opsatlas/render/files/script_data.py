"""The JSON that the pages' scripts load. Its shape is private to them."""

from collections import defaultdict
from collections.abc import Iterator

import polars as pl

from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.cases.index import OpIndex
from opsatlas.analysis.head_to_head import verdict_patterns
from opsatlas.catalog import alignment
from opsatlas.render import probe_commands
from opsatlas.render.files.api import dumps
from opsatlas.render.page import Context

FOLDER = "assets/opsatlas/data"


def files(context: Context) -> Iterator[tuple[str, str]]:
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
    for op, backend, *words in bitsets.chunks(used, "op", "backend").sort("op", "backend").rows():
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
