"""Which rows are valid, and what is wrong with the others."""

import re
from collections.abc import Mapping
from typing import Any

import polars as pl

from opsatlas.errors import printable
from opsatlas.tables import grammar
from opsatlas.tables.model import PROBE_COMMAND

Row = Mapping[str, Any]

_NAME_RULE = "may hold only letters, digits and simple punctuation"
# For each cell but the parameters: its pattern, and what to say when it does not match.
CELL_RULES = {
    "mode": (
        "support",
        "test_mode is '{}', and only support mode records what a backend accepts. "
        f"Run: {PROBE_COMMAND}",
    ),
    "verdict": ("yes|no", "error_message is '{}', an unknown verdict. It must be yes or no."),
    "op": (grammar.OP, "op_name '{}' is not an op: up to 64 letters, digits and underscores."),
    "device": (grammar.DEVICE, f"backend_name '{{}}' {_NAME_RULE}, up to 80 of them."),
    "reg_name": (f"(?:{grammar.DEVICE})?", f"backend_reg_name '{{}}' {_NAME_RULE}, up to 80."),
    "supported": (".{0,32}", "supported is '{}'. It must be 1 or 0."),
}
_COMPILED = {column: re.compile(pattern) for column, (pattern, _) in CELL_RULES.items()}


def valid_params() -> pl.Expr:
    params = pl.col("params")
    fits = params.str.len_bytes() <= grammar.PARAMS_LENGTH
    return (fits & params.str.contains(grammar.PARAMS)).fill_null(False)


def valid_row() -> pl.Expr:
    cells = (pl.col(name).str.contains(f"^(?:{rule})$") for name, (rule, _) in CELL_RULES.items())
    return pl.all_horizontal(valid_params(), *cells).fill_null(False)


def valid_cells(column: str, values: pl.Series) -> bool:
    return all(value is not None and _COMPILED[column].fullmatch(value) for value in set(values))


def fault(row: Row) -> str:
    """Why a row with the right number of cells is not valid."""
    for column, (_, message) in CELL_RULES.items():
        if not _COMPILED[column].fullmatch(row[column]):
            return message.format(printable(row[column], 80))
    return (
        f"op_params '{printable(row['params'], 160)}' is not a list of key=value items of at "
        f"most {grammar.PARAMS_LENGTH:,} characters. Restore the row, or run the probe again."
    )
