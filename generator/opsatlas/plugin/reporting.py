"""Passing our warnings and errors to MkDocs."""

import contextlib
import logging
from collections.abc import Iterator

from mkdocs.exceptions import BuildError, PluginError

from opsatlas.errors import InputError
from opsatlas.render.template_files import template_fault

log = logging.getLogger("mkdocs.plugins.opsatlas")
"""`--strict` counts only the warnings of loggers below `mkdocs`."""


class _Forwarder(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        log.log(record.levelno, "%s", record.getMessage())


@contextlib.contextmanager
def through_mkdocs() -> Iterator[None]:
    """Within this block our warnings are MkDocs's, and bad input stops it without a traceback."""
    ours, forwarder = logging.getLogger("opsatlas"), _Forwarder()
    ours.addHandler(forwarder)
    ours.propagate = False
    try:
        yield
    except (InputError, OSError) as error:
        raise PluginError(str(error)) from None
    finally:
        ours.removeHandler(forwarder)
        ours.propagate = True


def describe(error: BaseException) -> str:
    """Why a build failed. MkDocs hides a plugin's error behind a bare "Aborted"."""
    if isinstance(error.__context__, BuildError):
        return str(error.__context__)
    return template_fault(error) or str(error)
