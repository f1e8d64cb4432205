"""Everything that the pages and commands say, each part computed when first asked for."""

from collections import Counter, defaultdict
from collections.abc import Collection as Names
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import polars as pl

from opsatlas import limits
from opsatlas.analysis.age import Age
from opsatlas.analysis.backends import Backend, describe_backends
from opsatlas.analysis.cases.columns import Column, find_columns
from opsatlas.analysis.cases.index import OpIndex
from opsatlas.analysis.cases.indexing import index_results
from opsatlas.analysis.cases.results import Results, collect_results
from opsatlas.analysis.cases.tally import Status, Tally
from opsatlas.analysis.changes.history import History
from opsatlas.analysis.rules.book import RuleBook
from opsatlas.analysis.rules.explain import Explanation, explain_failures
from opsatlas.catalog import ops, types
from opsatlas.tables.collection import Collection
from opsatlas.tables.runs import Run


class Analysed(NamedTuple):
    """The costly parts of an atlas, which a later one of nearly the same tables can build on."""

    results: Results
    indexes: dict[str, OpIndex]
    rule_book: RuleBook


@dataclass
class Atlas:
    """A source's tables, analysed. Wherever a backend is a key, it is a column's name."""

    collection: Collection
    ages: dict[Run, Age] = field(default_factory=dict)
    history: History = field(default_factory=History)
    repo_url: str | None = None
    only_ops: Names[str] | None = None
    """The ops to analyse, for a command that needs no others."""
    earlier: Analysed | None = None
    """The last build's analysis, under `serve`."""

    @cached_property
    def ops(self) -> list[ops.Op]:
        """The ops to analyse that any run probed, in the catalog's order."""
        probed = self.collection.ops
        wanted = probed if self.only_ops is None else probed.intersection(self.only_ops)
        return [ops.get(name) for name in ops.in_order(wanted)]

    @cached_property
    def results(self) -> Results:
        """Every row, with its case aligned."""
        runs = self.collection.runs
        # Whether two runs share a column depends on all their ops.
        has_siblings = len({run.backend for run in runs}) < len(runs)
        only_ops = None if has_siblings else self.only_ops
        return collect_results(runs, only_ops, earlier=self.earlier and self.earlier.results)

    @cached_property
    def columns(self) -> list[Column]:
        """The columns by name. Their places here are the groups of `verdicts`."""
        return find_columns(self.collection.runs, lambda: self.results)

    @cached_property
    def backends(self) -> list[Backend]:
        """The columns as pages show them: most capable first, then accelerators, then excerpts."""

        def rank(backend: Backend) -> tuple[bool, bool, int]:
            supported = {group.op for run in backend.runs for group in run.groups if group.accepted}
            return backend.excerpt, backend.accelerator, -len(supported)

        return sorted(describe_backends(self.columns, self.ages), key=rank)

    @cached_property
    def verdicts(self) -> pl.DataFrame:
        """One verdict for each column and case, as `Results.merge` gives them."""
        return self.results.merge([column.runs for column in self.columns])

    @cached_property
    def indexes(self) -> dict[str, OpIndex]:
        """By op."""
        names, earlier = [column.name for column in self.columns], self.earlier
        same = earlier.indexes if earlier and earlier.results.cases is self.results.cases else None
        return index_results(self.results, self.verdicts, names, same)

    @cached_property
    def cells(self) -> dict[str, dict[str, Tally]]:
        """By op and backend."""
        return {
            op.name: {b.name: self.indexes[op.name].of(b.name).tally() for b in self.backends}
            for op in self.ops
        }

    @cached_property
    def totals(self) -> dict[str, Counter[Status]]:
        """By backend, how many ops have each status."""
        return {
            backend.name: Counter(row[backend.name].status for row in self.cells.values())
            for backend in self.backends
        }

    @cached_property
    def types(self) -> dict[str, list[str]]:
        """Each element type, with the ops that were probed with it."""
        found = defaultdict(list)
        for op in self.ops:
            for name in self.indexes[op.name].by_type:
                found[name].append(op.name)
        limits.enforce(self.collection.label, len(found), limits.TYPES, "element types")
        return {name: found[name] for name in types.in_order(set(found))}

    @cached_property
    def rule_book(self) -> RuleBook:
        """The search for `rules`, which runs in the background from when this is first used."""
        return RuleBook(self.indexes.values(), self.earlier and self.earlier.rule_book)

    @property
    def analysed(self) -> Analysed:
        """What to give a later atlas as `earlier`."""
        return Analysed(self.results, self.indexes, self.rule_book)

    @cached_property
    def rules(self) -> dict[str, dict[str, Explanation]]:
        """By op and backend, why each partial cell is partial."""
        return {
            op: {name: rule for name in row if (rule := self.rule_book.of(self.indexes[op], name))}
            for op, row in self.cells.items()
        }

    @cached_property
    def failure_rules(self) -> dict[str, dict[str, Explanation]]:
        """By op and backend, which cases fail in each cell where any does."""
        return {
            op: {
                backend: explain_failures(self.indexes[op], self.indexes[op].of(backend))
                for backend, tally in row.items()
                if tally.failed
            }
            for op, row in self.cells.items()
        }

    @cached_property
    def has_tests(self) -> bool:
        """Whether any run computed its cases."""
        return any(group.tested for group in self.collection.groups)
