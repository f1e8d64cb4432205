"""The cells that a question in a terminal asks for, counted within some cases."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.backends import Backend
from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.cases.index import OpIndex, Value, Verdicts, as_number
from opsatlas.analysis.cases.tally import Tally
from opsatlas.analysis.models.inference import Inference, Inferrer
from opsatlas.analysis.rules.explain import Explanation, explain_cell, explain_failures
from opsatlas.catalog import alignment, types

ANY_TYPE = "any.type"
Where = Mapping[str, Sequence[str]]
"""By key, the values of which a case must have one, as the user typed them."""


@dataclass
class SelectedCell:
    """One op on one backend, within the selected cases."""

    index: OpIndex
    backend: Backend
    verdicts: Verdicts
    where: dict[str, list[str]]
    """The selection, in this op's own keys."""

    @cached_property
    def tally(self) -> Tally:
        """Its counts."""
        return self.verdicts.tally()

    @cached_property
    def rule(self) -> Explanation | None:
        """Why it is partial, if it is."""
        return explain_cell(self.index, self.verdicts) if self.tally.status == "partial" else None

    @cached_property
    def failure_rule(self) -> Explanation | None:
        """Which cases fail, if any does."""
        return explain_failures(self.index, self.verdicts) if self.tally.failed else None

    @cached_property
    def likely(self) -> str | None:
        """For cases that were not probed, "yes" or "no" if the op's other cases imply it."""
        is_one_kind = all(len(values) == 1 for values in self.where.values())
        if (
            self.tally.probed
            or not is_one_kind
            or not self.where.keys() <= self.index.values.keys()
        ):
            return None
        traits, name = tuple((k, v[0]) for k, v in self.where.items()), self.backend.name
        found = Inferrer(self.index).by_traits(traits, [name])[name]
        return (
            found.verdict if isinstance(found, Inference) and found.verdict != "unknown" else None
        )


def select(atlas: Atlas, backends: Sequence[Backend], where: Where) -> Iterator[SelectedCell]:
    """The cells of every op that has all of the selection's keys."""
    for op in atlas.ops:
        index = atlas.indexes[op.name]
        if (own := in_own_keys(atlas, index, where)) is None:
            continue
        cases = index.everything
        for key, values in own.items():
            cases &= _having(index, key, values)
        for backend in backends:
            yield SelectedCell(index, backend, index.of(backend.name).within(cases), own)


def in_own_keys(atlas: Atlas, index: OpIndex, where: Where) -> dict[str, list[str]] | None:
    """A selection in an op's aligned keys and spellings, or None if the op lacks one of them."""
    learned = atlas.results.alignment.get(index.op)
    renames = {old: [new] for old, new in learned.renames.items()} if learned else {}
    for old, new in alignment.steps().get(index.op, ()):
        carried = [key for key, value in new.items() if value == alignment.ANY_VALUE]
        renames |= {key: carried for key, value in old.items() if value == alignment.ANY_VALUE}
    # Keys that differ only in letter case exist, so an exact match wins.
    spellings = {key.lower(): [key] for key in index.features}
    spellings |= {key.lower(): new for key, new in renames.items() if key.lower() not in spellings}
    spellings |= {key: [key] for key in index.features}
    spellings |= {ANY_TYPE: [ANY_TYPE]} if index.by_type else {}
    own: dict[str, list[str]] = defaultdict(list)
    for typed, values in where.items():
        keys = spellings.get(typed) or spellings.get(typed.lower())
        if not keys or not all(key in index.features or key == ANY_TYPE for key in keys):
            return None
        for key in keys:
            own[key] += [_spelled(index, key, value) for value in values]
    return dict(own)


def _spelled(index: OpIndex, key: str, typed: str) -> str:
    """A value as the tables spell it: `Q4_K` is `q4_K`, and `8` may be `8.000000`."""
    values = [value for value in index.features.get(key, ()) if value]
    name, number = types.name_of(typed), as_number(typed)
    alike = (
        value
        for value in values
        if value.lower() == name.lower() or (number is not None and as_number(value) == number)
    )
    return typed if typed in values else next(alike, name)


def _having(index: OpIndex, key: str, values: list[str]) -> int:
    if key == ANY_TYPE:
        return bitsets.union(index.by_type.get(value, 0) for value in values)
    wanted: list[Value] = [value or None for value in values]
    return bitsets.union(index.features[key].get(value, 0) for value in wanted)
