"""The one Jinja environment, with a user's templates in front of ours."""

import json
import re
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from opsatlas.errors import printable
from opsatlas.render import phrases
from opsatlas.render.addresses import commit_link
from opsatlas.render.template_files import BUILT_IN, CompiledTemplates

_FITS_A_ROW_HEADING = 20


def environment(overrides: Path | None) -> jinja2.Environment:
    """The environment for a site. It is made anew each time, so that it sees a new override."""
    ours = jinja2.FileSystemLoader(BUILT_IN)
    loaders: list[jinja2.BaseLoader] = [jinja2.FileSystemLoader(overrides)] if overrides else []
    # The prefix lets an override extend the template that it replaces.
    loaders += [ours, jinja2.PrefixLoader({"opsatlas": ours})]
    return _environment(jinja2.ChoiceLoader(loaders), autoescape=True)


def report_environment() -> jinja2.Environment:
    """The environment for what the commands print, which is not HTML."""
    return _environment(jinja2.FileSystemLoader(BUILT_IN), autoescape=False)


def _environment(loader: jinja2.BaseLoader, *, autoescape: bool) -> jinja2.Environment:
    env = jinja2.Environment(
        loader=loader,
        bytecode_cache=CompiledTemplates(),
        auto_reload=False,
        autoescape=autoescape,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    env.filters |= {
        "count_of": phrases.count,
        "share": phrases.share,
        "plain": phrases.plain,
        "listed": phrases.listed,
        "thousands": "{:,}".format,
        "breakable": _breakable,
        "with_code": _with_code,
        "markdown_text": markdown_text,
        "inert": inert,
        "json": json.dumps,
        "printable": printable,
    }
    env.globals |= {
        "STATUS_NAMES": phrases.STATUS_NAMES,
        "commit_link": commit_link,
        "GLYPHS": phrases.GLYPHS,
        "FAILURE_GLYPH": phrases.FAILURE_GLYPH,
    }
    return env


def _breakable(name: str) -> str:
    """A name that is too long for a heatmap's first column may break after an underscore."""
    return Markup("_<wbr>").join(name.split("_")) if len(name) > _FITS_A_ROW_HEADING else name


def _with_code(text: str) -> Markup:
    return Markup(re.sub("`([^`]*)`", r"<code>\1</code>", str(escape(text))))


def markdown_text(name: str) -> str:
    """A name from a table, which holds no HTML, safe from Markdown too."""
    # An underscore starts or ends emphasis unless it stands between two letters or digits.
    return re.sub(r"[\[\]#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", name)


def inert(name: str) -> str:
    """A name in a PR comment, where all but a plain word could pass for a link or an emoji."""
    return name if re.fullmatch(r"[A-Za-z0-9]{1,20}", name) else f"`{name}`"
