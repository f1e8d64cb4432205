"""Which cache types keep flash attention on each backend."""

from collections.abc import Iterator

from opsatlas.analysis.cases.tally import Tally
from opsatlas.analysis.kv_cache import WRITE, WRITE_TYPE, KvCache
from opsatlas.catalog.models import FLASH_ATTENTION
from opsatlas.render.addresses import Links
from opsatlas.render.files.script_data import renames
from opsatlas.render.heatmap import Cell, Group, Look, Row, cells, look
from opsatlas.render.page import Context, Page

_MOST_ROWS = 2_000
_LIKELY = {
    "yes": Look("oa-likely", "likely", "not probed, but likely accepted"),
    "no": Look("oa-unlikely", "unlikely", "not probed, and likely refused"),
}


def pages(context: Context) -> Iterator[Page]:
    """The page."""
    links, cache = context.links("kv-cache"), KvCache(context.atlas.indexes, context.backends)
    fits = len(cache.type_pairs) * len(cache.head_pairs) <= _MOST_ROWS
    variables = {
        "summary": [_cache_type(context, links, cache, k) for k, v in cache.type_pairs if k == v],
        "detail": [_type_pair(links, cache, k, v) for k, v in cache.type_pairs if fits],
        "types": [*dict.fromkeys(name for pair in cache.type_pairs for name in pair)],
        "renames": renames(context.atlas, FLASH_ATTENTION),
    }
    description = "Which KV-cache types and head sizes keep flash attention on each ggml backend."
    yield Page("kv-cache", "kv-cache", "KV cache", description, variables)


def _cache_type(context: Context, links: Links, cache: KvCache, name: str) -> Group:
    index, cases, backends = cache.attention, cache.type_pairs[name, name], cache.backends
    where, subject = {"type_K": name, "type_V": name}, f"Attention with a {name} cache"
    reads = []
    for backend, cell in zip(backends, cells(links, index, where, backends, subject), strict=True):
        verdicts = index.of(backend).within(cases)
        if verdicts.yes and cache.writes(name)[backend] == "no":
            cell = _unwritable(cell, name)
        reads.append(cell._replace(note=" ".join(cache.head_sizes(verdicts.probed))))
    subject = f"Writing a {name} cache"
    if writing := context.atlas.indexes.get(WRITE):
        writes = cells(links, writing, {WRITE_TYPE: name}, backends, subject)
    else:
        writes = [Cell(look(Tally()), links.page("guide"), f"{subject} on {b}") for b in backends]
    rows = [
        Row("Attention", reads, note="and head sizes probed"),
        Row("Writing", writes, note=WRITE),
    ]
    return Group(name, rows)


def _type_pair(links: Links, cache: KvCache, type_k: str, type_v: str) -> Group:
    index, backends = cache.attention, cache.backends
    writes = {name: cache.writes(name) for name in (type_k, type_v)}
    rows = []
    for hsk, hsv in cache.heads_to_show(type_k, type_v):
        where = {"type_K": type_k, "type_V": type_v, "hsk": hsk, "hsv": hsv}
        label = f"head {hsk}" if hsk == hsv else f"head {hsk}, V {hsv}"
        row = cells(links, index, where, backends, f"K {type_k}, V {type_v}, {label}")
        cases, inferred = index.where(where), cache.attends(type_k, type_v, hsk, hsv)
        similar = links.view(index.op, {"type_K": type_k, "type_V": type_v})
        for position, backend in enumerate(backends):
            tally, cell = index.of(backend).tally(cases), row[position]
            unwritable = [name for name in writes if writes[name][backend] == "no"]
            is_written = all(each[backend] == "yes" for each in writes.values())
            likely = None if tally.probed else inferred[backend]
            if unwritable and (tally.yes or likely == "yes"):
                row[position] = _unwritable(cell, unwritable[0])
            elif likely == "no" or (likely == "yes" and is_written):
                row[position] = Cell(
                    _LIKELY[likely], similar + links.names.on(backend), cell.subject
                )
        rows.append(Row(label, row, data={"data-k": type_k, "data-v": type_v, "data-head": hsk}))
    return Group(f"K {type_k}, V {type_v}", rows)


def _unwritable(cell: Cell, type_name: str) -> Cell:
    """Attention over a cache is of no use to a backend that cannot fill that cache."""
    meaning = f"unusable, since it cannot write {type_name}; attention: {cell.look.meaning}"
    return cell._replace(look=Look("oa-none", "no write", meaning))
