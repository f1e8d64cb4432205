"""One page a backend, and their index."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from opsatlas.analysis.backends import Backend
from opsatlas.catalog import quants, types
from opsatlas.render import phrases
from opsatlas.render.addresses import Links
from opsatlas.render.heatmap import Cell, Group, Row
from opsatlas.render.page import Context, Page
from opsatlas.render.reports.change_summary import Summary


def pages(context: Context) -> Iterator[Page]:
    """The index, and each backend's page."""
    atlas = context.atlas
    description = "ggml backends, by how many ops they accept."
    yield Page("backends", "backends", "Backends", description)
    for backend in atlas.backends:
        yield _page(context, backend)


def _page(context: Context, backend: Backend) -> Page:
    name, totals = backend.name, context.atlas.totals[backend.name]
    folder = f"backends/{context.names.backends[name]}"
    counts = ", ".join(f"{totals[s]} {label.lower()}" for s, label in phrases.STATUS_NAMES.items())
    excerpt = ", from an excerpt of its table" if backend.excerpt else ""
    description = f"ggml ops on {name}{excerpt}: {counts}."
    variables = {"backend": backend, "totals": totals}
    details = partial(_details, context, context.links(folder), backend)
    return Page(folder, "backend", name, description, variables, block_variables=details)


def _details(context: Context, links: Links, backend: Backend) -> dict[str, Any]:
    atlas, name = context.atlas, backend.name
    probed = [op.name for op in atlas.ops if atlas.cells[op.name][name].probed]
    plain_types = [type_name for type_name in atlas.types if types.is_plain(type_name)]
    quantized = [type_name for type_name in atlas.types if type_name not in plain_types]
    # Few ops take quantized types, so those go in a second heatmap, turned to fit the page.
    with_quantized = [op for op in probed if any(t in atlas.indexes[op].by_type for t in quantized)]
    by_plain_type = [
        Row(op, [_cell(context, op, t, name) for t in plain_types], links.op(op, name))
        for op in probed
        if atlas.cells[op][name].yes
    ]
    by_quantized_type = [
        Row(t, [_cell(context, op, t, name) for op in with_quantized], links.type(t))
        for t in quantized
    ]
    return {
        "usual_choice": "{} with an {} cache".format(*quants.defaults()),
        "full": [op for op in probed if atlas.cells[op][name].status == "full"],
        "partial": [(op, atlas.rules[op][name]) for op in probed if name in atlas.rules[op]],
        "gaps": context.gaps[name],
        "plain_types": [(t, links.type(t)) for t in plain_types],
        "by_plain_type": [Group("", [row for row in by_plain_type if any(row.cells)])],
        "quantized_ops": [(op, links.op(op, name)) for op in with_quantized],
        "by_quantized_type": [Group("", by_quantized_type)],
        "failing": [
            (op, atlas.failure_rules[op][name]) for op in probed if name in atlas.failure_rules[op]
        ],
        "passed": sum(atlas.cells[op][name].passed for op in probed),
        "events": [
            (commit, Summary(column))
            for commit, diff in atlas.history.events
            for column in diff.changed
            if column.key == backend.key
        ],
    }


def _cell(context: Context, op: str, type_name: str, backend: str) -> Cell | None:
    return context.cells_by_type.get((op, type_name), {}).get(backend)
