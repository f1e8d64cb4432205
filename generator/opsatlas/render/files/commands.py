"""The commands that the case explorer offers for each case."""

from collections import defaultdict
from concurrent.futures import Future
from functools import partial

import polars as pl

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.cases.indexing import assemble, chunks
from opsatlas.render import probe_commands
from opsatlas.render.files.api import dumps
from opsatlas.render.files.script_data import packed
from opsatlas.render.page import DATA_FOLDER, Context, Makers


def files(context: Context, contents: Future[dict[str, bytes]]) -> Makers:
    """A file for each op, given the result of `by_op`."""

    def content(op: str) -> bytes:
        return contents.result()[op]

    return {
        f"{DATA_FOLDER}/commands/{context.names.ops[op]}.json": partial(content, op)
        for op in context.atlas.indexes
    }


def by_op(atlas: Atlas) -> dict[str, bytes]:
    """For each op: the spellings of its cases, and which of them each backend's table uses."""
    verdicts = atlas.verdicts.lazy()
    used = (
        verdicts.select("spelling", case="position")
        .unique("spelling")
        .join(atlas.results.spellings.lazy().with_row_index("spelling"), on="spelling")
        # Spellings are numbered as the rows came, which must not show in the site.
        .sort("op", "case", "params")
        .with_columns(position=pl.int_range(pl.len(), dtype=pl.UInt32).over("op"))
        .collect(engine="in-memory")
        .lazy()
    )
    uses = verdicts.select("group", "spelling").join(used.drop("params"), on="spelling")
    as_json = (
        probe_commands.with_selectors(used)
        .group_by("op", maintain_order=True)
        .agg(cases="case", selectors="selector")
        .select("op", pl.struct("cases", "selectors").struct.json_encode().cast(pl.Binary))
    )
    words, spellings = pl.collect_all(
        [chunks(uses, "op", "group").sort("op", "group"), as_json], engine="in-memory"
    )
    users: dict[str, dict[str, tuple[int, str]]] = defaultdict(dict)
    for op, group, *parts in words.rows():
        users[op][atlas.columns[group].name] = packed(assemble(*parts))
    prefixes = dumps(probe_commands.prefixes(atlas))
    found = {}
    for op, encoded in spellings.rows():
        head = f'{{"prefixes":{prefixes},"users":{dumps(users[op])},"spellings":'
        found[op] = head.encode() + encoded + b"}"
    return found
