"""Commands that reproduce a case, on the suite that made its table and on later ones.

`-o 'OP(a=1,b=2)'` must match a case's whole text, so it stops matching when the suite prints one
more parameter. `-p` takes a pattern instead, which can leave room for more: `a=1,.*b=2(,|$)`.
Where the catalog knows that a parameter was renamed, the pattern takes either spelling.
"""

import re
import shlex

import polars as pl

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.backends import Backend
from opsatlas.analysis.cases import syntax
from opsatlas.catalog import alignment
from opsatlas.catalog.alignment import ANY_VALUE, Step

_ESCAPES = {character: f"\\{character}" for character in "[]|+"}
# While a pattern is built, a space stands for a comma that nothing can be inserted after.
_COMMAS = {",": ",.*", " ": ","}


def prefix(backend: Backend, mode: str = "support") -> str:
    """The command up to the arguments that pick cases."""
    return f"test-backend-ops {mode} -b {shlex.quote(backend.device_flag)}"


def selectors(spellings: pl.DataFrame) -> pl.Series:
    """The arguments that pick each case, given its op and params.

    The tables' grammar admits no quote, so the pattern is safe between quotes.
    """
    items = syntax.items(pl.col("params").str.replace_many(_ESCAPES)).list.join(",")
    padded = spellings.select("," + items + ",").to_series()
    for op, steps in alignment.steps().items():
        rows = (spellings["op"] == op).arg_true()
        texts = padded.gather(rows)
        for step in steps:
            texts = texts.str.replace(*_either_spelling(step))
        padded.scatter(rows, texts)
    pattern = padded.str.replace_many(dict.fromkeys(alignment.withdrawn(), ""))
    pattern = pattern.str.replace_all(",,+", ",").str.strip_chars(",").str.replace_many(_COMMAS)
    picked = (
        pl.when(pl.col("params") == "").then(pl.lit("")).otherwise(" -p '" + pattern + "(,|$)'")
    )
    return spellings.select("-o " + pl.col("op") + picked).to_series()


def examples(
    atlas: Atlas, cases: pl.DataFrame, mode: str = "support"
) -> dict[tuple[str, str], str]:
    """By op and backend, the command for the first case among these rows of `Atlas.verdicts`."""
    firsts = cases.filter(pl.col("case") == pl.col("case").min().over("op", "group"))
    picked = selectors(atlas.results.spellings[firsts["spelling"]])
    prefixes = {backend.name: prefix(backend, mode) for backend in atlas.backends}
    names = [atlas.columns[group].name for group in firsts["group"]]
    return {
        (op, name): f"{prefixes[name]} {selector}"
        for op, name, selector in zip(firsts["op"], names, picked, strict=True)
    }


def _either_spelling(step: Step) -> tuple[str, str]:
    """A regex that finds a step's old items, and a replacement that accepts the new ones too."""

    def spelled(items: dict[str, str]) -> str:
        text = " ".join(f"{key}={value}" for key, value in items.items())
        return text.translate(str.maketrans(_ESCAPES)).replace(ANY_VALUE, "${1}")

    old = ",".join(
        f"{key}={'([^,]*)' if value == ANY_VALUE else re.escape(value)}"
        for key, value in step.old.items()
    )
    return f",{old},", f",({spelled(step.old)}|{spelled(step.new)}),"
