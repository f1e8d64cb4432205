"""The one Jinja environment, with a user's templates in front of ours."""

import json
import re
from functools import cache
from pathlib import Path
from types import CodeType

import jinja2
import opsatlas_templates
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

from opsatlas.errors import printable
from opsatlas.render import words

BUILT_IN = Path(opsatlas_templates.__file__).parent


class MemoryBytecodeCache(jinja2.BytecodeCache):
    def __init__(self) -> None:
        self._compiled: dict[tuple[str, str], CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._compiled.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._compiled[bucket.key, bucket.checksum] = bucket.code


_COMPILED = MemoryBytecodeCache()


def environment(overrides: Path | None) -> jinja2.Environment:
    """A new one each time, which notices an override that has been added since."""
    ours = jinja2.FileSystemLoader(BUILT_IN)
    loaders: list[jinja2.BaseLoader] = [jinja2.FileSystemLoader(overrides)] if overrides else []
    # The prefix lets an override extend the template that it replaces.
    loaders += [ours, jinja2.PrefixLoader({"opsatlas": ours})]
    env = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        bytecode_cache=_COMPILED,
        auto_reload=False,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    env.filters |= {
        "count_of": words.count,
        "share": words.share,
        "plain": words.plain,
        "thousands": "{:,}".format,
        "with_code": _with_code,
        "markdown_text": markdown_text,
        "json": json.dumps,
        "printable": printable,
    }
    env.globals |= {"STATUS_NAMES": words.STATUS_NAMES, "GLYPHS": words.GLYPHS}
    return env


def source_of(env: jinja2.Environment, name: str) -> str:
    """A file among the templates, as it is."""
    assert env.loader
    return env.loader.get_source(env, name)[0]


@cache
def _with_code(text: str) -> Markup:
    return Markup(re.sub("`([^`]*)`", r"<code>\1</code>", str(escape(text))))


def markdown_text(name: str) -> str:
    """A name from a table, which holds no HTML, safe from Markdown too."""
    return re.sub(r"[\[\]#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", name)
