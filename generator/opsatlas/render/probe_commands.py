"""Commands that reproduce a case, as its table spells it."""

import shlex

import polars as pl

from opsatlas.analysis.backends import Backend


def prefix(backend: Backend) -> str:
    return f"test-backend-ops support -b {shlex.quote(backend.device_flag)}"


def selector() -> pl.Expr:
    """The arguments that pick a case. The tables' grammar admits no quote, so quoting is safe."""
    op, params = pl.col("op"), pl.col("params")
    # The probe ends a filter at the first closing parenthesis.
    exact = (
        pl.when(params.str.contains(")", literal=True)).then(op).otherwise(op + "(" + params + ")")
    )
    return "-o '" + exact + "'"
