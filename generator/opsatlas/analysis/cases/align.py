"""Rewriting each case to the newest spelling that the catalog knows."""

import re

import polars as pl

from opsatlas.catalog import alignment
from opsatlas.catalog.alignment import ANY_VALUE, Step

ITEM = r"[^,\[]+(?:\[[^\]]*\])?"
"""One `key=value` of an aligned case."""

_VALUE = r"(\[[^\]]*\]|[^,]*)"
_GRAPH_SOURCE = r"(\w+)(\[[^\]]*\])(?:nb(\[[^\]]*\]))?"


def is_model_graph() -> pl.Expr:
    params = pl.col("params")
    return params.str.contains(",sources=", literal=True) | params.str.starts_with("sources=")


def align(spellings: pl.DataFrame) -> pl.DataFrame:
    """Add `case` to a frame of `op` and `params`. The rows come back in any order."""
    frame = spellings.with_columns(case="params", graph=is_model_graph())
    steps = alignment.steps()
    drifted = pl.col("op").is_in(list(steps)) | pl.col("graph")
    parts = [frame.filter(~drifted)]
    for (op, graph), part in frame.filter(drifted).group_by("op", "graph"):
        cases = part["case"]
        for step in () if graph else steps[str(op)]:
            cases = _apply(step, cases)
        parts.append(part.with_columns(case=_name_sources(cases) if graph else cases))
    return pl.concat(parts).drop("graph")


def _apply(step: Step, cases: pl.Series) -> pl.Series:
    pattern = ",".join(
        f"{key}={_VALUE if value == ANY_VALUE else re.escape(value)}"
        for key, value in step.old.items()
    )
    replacement = ",".join(
        f"{key}={'${1}' if value == ANY_VALUE else value}" for key, value in step.new.items()
    )
    # Commas at both ends let every item be matched the same way.
    padded = "," + cases + ","
    due = padded.str.contains(f",{pattern},")
    for key in step.introduces:
        due &= ~padded.str.contains(f",{key}=", literal=True)
    if not due.any():
        return cases
    rewritten = padded.filter(due).str.replace(f",{pattern},", f",{replacement},")
    return cases.clone().scatter(due.arg_true(), rewritten.str.strip_chars(","))


def _name_sources(cases: pl.Series) -> pl.Series:
    """Spell `sources=q4_0[..],f32[..]` as `src0_type=q4_0,src0_ne=[..],...`: one value a key."""
    source, number = pl.element(), pl.int_range(pl.len()).cast(pl.String)
    items = (
        "src" + number + f"_{part}=" + source.str.extract(_GRAPH_SOURCE, group)
        for group, part in enumerate(("type", "ne", "nb"), 1)
    )
    named = pl.concat_str(*items, separator=",", ignore_nulls=True)
    sources = cases.str.extract(r"(?:^|,)sources=(.*)$").str.extract_all(_GRAPH_SOURCE)
    head = cases.str.replace(r"(?:^|,)sources=.*$", "")
    return (head + "," + sources.list.eval(named).list.join(",")).str.strip_chars(",")
