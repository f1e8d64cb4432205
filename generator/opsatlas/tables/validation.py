"""Which rows are valid, and what is wrong with the others."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import polars as pl

from opsatlas.errors import printable
from opsatlas.tables import grammar
from opsatlas.tables.model import PROBE_COMMAND

Row = Mapping[str, Any]


class Outcome(NamedTuple):
    """What happened to a case: `tested` if it was computed, `failed` if the result was wrong."""

    accepted: bool
    tested: bool = False
    failed: bool = False


OUTCOMES = {
    ("support", "yes"): Outcome(accepted=True),
    ("support", "no"): Outcome(accepted=False),
    ("test", ""): Outcome(accepted=True, tested=True),
    ("test", "test failed"): Outcome(accepted=True, tested=True, failed=True),
    ("test", "compare failed"): Outcome(accepted=True, tested=True, failed=True),
    ("test", "not supported"): Outcome(accepted=False),
}
"""By the cells test_mode and error_message."""

_NAME_RULE = "may hold only letters, digits and simple punctuation"
# For each cell but the parameters: its pattern, and what to say when it does not match.
CELL_RULES = {
    "mode": (
        "support|test",
        "test_mode is '{}', and only support and test mode record what a backend accepts. "
        f"Run: {PROBE_COMMAND}",
    ),
    "op": (grammar.OP, "op_name '{}' is not an op: up to 64 letters, digits and underscores."),
    "device": (grammar.DEVICE, f"backend_name '{{}}' {_NAME_RULE}, up to 80 of them."),
    "reg_name": (f"(?:{grammar.DEVICE})?", f"backend_reg_name '{{}}' {_NAME_RULE}, up to 80."),
    "supported": (".{0,32}", "supported is '{}'. It must be 1 or 0."),
}
_COMPILED = {column: re.compile(pattern) for column, (pattern, _) in CELL_RULES.items()}


def valid_params() -> pl.Expr:
    """Whether a row's parameters follow the grammar."""
    params = pl.col("params")
    fits = params.str.len_bytes() <= grammar.PARAMS_LENGTH
    return (fits & params.str.contains(grammar.PARAMS)).fill_null(False)


def valid_row() -> pl.Expr:
    """Whether every cell of a row is valid."""
    cells = (pl.col(name).str.contains(f"^(?:{rule})$") for name, (rule, _) in CELL_RULES.items())
    outcome = pl.concat_str("mode", "verdict", separator="/").is_in([*map("/".join, OUTCOMES)])
    return pl.all_horizontal(valid_params(), outcome, *cells).fill_null(False)


def valid_groups(groups: pl.DataFrame) -> bool:
    """Whether all cells but the parameters are valid, given their distinct combinations."""
    return OUTCOMES.keys() >= set(groups.select("mode", "verdict").rows()) and all(
        value is not None and pattern.fullmatch(value)
        for column, pattern in _COMPILED.items()
        for value in set(groups[column])
    )


def fault(row: Row) -> str:
    """Why a row with the right number of cells is not valid."""
    for column, (_, message) in CELL_RULES.items():
        if not _COMPILED[column].fullmatch(row[column]):
            return message.format(printable(row[column], 80))
    if (row["mode"], row["verdict"]) not in OUTCOMES:
        known = " or ".join(verdict or "empty" for mode, verdict in OUTCOMES if mode == row["mode"])
        shown = printable(row["verdict"], 80)
        return f"error_message is '{shown}', an unknown verdict. It must be {known}."
    return (
        f"op_params '{printable(row['params'], 160)}' is not a list of key=value items of at "
        f"most {grammar.PARAMS_LENGTH:,} characters. Restore the row, or run the probe again."
    )
