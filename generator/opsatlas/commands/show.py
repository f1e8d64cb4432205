"""`opsatlas show`: counts and rules for some cells, without building a site."""

import sys
from collections import defaultdict

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.selection import ANY_TYPE, SelectedCell, in_own_keys, select
from opsatlas.errors import InputError, printable
from opsatlas.loading import names
from opsatlas.loading.atlas import load_atlas
from opsatlas.loading.warnings import log_warnings
from opsatlas.render.reports import cells as report
from opsatlas.render.reports import listing
from opsatlas.sources import open_source


def run(
    source: str,
    op: list[str],
    backend: list[str],
    where: list[tuple[str, str]],
    status: str | None,
    format: str,
) -> int:
    opened = open_source(source)
    atlas = load_atlas(opened)
    atlas.only_ops = names.find_ops(op, atlas.collection.ops) if op else None
    log_warnings(atlas, opened)
    values = defaultdict(list)
    for key, value in where:
        values[key].append(printable(value).replace("`", ""))
    selected = list(select(atlas, names.find_columns(backend, atlas.backends), values))
    if values and not selected:
        raise _unknown_key(atlas, list(values))
    if values and not op:
        selected = _of_ops_with_such_cases(selected)
    cells = [cell for cell in selected if _has_status(cell, status)]
    if format == "json":
        sys.stdout.write(report.as_json(atlas, cells))
    else:
        write = listing.as_markdown if format == "markdown" else listing.as_text
        notes = [] if cells else [_why_none(atlas, status, selected)]
        sys.stdout.write(write(report.sections(atlas, cells), notes))
    return 0


def _has_status(cell: SelectedCell, status: str | None) -> bool:
    return bool(cell.tally.failed) if status == "failing" else status in {None, cell.tally.status}


def _of_ops_with_such_cases(cells: list[SelectedCell]) -> list[SelectedCell]:
    """Nobody asked about these ops by name, so leave out those that have nothing to show."""
    ops = {cell.index.op for cell in cells if cell.tally.probed}
    return [cell for cell in cells if cell.index.op in ops]


def _why_none(atlas: Atlas, status: str | None, selected: list[SelectedCell]) -> str:
    if not selected:
        return "No probed case matches."
    if status != "failing":
        return "No cell has that status."
    if not any(cell.tally.passed for cell in selected):
        return "None of these cases was run, so none is known to fail or to be correct."
    return "No case that was run fails."


def _unknown_key(atlas: Atlas, keys: list[str]) -> InputError:
    indexes = [atlas.indexes[op.name] for op in atlas.ops]
    for key in keys:
        if all(in_own_keys(atlas, index, {key: []}) is None for index in indexes):
            known = dict.fromkeys([*(each for index in indexes for each in index.values), ANY_TYPE])
            return names.unknown("parameter", key, known)
    return InputError(f"No op has all of these parameters: {printable(', '.join(keys))}.")
