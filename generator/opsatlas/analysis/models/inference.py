"""Inference: what a run would answer to a case that it did not probe.

Take attention over a q8_0 cache at head size 128, on a backend that probed q8_0 only at 64 and 72.

1. Refusals that have a cause of their own are set aside. If head size 72 is refused whatever else
   the case has, then refusing q8_0 at 72 says nothing about q8_0.
2. The rest is narrowed to the case's *traits*: its types, then its flags and head sizes. Here that
   leaves the q8_0 cases with a mask and without sinks. All are accepted.
3. None of those has head size 128, so that trait is looked up among the other types. With f16 it is
   accepted, so it does no harm, and the answer is yes. Had nothing been probed at 128, the answer
   would be unknown.
4. Where the cases that are left disagree, sizes decide: see `sizes.py`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.cases.index import OpIndex, Value
from opsatlas.analysis.models.sizes import LikeCases, Sizes, Verdict, sizes_of
from opsatlas.catalog import alignment, nodes, types
from opsatlas.catalog.nodes import AnyOf, Description, OtherThan

Wanted = str | OtherThan | AnyOf
Traits = tuple[tuple[str, Wanted], ...]
"""What a case must match exactly, by key: types first, then flags and head sizes."""


class Inference(NamedTuple):
    """An answer, and the probed cases that support it."""

    verdict: Verdict
    where: Traits = ()
    """The traits that select those cases. With no, the last of them is what makes the refusal."""
    by_size: bool = False
    """The cases with these traits disagree, so that sizes gave the answer."""
    unprobed: Traits = ()
    """With unknown: the trait that nothing was probed with."""
    failing: bool = False
    """A case with these traits is accepted, and computes a wrong result."""
    measured: bool = False
    """Nothing was inferred: a row of the model's own graph says so."""

    @property
    def is_doubt(self) -> bool:
        """Whether it is anything but a plain yes."""
        return self.verdict != "yes" or self.failing


class Undecided(NamedTuple):
    """The cases left after the traits, where the answer still depends on sizes."""

    cases: LikeCases
    answers: dict[Verdict, Inference]

    def at(self, sizes: Sizes) -> Inference:
        """The answer to a case with these sizes."""
        return self.answers[self.cases.decide(sizes)]


def split(index: OpIndex, description: Description) -> tuple[Traits, Sizes]:
    """A description as its traits and its sizes. Keys that it leaves out get their usual value."""
    traits: list[tuple[str, Wanted]] = []
    numbers: dict[str, float] = {}
    usual = alignment.usual(index.op)
    for key, value in description.items():
        if isinstance(value, (str, OtherThan, AnyOf)):
            traits.append((key, value))
        elif key in nodes.LISTED_SIZES:
            traits.append((key, str(value)))
        elif isinstance(value, (int, float)):
            numbers[key] = value
        else:
            numbers |= {f"{key}[{axis}]": extent for axis, extent in enumerate(value)}
    traits += [(key, usual[key]) for key in usual if key not in description and key in index.values]
    return tuple(traits), sizes_of(index, numbers)


