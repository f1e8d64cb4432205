"""What `opsatlas show` prints."""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.later_work import LaterWork
from opsatlas.analysis.rules.explain import Explanation
from opsatlas.analysis.selection import SelectedCell
from opsatlas.render import phrases, probe_commands
from opsatlas.render.reports.listing import Entry, Section, later_commits


def as_json(atlas: Atlas, cells: list[SelectedCell]) -> str:
    """The cells for programs. `docs/manual/api.md` describes them."""
    commands = _failure_commands(atlas, cells)

    def entry(cell: SelectedCell) -> dict[str, Any]:
        found = {
            "op": cell.index.op,
            "backend": cell.backend.backend,
            "column": cell.backend.name,
            "status": cell.tally.status,
            "supported": cell.tally.yes,
            "probed": cell.tally.probed,
            "rule": cell.rule and cell.rule.as_json(),
            "failed": cell.tally.failed,
            "failure_rule": cell.failure_rule and cell.failure_rule.as_json(),
        }
        optional = {
            "passed": cell.tally.passed,
            "likely": cell.likely,
            "command": commands.get((cell.index.op, cell.backend.name)),
        }
        return found | {key: value for key, value in optional.items() if value}

    return json.dumps({"schema": 1, "cells": [*map(entry, cells)]}, indent=1) + "\n"


def sections(atlas: Atlas, cells: list[SelectedCell]) -> Iterator[Section]:
    """A section an op, with an entry a backend."""
    commands, later = _failure_commands(atlas, cells), LaterWork(atlas)

    def entry(cell: SelectedCell) -> Entry:
        op, backend, tally = cell.index.op, cell.backend, cell.tally
        details = [*_lines(cell.rule), *_lines(cell.failure_rule)]
        if tally.failed:
            details.append(f"Reproduce: `{commands[op, backend.name]}`")
        if tally.status != "full" and (commits := later.about_cell(op, backend)):
            details.append(later_commits(commits))
        dating = backend.age.of(op)
        aside = [phrases.age(dating)] if dating.date else []
        aside += ["excerpt"] if backend.excerpt else []
        return Entry(backend.name, _standing(cell), ", ".join(aside), details)

    for op, grouped in groupby(cells, lambda cell: cell.index.op):
        members = list(grouped)
        where = ", ".join(f"{k}={' or '.join(values)}" for k, values in members[0].where.items())
        yield f"{op} where {where}" if where else op, map(entry, members)


def _standing(cell: SelectedCell) -> str:
    tally = cell.tally
    if cell.likely:
        return f"not probed; likely {'accepted' if cell.likely == 'yes' else 'refused'} (inferred)"
    if not tally.probed:
        return "not probed"
    passed = f", {tally.passed:,} passed" if tally.passed else ""
    return f"{tally.status}, {phrases.share(tally)}{passed}"


def _lines(rule: Explanation | None) -> list[str]:
    if not rule:
        return []
    if len(rule.clauses) < 2:
        return [rule.text]
    first, *others = rule.clauses
    return [
        f"{rule.lead} {first}",
        *(f"or {each}" for each in others),
        *filter(None, [rule.caveat]),
    ]


def _failure_commands(atlas: Atlas, cells: list[SelectedCell]) -> dict[tuple[str, str], str]:
    failing = {(c.index.op, c.backend.name): c.verdicts for c in cells if c.verdicts.failed}
    return probe_commands.examples(atlas, failing)
