"""Rules in plain words. Text from the tables stands between backticks."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from opsatlas.analysis.cases.index import Value, as_number, natural_order
from opsatlas.analysis.rules.conditions import Condition, Feature, Rule
from opsatlas.analysis.rules.naming import Naming
from opsatlas.catalog import types

# An aside between angle brackets, such as a label's key, is given at its first mention only.
_ASIDE = re.compile(r" <(.*?)>")


def clauses(rules: list[Rule], opposite: str = "") -> list[str]:
    """One clause a rule. `opposite` is the verdict on the cases that meet none of them."""
    # Past a threshold of one rule among several, another rule may still apply.
    beyond = opposite if len(rules) == 1 else ""
    text = "\n".join(", and ".join(_phrases(rule, beyond)) for rule in rules)
    given: set[str] = set()

    def at_first_mention(aside: re.Match[str]) -> str:
        parts = set(aside[1].split(", "))
        is_new = not parts <= given
        given.update(parts)
        return f" ({aside[1]})" if is_new else ""

    return _ASIDE.sub(at_first_mention, text).split("\n")


def stand_in(condition: Condition, other: Condition) -> str:
    """The sentence that another condition would do in the place of one."""
    said, instead = _ASIDE.sub("", _phrase(condition, "", brief=True)), clauses([(other,)])[0]
    return f"Another rule fits equally well, with “{instead}” in place of “{said}”."


def selection(clauses: list[str]) -> str:
    """For example "every case with non-contiguous input; or where element type is f16"."""

    def introduced(clause: str) -> str:
        first = re.sub(r"\(.*?\)", "", clause.partition(", and ")[0])
        has_verb = re.search(" (is|are|differ|states) ", first + " ")
        return f"{'where' if has_verb else 'with'} {clause}"

    return f"every case {'; or '.join(map(introduced, clauses))}"


def _phrases(rule: Rule, beyond: str) -> Iterator[str]:
    """A phrase a condition, except that a key's lower and upper bound make one range."""
    for feature, grouped in groupby(rule, lambda condition: condition.feature):
        conditions = list(grouped)
        if [condition.test for condition in conditions] == ["min", "max"]:
            low, high = (as_number(condition.values[0]) for condition in conditions)
            span = f"{low:,}" if low == high else f"{low:,} to {high:,}"
            yield f"{_label(feature)}{_keys(feature)} is {span}"
        else:
            yield from (_phrase(condition, beyond) for condition in conditions)


def _phrase(condition: Condition, beyond: str, *, brief: bool = False) -> str:
    if condition.test in {"min", "max"}:
        return _threshold(condition, beyond, brief)
    if condition.other:
        first, second = condition.feature, condition.other
        relation = "differ" if condition.test == "differs_from" else "are the same"
        return f"{_label(first)} and {_label(second)} {relation}{_keys(first, second)}"
    return _named_values(condition) or _listed_values(condition)


def _threshold(condition: Condition, beyond: str, brief: bool) -> str:
    """A bound, and the next value past it that any case has, since the limit lies between them."""
    feature, is_upper = condition.feature, condition.test == "max"
    step = feature.scale.index(condition.values[0])
    past = feature.scale[step + 1 :] if is_upper else feature.scale[:step][::-1]
    bound, nearest = as_number(condition.values[0]), as_number(past[0]) if past else None
    assert bound is not None
    is_adjacent = isinstance(nearest, int) and abs(nearest - bound) == 1
    if is_adjacent and not is_upper:
        return f"{_label(feature)} above {nearest:,}{_keys(feature)}"
    if nearest is None or is_adjacent or brief:
        note = ""
    elif beyond:
        note = f"{beyond} {'from' if is_upper else 'up to'} {nearest:,}"
    else:
        note = f"next {'higher' if is_upper else 'lower'} probed: {nearest:,}"
    relation = "up to" if is_upper else "at least"
    return f"{_label(feature)} {relation} {bound:,}{_keys(feature, note=note)}"


def _named_values(condition: Condition) -> str | None:
    """The catalog's own words for a flag's values, where it has them."""
    feature, chosen = condition.feature, condition.values
    names = feature.meaning.value_names
    known = [names.get("absent" if value is None else value) for value in chosen]
    rest = [value for value in feature.values if value not in chosen]
    if all(known) and (len(known) == 1 or rest != [None]):
        return _either(
            [f"{name} ({_item(feature, v)})" for name, v in zip(known, chosen, strict=True)]
        )
    # The word for "any other value" is wrong for a value that has a name, and for no value at all.
    if any(known) or "other" not in names or None in chosen:
        return None
    if rest == [None]:
        return f"{names['other']} (`{feature.key}`)"
    if len(rest) == 1 and rest[0] in names:
        return f"{names['other']} (`{feature.key}` is not `{rest[0]}`)"
    return f"{names['other']} (`{feature.key}` is {_either([_value(value) for value in chosen])})"


def _listed_values(condition: Condition) -> str:
    feature = condition.feature
    naming = feature.naming(condition.values)
    if naming.values == {None} and not naming.groups:
        if not naming.negated:
            return f"the test states no {_label(feature)}{_keys(feature)}"
        return f"the test states the {_label(feature)}{_keys(feature)}, whatever it is"
    return f"{_label(feature)}{_keys(feature)} is {_values(naming)}"


def _values(naming: Naming) -> str:
    terms = [*_in_order(naming.values), *map(_group, naming.groups)]
    if not naming.negated:
        said = _either(terms)
    elif len(terms) > 1:
        said = f"neither {_either(terms, 'nor')}"
    else:
        said = f"not {terms[0].replace('any ', 'of any ', 1)}"
    if naming.exceptions:
        said += f" except {_either(_in_order(naming.exceptions), 'and')}"
    return said


def _in_order(values: frozenset[Value]) -> list[str]:
    return [_value(value) for value in sorted(values, key=natural_order)]


def _group(name: str) -> str:
    hint = types.groups()[name].hint
    return f"any {name} <{hint}>" if hint else f"any {name}"


def _label(feature: Feature) -> str:
    return feature.meaning.label or f"`{feature.key}`"


def _keys(*features: Feature, note: str = "") -> str:
    """The keys behind some labels. With a note they are always given, and otherwise only once."""
    keys = ", ".join(f"`{feature.key}`" for feature in features if feature.meaning.label)
    if note:
        return f" ({keys}; {note})" if keys else f" ({note})"
    return f" <{keys}>" if keys else ""


def _item(feature: Feature, value: Value) -> str:
    return f"no `{feature.key}`" if value is None else f"`{feature.key}={value}`"


def _value(value: Value) -> str:
    return "not given" if value is None else f"`{value}`"


def _either(words: Sequence[str], joint: str = "or") -> str:
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} {joint} {words[-1]}"
