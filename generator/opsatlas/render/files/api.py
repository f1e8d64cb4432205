"""The data as files for other programs. `docs/manual/api.md` describes them."""

import io
import json

import polars as pl

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.backends import Backend
from opsatlas.analysis.cases.tally import Tally
from opsatlas.analysis.rules.explain import Explanation

SCHEMA = 1


def dumps(data: object) -> str:
    """JSON without spaces."""
    return json.dumps(data, separators=(",", ":"))


def summary(atlas: Atlas) -> str:
    """Each backend's date, and each cell's status and counts."""
    backends = {backend.key: _backend(backend) for backend in atlas.backends}
    cells = {
        op: {backend.key: _cell(row[backend.name]) for backend in atlas.backends}
        for op, row in atlas.cells.items()
    }
    return dumps({"schema": SCHEMA, "backends": backends, "ops": cells})


def _backend(backend: Backend) -> dict[str, object]:
    date, later = backend.dating.date, backend.dating.later
    entry: dict[str, object] = {"updated": date and date.isoformat(), "excerpt": backend.excerpt}
    if backend.name != backend.backend:
        entry |= {"backend": backend.backend, "column": backend.name}
    return entry if later is None else entry | {"commits_since": len(later)}


def _cell(tally: Tally) -> dict[str, object]:
    entry: dict[str, object] = {
        "status": tally.status,
        "supported": tally.yes,
        "probed": tally.probed,
    }
    was_run = tally.passed or tally.failed
    return entry | {"passed": tally.passed, "failed": tally.failed} if was_run else entry


def rules(atlas: Atlas) -> str:
    """The rule of each partial cell, and of each cell with failures."""
    keys = {backend.name: backend.key for backend in atlas.backends}

    def entries(by_op: dict[str, dict[str, Explanation]]) -> dict[str, object]:
        return {
            op: {keys[name]: found.as_json() for name, found in row.items()}
            for op, row in by_op.items()
            if row
        }

    failures = {"failures": entries(atlas.failure_rules)} if atlas.has_tests else {}
    return dumps({"schema": SCHEMA, "ops": entries(atlas.rules)} | failures)


def cases_parquet(atlas: Atlas) -> bytes:
    """One row for each column and case."""
    results = atlas.results
    keys = pl.Series([column.key for column in atlas.columns], dtype=pl.String)
    cases = (
        atlas.verdicts.lazy()
        .sort("group", "case")
        .select(
            backend=pl.lit(keys).gather(pl.col("group")),
            op="op",
            params=pl.lit(results.spellings["params"]).gather(pl.col("spelling")),
            case=pl.lit(results.cases["text"]).gather(pl.col("case")),
            verdict=pl.col("verdict").cast(pl.String),
        )
    )
    file = io.BytesIO()
    cases.collect(engine="in-memory").write_parquet(file, compression_level=1, statistics=False)
    return file.getvalue()
