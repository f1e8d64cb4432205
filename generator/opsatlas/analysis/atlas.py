"""Everything that the pages say, each part computed when first asked for."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from opsatlas import limits
from opsatlas.analysis.backends import Backend
from opsatlas.analysis.cases.index import CaseError, OpIndex, index_ops
from opsatlas.analysis.cases.results import Cases, distinct_cases
from opsatlas.analysis.cases.tally import Status, Tally
from opsatlas.analysis.changes.history import History
from opsatlas.analysis.rules.explain import Explanation, explain_cells
from opsatlas.catalog import ops, types
from opsatlas.errors import InputError, place
from opsatlas.tables.collection import Collection
from opsatlas.tables.model import Table


@dataclass
class Atlas:
    collection: Collection
    backends: list[Backend] = field(default_factory=list)
    history: History = field(default_factory=History)
    repo_url: str | None = None

    @cached_property
    def ops(self) -> list[ops.Op]:
        return [ops.get(name) for name in ops.in_order(self.collection.ops)]

    @cached_property
    def cases(self) -> Cases:
        return distinct_cases(self.collection.tables)

    @cached_property
    def _verdicts(self) -> pl.DataFrame:
        return self.cases.joined("op", "position")

    @cached_property
    def cells(self) -> dict[str, dict[str, Tally]]:
        """By op and backend, counting cases as that backend's table spells them."""
        cells = {op.name: dict.fromkeys(self.collection.by_backend, Tally()) for op in self.ops}
        for op, backend, verdict, count in (
            self._verdicts.group_by("op", "backend", "verdict").len().rows()
        ):
            cells[op][backend] = cells[op][backend]._replace(**{verdict: count})
        return cells

    @cached_property
    def totals(self) -> dict[str, Counter[Status]]:
        return {
            backend: Counter(row[backend].status for row in self.cells.values())
            for backend in self.collection.by_backend
        }

    @cached_property
    def ranked(self) -> list[Backend]:
        """Most supported ops first. Excerpts go last: their totals only say how long they are."""

        def supported(backend: Backend) -> int:
            totals = self.totals[backend.name]
            return -1 if backend.excerpt else totals["full"] + totals["partial"]

        return sorted(self.backends, key=supported, reverse=True)

    @cached_property
    def indexes(self) -> dict[str, OpIndex]:
        try:
            return index_ops(self.cases.spellings, self._verdicts)
        except CaseError as error:
            [(table, line)] = self.locate([(error.op, error.position)])
            raise InputError(f"{place(table.location, line)}: {error}") from None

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
    def rules(self) -> dict[str, dict[str, Explanation]]:
        """By op and backend, for each partial cell."""
        return {
            op: explain_cells(self.indexes[op], [b for b in row if row[b].status == "partial"])
            for op, row in self.cells.items()
        }

    @cached_property
    def examples(self) -> dict[tuple[str, str], int]:
        """By op and backend, the spelling of a case to reproduce: a refused one if there is any."""
        rank = pl.col("verdict").replace_strict({"no": 0, "conflict": 1, "yes": 2})
        firsts = self._verdicts.group_by("op", "backend", "verdict").agg(pl.col("spelling").min())
        return {(op, b): n for op, b, _, n in firsts.sort(rank, descending=True).rows()}

    def locate(self, cases: list[tuple[str, int]]) -> list[tuple[Table, int]]:
        """The table and line where each op and position first stands."""
        if not cases:
            return []
        wanted = pl.DataFrame(cases, schema={"op": pl.String, "position": pl.UInt32}, orient="row")
        rows = self._verdicts.join(wanted, on=["op", "position"], how="semi")
        last_to_first = rows.sort("table", "line", descending=True)
        places = {
            (op, position): (self.collection.tables[table], line)
            for op, position, table, line in last_to_first["op", "position", "table", "line"].rows()
        }
        return [places[case] for case in cases]
