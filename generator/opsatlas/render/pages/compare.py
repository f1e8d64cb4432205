"""Two backends side by side."""

from collections.abc import Iterator

from opsatlas.analysis.cases.index import OpIndex
from opsatlas.analysis.head_to_head import ops_ahead, verdict_patterns
from opsatlas.analysis.rules.explain import Explanation, cases_of
from opsatlas.render.files.api import dumps
from opsatlas.render.page import DATA_FOLDER, Context, Page


def pages(context: Context) -> Iterator[Page]:
    """The page. Its script counts from each op's patterns of verdicts."""
    atlas, links, backends = context.atlas, context.links(""), context.backends
    ops = [
        {
            "name": op,
            "url": links.op(op),
            "patterns": verdict_patterns(atlas.indexes[op], backends),
            "rules": {
                name: _rule(atlas.indexes[op], rule, backends) for name, rule in rules.items()
            },
        }
        for op, rules in atlas.rules.items()
    ]
    data = {"backends": [{"name": b.name, "key": b.key} for b in atlas.backends], "ops": ops}
    # Start with the two most capable backends, leaving out the one that takes nearly everything.
    whole = [b.key for b in atlas.backends if not (b.excerpt or b.accelerator)]
    ranked = sorted(whole, key=lambda key: key == "CPU") + [b.key for b in atlas.backends]
    pair = dict(zip("ab", [*dict.fromkeys(ranked), *ranked], strict=False))
    description = "The ops and cases that one ggml backend takes and another refuses."
    variables = {"ahead": ops_ahead(atlas), "pair": pair}
    files = {f"{DATA_FOLDER}/compare.json": lambda: dumps(data)}
    yield Page("compare", "compare", "Compare two backends", description, variables, files)


def _rule(index: OpIndex, explanation: Explanation, backends: list[str]) -> dict[str, object]:
    """A backend's rule, each clause with the other backends against which it matters."""
    clauses = []
    for rule, clause in zip(explanation.rules, explanation.clauses, strict=True):
        # A list of what is accepted only makes sense whole.
        cases = cases_of(rule) if explanation.verdict == "no" else index.everything
        takers = [number for number, name in enumerate(backends) if index.of(name).yes & cases]
        clauses.append((clause, takers))
    return {"lead": explanation.lead, "clauses": clauses}
