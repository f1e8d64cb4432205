"""The JSON that the case explorer loads."""

from collections import defaultdict
from collections.abc import Iterator

import polars as pl

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.cases.index import OpIndex
from opsatlas.analysis.cases.indexing import assemble, chunks
from opsatlas.catalog import alignment
from opsatlas.catalog.alignment import ANY_VALUE
from opsatlas.render import probe_commands
from opsatlas.render.files.api import dumps
from opsatlas.render.page import DATA_FOLDER, Context

Packed = tuple[int, str]


def case_files(context: Context) -> Iterator[tuple[str, str]]:
    """For each op, a file of its cases."""
    for op, index in context.atlas.indexes.items():
        yield f"{DATA_FOLDER}/cases/{context.names.ops[op]}.json", dumps(_cases(context, index))


def command_files(context: Context) -> Iterator[tuple[str, str]]:
    """For each op, a file of the commands that reproduce its cases."""
    for op, commands in _commands(context.atlas):
        yield f"{DATA_FOLDER}/commands/{context.names.ops[op]}.json", dumps(commands)


def renames(atlas: Atlas, op: str) -> list[list[dict[str, str]]]:
    """The steps from an older spelling of a link's filters to the pages' own, as [old, new]."""
    learned = atlas.results.alignment.get(op)
    steps = [[step.old, step.new] for step in alignment.steps().get(op, ())]
    if not learned:
        return steps
    for old, new in learned.renames.items():
        twins = [key for key, default in learned.defaults.items() if default.copy_of == new]
        steps.append([{old: ANY_VALUE}, dict.fromkeys([new, *twins], ANY_VALUE)])
    return steps


def _packed(cases: int) -> Packed:
    """A set as its first position and the rest in hexadecimal, so that a small set stays small."""
    first = bitsets.lowest(cases) if cases else 0
    return first, f"{cases >> first:x}"


def _cases(context: Context, index: OpIndex) -> dict[str, object]:
    atlas = context.atlas
    learned = atlas.results.alignment.get(index.op)
    defaults = {key: each.value for key, each in learned.defaults.items()} if learned else {}
    return {
        "size": index.size,
        "keys": [
            {
                "key": key,
                "label": index.meanings[key].label,
                "isType": index.meanings[key].kind == "type",
                "names": index.meanings[key].value_names,
                "values": [(value or "", _packed(cases)) for value, cases in values.items()],
            }
            for key, values in index.values.items()
        ],
        "backends": [
            {"name": b.name, "key": b.key, "anchor": context.names.anchors[b.name]}
            | {verdict: _packed(cases) for verdict, cases in index.of(b.name)._asdict().items()}
            for b in atlas.backends
        ],
        "renames": renames(atlas, index.op),
        "usual": defaults | alignment.usual(index.op),
    }


def _commands(atlas: Atlas) -> Iterator[tuple[str, dict[str, object]]]:
    """For each op: the spellings of its cases, and which of them each backend's table uses."""
    verdicts = atlas.verdicts
    used = verdicts.select("op", "spelling", case="position").unique("spelling")
    # Spellings are numbered as the rows came, which must not show in the site.
    used = used.sort("op", "case", atlas.results.spellings["params"].gather(used["spelling"]))
    used = used.with_columns(
        position=pl.int_range(pl.len(), dtype=pl.UInt32).over("op"),
        selector=probe_commands.selectors(atlas.results.spellings[used["spelling"]]),
    )
    uses = verdicts.select("group", "spelling").join(used.drop("case", "selector"), on="spelling")
    users: dict[str, dict[str, Packed]] = defaultdict(dict)
    for op, group, *words in chunks(uses, "op", "group").sort("op", "group").rows():
        users[op][atlas.columns[group].name] = _packed(assemble(*words))
    prefixes = {
        mode: {backend.name: probe_commands.prefix(backend, mode) for backend in atlas.backends}
        for mode in ("support", "test")
    }
    for op, cases, selectors in (
        used.group_by("op", maintain_order=True).agg("case", "selector").rows()
    ):
        yield op, {"prefixes": prefixes, "users": users[op], "cases": cases, "selectors": selectors}
