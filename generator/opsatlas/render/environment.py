"""The one Jinja environment, with a user's templates in front of ours."""

import json
import re
import traceback
from pathlib import Path

import jinja2
import opsatlas_templates
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

from opsatlas import cache
from opsatlas.errors import printable
from opsatlas.render import phrases
from opsatlas.render.addresses import commit_link

BUILT_IN = Path(opsatlas_templates.__file__).parent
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


class CompiledTemplates(jinja2.BytecodeCache):
    """Keeps compiled templates in the user's cache folder. Jinja checks each against its source."""

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(cache.load(f"template {bucket.key}") or b"")

    def dump_bytecode(self, bucket: Bucket) -> None:
        cache.store(f"template {bucket.key}", bucket.bytecode_to_string())


def read_template(path: Path) -> str:
    """The text of a file among the templates."""
    return path.read_text("utf-8-sig", errors="replace")


def template_fault(error: BaseException) -> str:
    """The error with its template's file and line, or "" if no template caused it."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{f.filename}:{f.lineno}" for f in frames if not f.filename.endswith((".py", ">"))]
    if not (places or isinstance(error, jinja2.TemplateError)):
        return ""
    cause = f"{type(error).__name__}: {printable(str(error))}"
    return f"{places[-1] if places else 'template'}: {cause}"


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
