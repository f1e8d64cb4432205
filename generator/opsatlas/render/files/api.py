"""The data as files: the documented API, and what the pages' scripts load."""

import io
import json
from collections import defaultdict
from typing import Any

import polars as pl

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.rules.conditions import Rule

SCHEMA = 1


def dumps(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


def summary(atlas: Atlas) -> str:
    dated = {
        b.name: {"updated": b.dating.date and b.dating.date.isoformat(), "excerpt": b.excerpt}
        for b in atlas.backends
    }
    cells = {
        op: {
            b: {"status": t.status, "supported": t.yes, "probed": t.probed} for b, t in row.items()
        }
        for op, row in atlas.cells.items()
    }
    return dumps({"schema": SCHEMA, "backends": dated, "ops": cells})


def rules(atlas: Atlas) -> str:
    entries = {
        op: {
            backend: {
                "verdict": found.verdict,
                "text": found.text,
                "rules": [*map(_conditions, found.rules)],
            }
            for backend, found in row.items()
        }
        for op, row in atlas.rules.items()
        if row
    }
    return dumps({"schema": SCHEMA, "ops": entries})


def _conditions(rule: Rule) -> list[dict[str, Any]]:
    """A key's lower and upper bound make one condition."""
    merged: dict[object, dict[str, Any]] = defaultdict(dict)
    for number, condition in enumerate(rule):
        bound = condition.test in {"min", "max"}
        merged[condition.feature.key if bound else number] |= condition.as_json()
    return list(merged.values())


def cases_parquet(atlas: Atlas) -> bytes:
    cases = atlas.cases.joined("op", "params", "case")
    file = io.BytesIO()
    cases.select(
        pl.col("backend", "op", "params", "case", "verdict").cast(pl.String)
    ).write_parquet(file, compression_level=1, statistics=False)
    return file.getvalue()
