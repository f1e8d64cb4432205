"""Alignment: giving a case one spelling, whichever version of the test suite printed it.

The catalog's steps are applied first. Then each op's forms are sorted into *tests*: one op can have
several tests with different keys, and one test has had several forms over time. Two forms that
stand in the same run belong to different tests. Other forms are joined as `learning.py` shows.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import permutations

import polars as pl

from opsatlas import limits
from opsatlas.analysis.cases import syntax
from opsatlas.analysis.cases.forms import Form
from opsatlas.analysis.cases.learning import Default, Evidence
from opsatlas.catalog import alignment as catalog
from opsatlas.catalog import params
from opsatlas.catalog.alignment import ANY_VALUE, Step

# Joining forms takes time with the square of their number. No real op has had more than ten.
_MOST_FORMS = 32


@dataclass
class Learned:
    """What alignment did to one op's keys."""

    renames: dict[str, str] = field(default_factory=dict)
    """From a key that some tables use, to the key that the aligned cases use."""
    defaults: dict[str, Default] = field(default_factory=dict)
    """What was filled in where a table lacks the key."""
    unsettled: set[str] = field(default_factory=set)
    """Keys that some tables lack, and for which the cases suggest no value."""


Alignment = dict[str, Learned]
"""By op."""


@dataclass
class _Test:
    """Forms that spell the same cases. `keys` are all their keys, in order."""

    keys: list[str]
    forms: list[Form]

    def cases(self) -> pl.DataFrame:
        return pl.concat([form.cases() for form in self.forms], how="diagonal").select(self.keys)


def align(
    spellings: pl.DataFrame, uses: pl.DataFrame, *, guess: bool = True
) -> tuple[pl.Series, Alignment]:
    """The aligned case of each spelling, and what was learned on the way.

    `spellings` has op and params. `uses` says which `run` has which `spelling`, by its row number.
    Without `guess`, a tie between 0 and 1 is left unsettled.
    """
    frame = spellings.with_row_index("spelling").with_columns(case=_apply_catalog(spellings))
    # The streaming engine spreads work on text over the cores.
    shapes = frame.lazy().select("op", "spelling", form=syntax.form(pl.col("case")))
    forms = (
        shapes.collect(engine="streaming")
        .group_by("op", "form", maintain_order=True)
        .agg("spelling")
        .with_row_index("number")
    )
    form_of = forms.select("number", "spelling").explode("spelling").sort("spelling")["number"]
    runs = uses.select("run", number=form_of.gather(uses["spelling"])).unique()
    runs_of: dict[int, list[int]] = dict(runs.group_by("number").agg("run").rows())
    by_op = defaultdict(list)
    for number, op, form in forms.select("number", "op", "form").rows():
        keys = syntax.keys_of(form)
        # A case that repeats a key, or has too many, is refused when it is indexed.
        if 0 < len(keys) == len(set(keys)) <= limits.PARAMETERS:
            by_op[op].append((number, form))
    cases = frame["case"]
    changed, alignment = [], {}
    for op, found in by_op.items():
        if not 1 < len(found) <= _MOST_FORMS:
            continue
        own = [Form(form, cases, forms["spelling"][n], set(runs_of[n])) for n, form in found]
        learner = _Learner(op, own, guess)
        for test in learner.tests():
            if len(test.forms) > 1:
                changed += [(member.spellings, member.texts(test.keys)) for member in test.forms]
        if learner.learned != Learned():
            alignment[op] = learner.learned
    if changed:
        rows, texts = (pl.concat(parts) for parts in zip(*changed, strict=True))
        cases = cases.clone().scatter(rows, texts)
    return cases, alignment


