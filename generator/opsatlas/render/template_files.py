"""Templates as files: where ours lie, their compiled form, and the place of a fault in one."""

import contextlib
import traceback
from collections.abc import Iterator
from pathlib import Path

import jinja2
import opsatlas_templates
from jinja2.bccache import Bucket

from opsatlas import cache
from opsatlas.errors import InputError, printable

BUILT_IN = Path(opsatlas_templates.__file__).parent


class CompiledTemplates(jinja2.BytecodeCache):
    """Keeps compiled templates in the user's cache folder. Jinja checks each against its source."""

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(cache.load(_cache_key(bucket)) or b"")

    def dump_bytecode(self, bucket: Bucket) -> None:
        cache.store(_cache_key(bucket), bucket.bytecode_to_string())


def _cache_key(bucket: Bucket) -> str:
    """A template compiles to other code where a plugin has changed the environment."""
    env = bucket.environment
    functions = [*env.filters.items(), *env.tests.items(), ("finalize", env.finalize)]
    arguments = {name: getattr(each, "jinja_pass_arg", bool(each)) for name, each in functions}
    escapes = getattr(env.autoescape, "__qualname__", env.autoescape)
    spacing = env.trim_blocks, env.lstrip_blocks, env.keep_trailing_newline
    return f"template {bucket.key} {arguments} {escapes} {spacing} {[*env.extensions]}"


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


@contextlib.contextmanager
def faults_as_input_errors() -> Iterator[None]:
    """A template can raise whatever Python can, such as a TypeError. That is the user's to mend."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, InputError) and (fault := template_fault(error)):
            raise InputError(fault) from None
        raise
