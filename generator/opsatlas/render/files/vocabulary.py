"""The names that the question box, the search and the filters recognise, as JSON."""

from collections.abc import Iterator

from opsatlas import catalog
from opsatlas.analysis.cases.index import OpIndex
from opsatlas.catalog import backends, ops, quants, types
from opsatlas.render.addresses import Links
from opsatlas.render.files.api import dumps
from opsatlas.render.page import DATA_FOLDER, Context, Makers

Entry = dict[str, object]


def files(context: Context) -> Makers:
    """The one file."""
    return {f"{DATA_FOLDER}/names.json": lambda: dumps(names(context))}


def names(context: Context) -> dict[str, object]:
    """Every name. One without a `url` is known, but has no table here."""
    atlas, links, words = context.atlas, context.links(""), catalog.load("questions")
    pull_requests = (event.commit.pull_request for event in atlas.history.events)
    return {
        "ops": [
            {"name": op, "aliases": ops.aliases(op), "isPlain": op in ops.plain_words()}
            | (_probed_op(links, atlas.indexes[op]) if op in atlas.cells else {})
            for op in dict.fromkeys([*atlas.cells, *ops.known()])
        ]
        + [
            {"name": op, "aliases": [], "isPlain": "_" not in op}
            for op in words["untabled_ops"]
            if op not in atlas.cells
        ]
        + [
            {"name": name, "aliases": [], "isPlain": False, "members": members}
            for name, members in ops.umbrellas().items()
        ],
        "backends": list(_backends(context, links)),
        "types": [
            {
                "name": name,
                "aliases": types.aliases(name),
                "isIndex": types.family(name) == "Integers",
            }
            | ({"url": links.type(name)} if name in atlas.types else {})
            for name in dict.fromkeys([*atlas.types, *types.families()])
        ],
        "models": [
            {"name": model.facts.title, "id": model.facts.id, "url": links.model(model.facts.id)}
            for model in context.outlook.models
        ],
        "quants": [{"name": quant.name, "types": quant.types} for quant in quants.known().values()],
        "caches": quants.caches(),
        "usualChoice": dict(zip(("quant", "cache"), quants.defaults(), strict=True)),
        "hardware": words["hardware"],
        "affixes": words["affixes"].split(),
        "filler": words["filler"].split(),
        "pullRequests": list(filter(None, pull_requests)),
        "pages": {
            folder: links.page(folder)
            for folder in ("kv-cache", "compare", "gaps", "changes", "types", "models")
        },
    }


def _backends(context: Context, links: Links) -> Iterator[Entry]:
    """Each backend with its columns, of which it has several if its devices disagree."""
    spellings = backends.spellings()
    for name in dict.fromkeys([*(b.backend for b in context.atlas.backends), *spellings.values()]):
        yield {
            "name": name,
            "aliases": [alias for alias in spellings if spellings[alias] == name],
            # ROCm is built from CUDA's code, so its logs have CUDA in their function names.
            "builtFrom": [backends.name_of(folder) for folder in backends.source_folder(name)[1:]],
            "columns": [
                {
                    "name": column.name,
                    "key": column.key,
                    "url": links.backend(column.name),
                    "anchor": context.names.anchors[column.name],
                    "position": position,
                }
                for position, column in enumerate(context.atlas.backends)
                if column.backend == name
            ],
        }


def _probed_op(links: Links, index: OpIndex) -> Entry:
    uses = (use for use in types.weight_uses() if use.op == index.op and use.key in index.values)
    type_keys = [key for key in index.values if index.meanings[key].kind == "type"]

    def is_rare(key: str) -> bool:
        return 2 * index.values[key].get(None, 0).bit_count() > index.size

    return {
        "url": links.op(index.op),
        "slug": links.names.ops[index.op],
        "keys": list(index.values),
        "typeKeys": [key for key in type_keys if not is_rare(key)],
        "rareTypeKeys": [key for key in type_keys if is_rare(key)],
        "asWeight": next(({"key": use.key, "form": use.form} for use in uses), None),
    }