@dataclass
class Inferrer:
    """Infers the columns' answers for one op."""

    index: OpIndex
    _having: dict[tuple[str, Wanted], int] = field(default_factory=dict)

    def by_traits(self, traits: Traits, columns: Iterable[str]) -> dict[str, Inference | Undecided]:
        """By column, the answer to every case with these traits, unless it depends on sizes."""
        having = {key: self._cases_with(key, wanted) for key, wanted in traits}
        return {column: self._narrow(column, traits, having) for column in columns}

    def _narrow(self, column: str, traits: Traits, having: dict[str, int]) -> Inference | Undecided:
        verdicts = self.index.of(column)
        yes, no, conflict = verdicts.yes, verdicts.no, verdicts.conflict
        if not yes:
            return Inference("no" if no and not conflict else "unknown")
        own_causes = 0
        for key, refused in self._always_refused[column]:
            if key in having:
                own_causes |= refused ^ (refused & having[key])
        evidence = left = yes | conflict | (no ^ own_causes)
        not_refused = yes | conflict
        where: Traits = ()
        doubt: Traits = ()
        for trait in traits:
            key = trait[0]
            if narrower := left & having[key]:
                if narrower != left or key in self._type_keys:
                    where += (trait,)
                left = narrower
            elif key in self._type_keys:
                return Inference("unknown", where, unprobed=(trait,))
            else:
                elsewhere = self._elsewhere(key, traits, having, evidence)
                if elsewhere and not elsewhere & not_refused:
                    left, where = elsewhere, (trait,)
                elif not elsewhere or elsewhere & ~yes:
                    doubt = doubt or (trait,)
            if not left & not_refused:
                # A refusal by head size may depend on the other sizes; one by type or flag holds.
                answer = Inference("no", _causes(where, having, yes))
                return self._undecided(0, left, answer) if key in nodes.LISTED_SIZES else answer
        if doubt or left & conflict:
            return Inference("unknown", where, unprobed=doubt)
        answer = Inference("yes", where, failing=bool(left & verdicts.failed))
        if left & no:
            return self._undecided(left & yes, left & no, answer._replace(by_size=True))
        return answer

    def _undecided(self, yes: int, no: int, answer: Inference) -> Undecided:
        answers: dict[Verdict, Inference] = {
            "yes": Inference("yes", answer.where, answer.by_size, failing=answer.failing),
            "no": Inference("no", answer.where, answer.by_size),
            "unknown": Inference("unknown", answer.where, answer.by_size),
        }
        return Undecided(LikeCases(self.index, yes, no), answers)

    def _elsewhere(self, key: str, traits: Traits, having: dict[str, int], evidence: int) -> int:
        """The cases with one trait that are otherwise most like the case in question."""
        cases = evidence & having[key]
        for other, wanted in traits if cases else ():
            cases = cases & having[other] or cases & self._of_kin_type(other, wanted) or cases
        return cases

    def _of_kin_type(self, key: str, wanted: Wanted) -> int:
        """Kernels treat all quantized types much alike, and all plain ones."""
        if not (key in self._type_keys and isinstance(wanted, str)):
            return 0
        names = filter(None, self.index.values[key])
        return self._cases_with(
            key, AnyOf(tuple([n for n in names if types.is_plain(n) == types.is_plain(wanted)]))
        )

    def _cases_with(self, key: str, wanted: Wanted) -> int:
        if (key, wanted) not in self._having:
            values = self.index.values.get(key, {None: self.index.everything})
            found = (values[value] for value in matching(self.index, key, wanted))
            self._having[key, wanted] = bitsets.union(found)
        return self._having[key, wanted]

    @cached_property
    def _type_keys(self) -> set[str]:
        return {key for key in self.index.values if self.index.meanings[key].kind == "type"}

    @cached_property
    def _always_refused(self) -> dict[str, list[tuple[str, int]]]:
        """By column, each key's refused cases that have a value with which no case is accepted."""
        return {
            column: [
                (key, refused)
                for key, values in self.index.values.items()
                if (refused := no & bitsets.union(c for c in values.values() if not c & accepted))
            ]
            if no and accepted
            else []
            for column, verdicts in self.index.verdicts.items()
            for no, accepted in [(verdicts.no, verdicts.yes | verdicts.conflict)]
        }


def _causes(traits: Traits, having: dict[str, int], yes: int) -> Traits:
    """The traits of a refusal, less those without which all cases are refused too."""
    for spare in traits:
        others = tuple(trait for trait in traits if trait != spare)
        accepted = yes
        for key, _ in others:
            accepted &= having[key]
        traits = traits if accepted else others
    return traits


def matching(index: OpIndex, key: str, wanted: Wanted) -> list[Value]:
    """The probed values of a key that meet a trait. A case without the key is a plain one."""
    values = index.values.get(key, (None,))
    if isinstance(wanted, AnyOf):
        return [value for value in wanted.values if value in values]
    if isinstance(wanted, OtherThan):
        return [value for value in values if value not in {None, wanted.value}]
    is_plain = wanted == alignment.usual(index.op).get(key, "0")
    return [value for value in (wanted, None) if value in values and (value or is_plain)]
