"""Which cache types keep flash attention on each backend."""

from collections.abc import Iterator

from opsatlas.analysis.cases.index import OpIndex
from opsatlas.analysis.cases.tally import Tally
from opsatlas.analysis.kv_cache import ATTENTION, WRITE, WRITE_TYPE, KvCache
from opsatlas.render.addresses import Links
from opsatlas.render.files.script_data import renames
from opsatlas.render.heatmap import Cell, Group, Row, cells, look
from opsatlas.render.page import Context, Page

_MOST_ROWS = 2_000


def pages(context: Context) -> Iterator[Page]:
    links = context.links("kv-cache")
    cache = KvCache(context.atlas.indexes.get(ATTENTION) or OpIndex(ATTENTION, 0, {}))
    summary = [_cache_type(context, links, cache, k) for k, v in cache.type_pairs if k == v]
    fits = len(cache.type_pairs) * len(cache.head_pairs) <= _MOST_ROWS
    variables = {
        "summary": summary,
        "detail": [_type_pair(context, links, cache, k, v) for k, v in cache.type_pairs if fits],
        "types": [*dict.fromkeys(name for pair in cache.type_pairs for name in pair)],
        "renames": renames(ATTENTION),
    }
    description = "Which KV-cache types and head sizes keep flash attention on each ggml backend."
    yield Page("kv-cache", "kv-cache", "KV cache", description, variables, "KV cache")


def _cache_type(context: Context, links: Links, cache: KvCache, name: str) -> Group:
    index, cases = cache.attention, cache.type_pairs[name, name]
    where, subject = {"type_K": name, "type_V": name}, f"Attention with a {name} cache"
    reads = [
        cell._replace(note=" ".join(cache.head_sizes(cases & index.of(backend).probed)))
        for backend, cell in zip(
            context.backends, cells(links, index, where, context.backends, subject), strict=True
        )
    ]
    subject = f"Writing a {name} cache"
    if writing := context.atlas.indexes.get(WRITE):
        writes = cells(links, writing, {WRITE_TYPE: name}, context.backends, subject)
    else:
        writes = [
            Cell(look(Tally()), links.page("guide"), f"{subject} on {b}") for b in context.backends
        ]
    return Group(
        name,
        [Row("Attention", reads, note="and head sizes probed"), Row("Writing", writes, note=WRITE)],
    )


def _type_pair(context: Context, links: Links, cache: KvCache, type_k: str, type_v: str) -> Group:
    rows = []
    for hsk, hsv in cache.heads_to_show(type_k, type_v):
        where = {"type_K": type_k, "type_V": type_v, "hsk": hsk, "hsv": hsv}
        label = f"head {hsk}" if hsk == hsv else f"head {hsk}, V {hsv}"
        subject = f"K {type_k}, V {type_v}, {label}"
        row = cells(links, cache.attention, where, context.backends, subject)
        rows.append(Row(label, row, data={"data-k": type_k, "data-v": type_v, "data-head": hsk}))
    return Group(f"K {type_k}, V {type_v}", rows)
