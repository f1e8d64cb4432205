"""The JSON that the case explorer loads."""

from functools import partial

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.cases.index import OpIndex
from opsatlas.catalog import alignment
from opsatlas.catalog.alignment import ANY_VALUE
from opsatlas.render.files.api import dumps
from opsatlas.render.page import DATA_FOLDER, Context, Makers


def files(context: Context) -> Makers:
    """For each op, a file of its cases."""
    return {
        f"{DATA_FOLDER}/cases/{context.names.ops[op]}.json": partial(_cases, context, index)
        for op, index in context.atlas.indexes.items()
    }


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


def packed(cases: int) -> tuple[int, str]:
    """A set as its first position and the rest in hexadecimal, so that a small set stays small."""
    first = bitsets.lowest(cases) if cases else 0
    return first, f"{cases >> first:x}"


def _cases(context: Context, index: OpIndex) -> str:
    atlas = context.atlas
    learned = atlas.results.alignment.get(index.op)
    defaults = {key: each.value for key, each in learned.defaults.items()} if learned else {}
    data = {
        "size": index.size,
        "keys": [
            {
                "key": key,
                "label": index.meanings[key].label,
                "isType": index.meanings[key].kind == "type",
                "names": index.meanings[key].value_names,
                "values": [(value or "", packed(cases)) for value, cases in values.items()],
            }
            for key, values in index.values.items()
        ],
        "backends": [
            {"name": b.name, "key": b.key, "anchor": context.names.anchors[b.name]}
            | {verdict: packed(cases) for verdict, cases in index.of(b.name)._asdict().items()}
            for b in atlas.backends
        ],
        "renames": renames(atlas, index.op),
        "usual": defaults | alignment.usual(index.op),
    }
    return dumps(data)
