"""Rules in plain words. Text from the tables stands between backticks."""

import re
from collections.abc import Sequence

from opsatlas.analysis.cases.index import Value, as_number
from opsatlas.analysis.rules.conditions import Condition, Feature, Rule
from opsatlas.analysis.rules.search import Search


def clauses(rules: list[Rule], search: Search, opposite: str | None = None) -> list[str]:
    """One clause a rule. `opposite` is what happens past a threshold of a lone rule."""
    text = "\n".join(_clause(rule, search, opposite if len(rules) == 1 else None) for rule in rules)
    named: set[str] = set()

    def first_mention(match: re.Match[str]) -> str:
        keys = set(match[1].split(", "))
        is_new = not keys <= named
        named.update(keys)
        return f" ({match[1]})" if is_new else ""

    return re.sub(r" <(.*?)>", first_mention, text).split("\n")


def selection(clauses: list[str]) -> str:
    """For example "every case with non-contiguous input; or where element type is f16"."""

    def introduced(clause: str) -> str:
        first = re.sub(r"\(.*?\)", "", clause.partition(", and ")[0])
        return f"{'where' if re.search(' (is|are|differ|has) ', first + ' ') else 'with'} {clause}"

    return f"every case {'; or '.join(map(introduced, clauses))}"


def _clause(rule: Rule, search: Search, opposite: str | None) -> str:
    phrases = []
    for position, condition in enumerate(rule):
        if condition.test in {"min", "max"}:
            others = search.matching(rule[:position] + rule[position + 1 :])
            phrases.append(_threshold(condition, others & search.unwanted, opposite))
        elif condition.other:
            first, second = condition.feature, condition.other
            relation = "differ" if condition.test == "differs_from" else "are the same"
            phrases.append(f"{_label(first)} and {_label(second)} {relation}{_keys(first, second)}")
        else:
            phrases.append(_named_values(condition) or _listed_values(condition))
    return ", and ".join(phrases)


def _threshold(condition: Condition, unwanted: int, opposite: str | None) -> str:
    feature, upper = condition.feature, condition.test == "max"
    step = feature.scale.index(condition.values[0])
    beyond = feature.scale[step + 1 :] if upper else feature.scale[:step][::-1]
    bound = as_number(condition.values[0])
    nearest = next((as_number(value) for value in beyond if feature.sets[value] & unwanted), None)
    assert bound is not None
    adjacent = isinstance(nearest, int) and abs(nearest - bound) == 1
    if adjacent and not upper:
        return f"{_label(feature)} above {_number(nearest)}{_keys(feature)}"
    gap = ""
    if nearest is not None and not adjacent:
        past = f"{opposite} {'from' if upper else 'up to'}" if opposite else "nearest probed:"
        gap = f"{past} {_number(nearest)}"
    relation = "up to" if upper else "at least"
    return f"{_label(feature)} {relation} {_number(bound)}{_keys(feature, note=gap)}"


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
    if any(known) or "other" not in names:
        return None
    if rest == [None]:
        return f"{names['other']} (`{feature.key}`)"
    if len(rest) == 1 and rest[0] in names:
        return f"{names['other']} (`{feature.key}` is not `{rest[0]}`)"
    return f"{names['other']} (`{feature.key}` is {_either([_value(value) for value in chosen])})"


def _listed_values(condition: Condition) -> str:
    feature = condition.feature
    naming = feature.naming(condition.values)
    if naming.values == (None,) and not naming.groups:
        return f"the case {'has' if naming.negated else 'has no'} `{feature.key}`"
    terms = [*map(_value, naming.values), *(f"any {name}" for name in naming.groups)]
    if naming.negated:
        said = f"neither {_either(terms, 'nor')}" if len(terms) > 1 else f"not {terms[0]}"
    else:
        said = _either(terms)
    if naming.exceptions:
        said += f" except {_either([*map(_value, naming.exceptions)], 'and')}"
    return f"{_label(feature)}{_keys(feature)} is {said}"


def _label(feature: Feature) -> str:
    return feature.meaning.label or f"`{feature.key}`"


def _keys(*features: Feature, note: str = "") -> str:
    """The keys behind some labels; between angle brackets, `clauses` gives them only once."""
    keys = ", ".join(f"`{feature.key}`" for feature in features if feature.meaning.label)
    if note:
        return f" ({keys}; {note})" if keys else f" ({note})"
    return f" <{keys}>" if keys else ""


def _item(feature: Feature, value: Value) -> str:
    return f"no `{feature.key}`" if value is None else f"`{feature.key}={value}`"


def _value(value: Value) -> str:
    return "not given" if value is None else f"`{value}`"


def _number(number: float | None) -> str:
    return f"{number:,}"


def _either(words: Sequence[str], joint: str = "or") -> str:
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} {joint} {words[-1]}"
