"""Commits since a table that may have changed one of its cells, going by their subjects."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.backends import Backend
from opsatlas.catalog import ops, types
from opsatlas.sources.commits import LogEntry

_WORD = re.compile(r"[A-Za-z0-9]+")
_LONGEST_NAME = 5


class LaterWork:
    """Finds the commits that name an op or a type."""

    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._naming: dict[str, dict[str, set[str]]] = {}

    def about_cell(self, op: str, backend: Backend) -> list[LogEntry]:
        """The commits that name the op or a type that is refused for it; none for a full cell."""
        if not backend.age.of(op).later:
            return []
        status = self._atlas.cells[op][backend.name].status
        if status == "full":
            return []
        index = self._atlas.indexes[op]
        verdicts = index.of(backend.name)
        # Where everything is refused, the op is missing, and no type is to blame.
        refused = [
            name
            for key, values in index.values.items()
            if status == "partial" and index.meanings[key].kind == "type"
            for name, cases in values.items()
            if name and cases & verdicts.no and not cases & verdicts.yes
        ]
        return self.naming(op, refused, backend)

    def naming(self, op: str, type_names: Iterable[str], backend: Backend) -> list[LogEntry]:
        """The commits to a backend since it probed the op that name it or any of these types."""
        if not (later := backend.age.of(op).later):
            return []
        if backend.name not in self._naming:
            self._naming[backend.name] = self._commits_by_name(backend)
        by_name = self._naming[backend.name]
        wanted = set().union(*(by_name.get(name, ()) for name in (op, *type_names)))
        return [commit for commit in later if commit.id in wanted] if wanted else []

    def _commits_by_name(self, backend: Backend) -> dict[str, set[str]]:
        datings = (backend.dating, *backend.age.edited_ops.values())
        found = defaultdict(set)
        for commit in {
            commit.id: commit for each in datings for commit in each.later or ()
        }.values():
            for name in self._names_in(commit.subject):
                found[name].add(commit.id)
        return found

    def _names_in(self, subject: str) -> set[str]:
        """The longest name wins, so that "mul_mat_id" names neither MUL_MAT nor MUL."""
        words = list(_WORD.finditer(subject))
        found, start = set(), 0
        while start < len(words):
            length = 1
            for count in range(min(_LONGEST_NAME, len(words) - start), 0, -1):
                spelled = subject[words[start].start() : words[start + count - 1].end()]
                name = self._spellings.get(re.sub(r"[ _-]", "", spelled).lower())
                # "add XIELU" names one op, and "ADD" or "ggml_add" names another.
                is_marked = spelled == name or subject[: words[start].start()].endswith("_")
                if name and (is_marked or name not in ops.plain_words()):
                    found.add(name)
                    length = count
                    break
            start += length
        return found

    @cached_property
    def _spellings(self) -> dict[str, str]:
        names = {op: ops.aliases(op) for op in (*ops.known(), *self._atlas.cells)}
        names |= {name: types.aliases(name) for name in (*types.families(), *self._atlas.types)}
        return {
            re.sub(r"[ _-]", "", spelling).lower(): name
            for name, aliases in names.items()
            for spelling in (name, *aliases)
        }