class _Learner:
    """Sorts one op's forms into tests, and renames and fills in their keys as it goes."""

    def __init__(self, op: str, forms: list[Form], guess: bool) -> None:
        self.op, self.guess = op, guess
        self.usual = catalog.usual(op)
        self.learned = Learned()
        # Suites mostly gain keys, so the longest form is taken for the newest.
        self.forms = sorted(forms, key=lambda f: (len(f.keys), max(f.runs)), reverse=True)
        self.optional = _optional_keys(forms) - self.usual.keys()

    def tests(self) -> list[_Test]:
        tests: list[_Test] = []
        for form in self.forms:
            fits = [(fit, test) for test in tests if (fit := self._fit(form, test))]
            if fits:
                (_, renames), test = max(fits, key=lambda each: each[0][0])
                self._join(form, test, renames)
            else:
                tests.append(_Test(form.keys, [form]))
        return tests

    def _fit(self, form: Form, test: _Test) -> tuple[tuple[int, int], dict[str, str]] | None:
        """How well a form continues a test, and with which renames; None if it does not."""
        ours, theirs = set(form.keys), set(test.keys)
        is_nested = ours <= theirs or theirs <= ours
        # Where keys were only added, these two need no look at the cases.
        if is_nested and (ours ^ theirs) & self.optional:
            return None
        if is_nested and ours ^ theirs <= self.usual.keys():
            return (len(form.spellings), -len(ours ^ theirs)), {}
        if any(form.runs & other.runs for other in test.forms):
            return None
        evidence = Evidence(form.cases(), test.cases())
        renames = evidence.renames()
        if renames:
            evidence = Evidence(evidence.ours.rename(renames), evidence.theirs)
        gone, come = ours - theirs - renames.keys(), theirs - ours - set(renames.values())
        # Where more keys were replaced than kept, this is another test of the same op.
        is_other_test = gone and come and len(gone | come) > len(evidence.shared)
        if is_other_test or (gone | come) & self.optional or not (evidence.matches or renames):
            return None
        return (evidence.matches, -len(gone | come)), renames

    def _join(self, form: Form, test: _Test, renames: dict[str, str]) -> None:
        renamed = [self._rename(form, test, old, new) for old, new in renames.items()]
        ours = _Test(form.keys, [form])
        # Both sides are judged before either is filled in.
        for_us, for_them = self._defaults(ours, test, renamed), self._defaults(test, ours, renamed)
        form.fill(for_us)
        for member in test.forms:
            member.fill(for_them)
        for position, key in enumerate(ours.keys):
            if key not in test.keys:
                after = test.keys.index(ours.keys[position - 1]) + 1 if position else 0
                test.keys.insert(after, key)
        test.forms.append(form)

    def _rename(self, form: Form, test: _Test, old: str, new: str) -> str:
        """Settle on one of two names. One that the catalog knows keeps its meaning and links."""
        if params.is_known(self.op, old) and not params.is_known(self.op, new):
            old, new = new, old
        for each in (form, *test.forms):
            each.rename(old, new)
        test.keys = [new if key == old else key for key in test.keys]
        self.learned.renames[old] = new
        return new

    def _defaults(self, ours: _Test, theirs: _Test, renamed: list[str]) -> dict[str, Default]:
        """What to fill in for the keys that only their cases have."""
        lacking = [key for key in theirs.keys if key not in ours.keys]
        is_in_catalog = self.usual.keys() >= set(lacking)
        evidence = None if is_in_catalog else Evidence(ours.cases(), theirs.cases())
        filled = {}
        for key in lacking:
            default = Default(self.usual[key]) if key in self.usual else None
            if evidence and not default and not catalog.has_no_default(self.op, key):
                default = evidence.default(key, renamed)
            if (
                default
                and (default.value or default.copy_of)
                and (self.guess or not default.is_guess)
            ):
                self.learned.defaults[key] = filled[key] = default
            else:
                self.learned.unsettled.add(key)
        return filled


def _optional_keys(forms: list[Form]) -> set[str]:
    """Keys that a run prints for a few special cases only. They have no default."""
    return {
        key
        for short, long in permutations(forms, 2)
        if short.runs & long.runs and set(short.keys) < set(long.keys)
        for key in set(long.keys) - set(short.keys)
    }


def _apply_catalog(spellings: pl.DataFrame) -> pl.Series:
    text, present = pl.col("params"), set(spellings["op"].unique())
    edited = []
    for op in present & catalog.steps().keys():
        steps = catalog.steps()[op]
        old_keys = [f"{key}=" for step in steps for key in step.old]
        rows = spellings.lazy().with_row_index("row").filter(op=op)
        rows = rows.filter(text.str.contains_any(old_keys))
        # Commas at both ends let every item be matched the same way.
        rows = rows.select("row", params=pl.format(",{},", text))
        for step in steps:
            rows = rows.with_columns(params=_apply_step(step, text))
        edited.append(rows.with_columns(text.str.strip_chars(",")))
    cases = spellings["params"].clone()
    if edited:
        cases.scatter(*pl.concat(edited).collect(engine="in-memory").get_columns())
    return cases


def _apply_step(step: Step, padded: pl.Expr) -> pl.Expr:
    pattern = ",".join(
        f"{key}={f'({syntax.VALUE})' if value == ANY_VALUE else re.escape(value)}"
        for key, value in step.old.items()
    )
    replacement = ",".join(
        f"{key}={'${1}' if value == ANY_VALUE else value}" for key, value in step.new.items()
    )
    rewritten = padded.str.replace(f",{pattern},", f",{replacement},")
    introduced = [f",{key}=" for key in step.new if key not in step.old]
    if not introduced:
        return rewritten
    return pl.when(padded.str.contains_any(introduced)).then(padded).otherwise(rewritten)
