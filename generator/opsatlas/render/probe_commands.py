"""Commands that reproduce a case, on the suite that made its table and on later ones.

`-o 'OP(a=1,b=2)'` must match a case's whole text, so it stops matching when the suite prints one
more parameter. `-p` takes a pattern instead, which can leave room for more: `a=1,.*b=2(,|$)`.
Where the catalog knows that a parameter was renamed, the pattern takes either spelling.
"""

import re
import shlex
from collections.abc import Mapping

import polars as pl

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.backends import Backend
from opsatlas.analysis.cases import bitsets, syntax
from opsatlas.analysis.cases.index import Verdicts
from opsatlas.catalog import alignment
from opsatlas.catalog.alignment import ANY_VALUE, Step

_ESCAPES = {character: f"\\{character}" for character in "[]|+"}
_GAP = ",.*"
"""What stands between two items, and leaves room for more."""
# A value runs up to the next gap.
_VALUE = "(?:[^,]|,[^.])*"


def prefix(backend: Backend, mode: str = "support") -> str:
    """The command up to the arguments that pick cases."""
    return f"test-backend-ops {mode} -b {shlex.quote(backend.device_flag)}"


def prefixes(atlas: Atlas) -> dict[str, dict[str, str]]:
    """Every `prefix`, by mode and backend."""
    return {
        mode: {backend.name: prefix(backend, mode) for backend in atlas.backends}
        for mode in ("support", "test")
    }


def with_selectors(cases: pl.LazyFrame) -> pl.LazyFrame:
    """Add the `selector`, the arguments that pick a row's op and params. Rows change their order.

    The tables' grammar admits no quote, so the pattern is safe between quotes.
    """
    op, pattern = pl.col("op"), pl.col("pattern")
    # Where one text is the start of another, the first that is listed wins.
    edits = {f",{item},": _GAP for item in alignment.withdrawn()}
    edits |= {comma: comma for comma in syntax.LIST_COMMAS} | {",": _GAP} | _ESCAPES
    # Commas at both ends let every item be matched the same way.
    padded = pl.format(",{},", "params").str.replace_many(edits, leftmost=True)
    parts = [cases.filter(~op.is_in(list(alignment.steps()))).with_columns(pattern=padded)]
    for name, steps in alignment.steps().items():
        either = padded
        for step in steps:
            either = either.str.replace(*_either_spelling(step))
        parts.append(cases.filter(op == name).with_columns(pattern=either))
    pattern = pattern.str.strip_prefix(_GAP).str.strip_suffix(_GAP)
    return pl.concat(parts).with_columns(
        selector=pl.when(params="")
        .then(pl.format("-o {}", op))
        .otherwise(pl.format("-o {} -p '{}(,|$)'", op, pattern))
    )


def examples(atlas: Atlas, cells: Mapping[tuple[str, str], Verdicts]) -> dict[tuple[str, str], str]:
    """By op and backend, the command for a first failure, or else refusal, or else any case."""
    groups = {column.name: group for group, column in enumerate(atlas.columns)}
    firsts = [
        (op, groups[name], bitsets.lowest(each.failed or each.no | each.conflict or each.yes))
        for (op, name), each in cells.items()
        if each.probed
    ]
    if not firsts:
        return {}
    keys = ["op", "group", "position"]
    wanted = pl.DataFrame(firsts, atlas.verdicts.select(keys).schema, orient="row")
    cases = atlas.verdicts.join(wanted, on=keys)
    cases = cases.with_columns(atlas.results.spellings["params"].gather(cases["spelling"]))
    rows = with_selectors(cases.lazy()).select("op", "group", "failed", "selector")
    starts, names = prefixes(atlas), list(groups)
    return {
        (op, names[group]): f"{starts['test' if failed else 'support'][names[group]]} {selector}"
        for op, group, failed, selector in rows.collect(engine="in-memory").rows()
    }


def _either_spelling(step: Step) -> tuple[str, str]:
    """A regex that finds a step's old items, and a replacement that accepts the new ones too."""

    def spelled(items: dict[str, str]) -> str:
        text = ",".join(f"{key}={value}" for key, value in items.items())
        return text.translate(str.maketrans(_ESCAPES)).replace(ANY_VALUE, "${1}")

    gap = re.escape(_GAP)
    old = gap.join(
        f"{key}={f'({_VALUE})' if value == ANY_VALUE else re.escape(value)}"
        for key, value in step.old.items()
    )
    return f"{gap}{old}{gap}", f"{_GAP}({spelled(step.old)}|{spelled(step.new)}){_GAP}"
