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

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.cases.index import OpIndex, Value, Verdicts
from opsatlas.analysis.models import sizes
from opsatlas.catalog import alignment, nodes, types
from opsatlas.catalog.nodes import AnyOf, Description, OtherThan

Verdict = Literal["yes", "no", "unknown"]
Wanted = str | OtherThan | AnyOf
Traits = tuple[tuple[str, Wanted], ...]
"""What a case must match exactly, by key: types first, then flags and head sizes."""
Sizes = Mapping[str, float]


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


class _Narrowed(NamedTuple):
    """The cases left after the traits, where the answer still depends on sizes."""

    yes: int
    no: int
    answer: Inference


def split(index: OpIndex, description: Description) -> tuple[Traits, dict[str, float]]:
    """A description as its traits and its sizes. Keys that it leaves out get their usual value."""
    traits: list[tuple[str, Wanted]] = []
    numbers: dict[str, float] = {}
    usual = alignment.usual(index.op)
    for key, value in description.items():
        if isinstance(value, str | OtherThan | AnyOf):
            traits.append((key, value))
        elif key in nodes.LISTED_SIZES:
            traits.append((key, str(value)))
        elif isinstance(value, int | float):
            numbers[key] = value
        else:
            numbers |= {f"{key}[{axis}]": extent for axis, extent in enumerate(value)}
    traits += [(key, usual[key]) for key in usual if key not in description and key in index.values]
    return tuple(traits), numbers


@dataclass
class Inferrer:
    """Infers one column's answers for one op."""

    index: OpIndex
    verdicts: Verdicts
    _narrowed: dict[Traits, Inference | _Narrowed] = field(default_factory=dict)

    def infer(self, traits: Traits, numbers: Sizes) -> Inference:
        """The answer to a case with these traits and sizes."""
        found = self._by_traits(traits)
        if isinstance(found, Inference):
            return found
        verdict = sizes.decide(self.index, found.yes, found.no, numbers)
        return found.answer._replace(
            verdict=verdict, failing=found.answer.failing and verdict == "yes"
        )

    def whatever_the_sizes(self, traits: Traits) -> Inference | None:
        """The answer to every case with these traits, or None if it depends on sizes."""
        found = self._by_traits(traits)
        return found if isinstance(found, Inference) else None

    def _by_traits(self, traits: Traits) -> Inference | _Narrowed:
        if traits not in self._narrowed:
            self._narrowed[traits] = self._narrow(traits)
        return self._narrowed[traits]

    def _narrow(self, traits: Traits) -> Inference | _Narrowed:
        yes, no = self.verdicts.yes, self.verdicts.no
        if not yes:
            is_refused = no and not self.verdicts.conflict
            return Inference("no" if is_refused else "unknown")
        having = {key: self._having(key, wanted) for key, wanted in traits}
        own_causes = bitsets.union(
            self._always_refused.get(key, 0) & ~cases for key, cases in having.items()
        )
        evidence = left = yes | self.verdicts.conflict | (no & ~own_causes)
        where: Traits = ()
        doubt: Traits = ()
        for trait in traits:
            key = trait[0]
            if left & having[key]:
                if left & ~having[key] or self._is_type(key):
                    where += (trait,)
                left &= having[key]
            elif self._is_type(key):
                return Inference("unknown", where, unprobed=(trait,))
            else:
                elsewhere = self._elsewhere(key, traits, having, evidence)
                if elsewhere and not elsewhere & ~no:
                    left, where = elsewhere, (trait,)
                elif not elsewhere or elsewhere & ~yes:
                    doubt = doubt or (trait,)
            if not left & ~no:
                # A refusal by head size may depend on the other sizes; one by type or flag holds.
                answer = Inference("no", self._causes(where, having))
                return _Narrowed(0, left, answer) if key in nodes.LISTED_SIZES else answer
        if doubt or left & self.verdicts.conflict:
            return Inference("unknown", where, unprobed=doubt)
        answer = Inference("yes", where, failing=bool(left & self.verdicts.failed))
        return (
            _Narrowed(left & yes, left & no, answer._replace(by_size=True)) if left & no else answer
        )

    def _causes(self, traits: Traits, having: dict[str, int]) -> Traits:
        """The traits of a refusal, less those without which all cases are refused too."""
        for spare in traits:
            others = tuple(trait for trait in traits if trait != spare)
            accepted = self.verdicts.yes
            for key, _ in others:
                accepted &= having[key]
            traits = traits if accepted else others
        return traits

    def _elsewhere(self, key: str, traits: Traits, having: dict[str, int], evidence: int) -> int:
        """The cases with one trait that are otherwise most like the case in question."""
        cases = evidence & having[key]
        for other, wanted in traits:
            cases = cases & having[other] or cases & self._of_kin_type(other, wanted) or cases
        return cases

    def _of_kin_type(self, key: str, wanted: Wanted) -> int:
        """Kernels treat all quantized types much alike, and all plain ones."""
        if not (self._is_type(key) and isinstance(wanted, str)):
            return 0
        values = self.index.values[key].items()
        return bitsets.union(
            c for name, c in values if name and types.is_plain(name) == types.is_plain(wanted)
        )

    def _is_type(self, key: str) -> bool:
        return key in self.index.values and self.index.meanings[key].kind == "type"

    def _having(self, key: str, wanted: Wanted) -> int:
        values = self.index.values.get(key, {None: self.index.everything})
        return bitsets.union(values[value] for value in matching(self.index, key, wanted))

    @cached_property
    def _always_refused(self) -> dict[str, int]:
        """By key, the cases that have a value with which no case is accepted."""
        accepted = self.verdicts.yes | self.verdicts.conflict
        return {
            key: bitsets.union(cases for cases in values.values() if not cases & accepted)
            for key, values in self.index.values.items()
        }


def matching(index: OpIndex, key: str, wanted: Wanted) -> list[Value]:
    """The probed values of a key that meet a trait. A case without the key is a plain one."""
    values = index.values.get(key, (None,))
    if isinstance(wanted, AnyOf):
        return [value for value in wanted.values if value in values]
    if isinstance(wanted, OtherThan):
        return [value for value in values if value not in {None, wanted.value}]
    is_plain = wanted == alignment.usual(index.op).get(key, "0")
    return [value for value in (wanted, None) if value in values and (value or is_plain)]
