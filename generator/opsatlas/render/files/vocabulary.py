"""The names that the question box recognises, as JSON for its scripts."""

from collections.abc import Iterator

from opsatlas.analysis.cases.index import OpIndex
from opsatlas.catalog import backends, ops, types
from opsatlas.render.addresses import Links
from opsatlas.render.files.api import dumps
from opsatlas.render.files.script_data import FOLDER
from opsatlas.render.page import Context


def files(context: Context) -> Iterator[tuple[str, str]]:
    yield f"{FOLDER}/names.json", dumps(_names(context))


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
