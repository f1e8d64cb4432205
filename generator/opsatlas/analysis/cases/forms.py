"""The spellings of an op that have the same keys, while alignment renames and adds keys."""

from functools import cached_property

import polars as pl

from opsatlas.analysis.cases import syntax
from opsatlas.analysis.cases.learning import Default


class Form:
    """Changes are only noted until the cases are needed, since most forms need never be parsed."""

    def __init__(self, form: str, texts: pl.Series, spellings: pl.Series, runs: set[int]) -> None:
        """`spellings` are the places among `texts` that have this form, and `runs` use them."""
        self.spellings, self.runs = spellings, runs
        self._form, self._texts = form, texts.gather(spellings)
        # For each key as it is now, its fixed value or the key of the texts that has its value.
        self._origins = {key: Default(copy_of=key) for key in syntax.keys_of(form)}

    @property
    def keys(self) -> list[str]:
        """Its own keys in order, and then those that were filled in."""
        return list(self._origins)

    def rename(self, old: str, new: str) -> None:
        """Call a key by another name, if this form has it."""
        self._origins = {new if key == old else key: each for key, each in self._origins.items()}

    def fill(self, defaults: dict[str, Default]) -> None:
        """Add these keys."""
        for key, default in defaults.items():
            self._origins[key] = self._origins[default.copy_of] if default.copy_of else default

    def cases(self) -> pl.DataFrame:
        """The cases as they are now, with a column for each key."""
        parsed = self._parsed
        return pl.DataFrame(
            {
                key: parsed[each.copy_of] if each.copy_of else each.value
                for key, each in self._origins.items()
            }
        )

    def texts(self, order: list[str]) -> pl.Series:
        """The cases as text, with their keys in this order."""
        origins = {key: self._origins[key] for key in order if key in self._origins}
        kept = ",".join(f"{each.copy_of}=" for each in origins.values() if each.copy_of)
        if kept != self._form:
            return syntax.from_columns(self.cases(), list(origins))
        # Every value stays once and in its order, so only the text between the values changes.
        edits, inserted = {}, ""
        for key, origin in origins.items():
            if not origin.copy_of:
                inserted += f",{key}={origin.value}"
            elif inserted or key != origin.copy_of:
                edits[f",{origin.copy_of}="], inserted = f"{inserted},{key}=", ""
        if not edits:
            return self._texts + inserted
        return ("," + self._texts + inserted).str.replace_many(edits).str.strip_prefix(",")

    @cached_property
    def _parsed(self) -> pl.DataFrame:
        return syntax.to_columns(self._texts, self._form)
