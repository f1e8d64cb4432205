"""Finding the ops, backends and models that a user names, in any letter case."""

import difflib
import re
from collections.abc import Collection, Iterable, Sequence

from opsatlas.analysis.cases.columns import Column
from opsatlas.catalog import ops
from opsatlas.errors import InputError, printable

_MOST_LISTED = 40


def find_ops(names: Sequence[str], probed: Collection[str]) -> set[str]:
    """The ops of these names. One that no table probed is an error."""
    spellings = {squeezed(name): op for op in probed for name in (*ops.aliases(op), op)}
    found = set()
    for name in names:
        op = name if name in probed else spellings.get(squeezed(name))
        if not op:
            raise unknown("op", name, probed, f"No table here probed the op '{printable(name)}'.")
        found.add(op)
    return found


def find_columns[AnyColumn: Column](
    names: Sequence[str], columns: Sequence[AnyColumn]
) -> list[AnyColumn]:
    """The columns of these names, or all of them if no name is given."""
    for name in names:
        if not any(column.is_called(name) for column in columns):
            known = dict.fromkeys(column.name for column in columns)
            raise unknown(
                "backend", name, known, f"There is no table for '{printable(name)}' here."
            )
    return [column for column in columns if not names or any(map(column.is_called, names))]


def find_one(noun: str, name: str, known: Collection[str]) -> str:
    """The one of these names that is meant, in any letter case and with any separators."""
    found = name if name in known else {squeezed(each): each for each in known}.get(squeezed(name))
    if not found:
        raise unknown(noun, name, known)
    return found


def unknown(noun: str, name: str, known: Iterable[str], problem: str = "") -> InputError:
    """The error for a name that is none of these. It lists the near ones, or all of a few."""
    spellings = {squeezed(each): each for each in known}
    wanted = squeezed(name)
    alike = [each for each in spellings if wanted and (wanted in each or each in wanted)]
    near = dict.fromkeys([*difflib.get_close_matches(wanted, spellings, n=5), *alike])
    problem = problem or f"There is no {noun} '{printable(name)}'."
    if near:
        return InputError(f"{problem} Did you mean {', '.join(spellings[each] for each in near)}?")
    listed = ", ".join(list(spellings.values())[:_MOST_LISTED])
    more = " and more" if len(spellings) > _MOST_LISTED else ""
    return InputError(f"{problem} The {noun}s are {listed}{more}.")


def squeezed(name: str) -> str:
    """A name without its letter case and its separators."""
    return re.sub(r"[^a-z0-9]", "", name.lower())
