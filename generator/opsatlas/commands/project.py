"""What `build` and `serve` share: running MkDocs on a site that has no mkdocs.yml."""

import contextlib
import io
import logging
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import yaml
from mkdocs.exceptions import MkDocsException

from opsatlas.commands.settings import site_settings
from opsatlas.errors import InputError
from opsatlas.plugin.reporting import describe
from opsatlas.render.template_files import template_fault


class _ConfigFile(io.StringIO):
    def close(self) -> None:
        """MkDocs closes its configuration, yet reads it again for each rebuild."""


@contextlib.contextmanager
def mkdocs_errors() -> Iterator[None]:
    """MkDocs logs a plugin's error and then aborts; report it once, as any other command does."""
    logger = logging.getLogger("mkdocs.commands.build")
    logger.addFilter(_below_error)
    try:
        yield
    except Exception as error:
        if isinstance(error, MkDocsException) or template_fault(error):
            raise InputError(describe(error)) from None
        raise
    finally:
        logger.removeFilter(_below_error)


def _below_error(record: logging.LogRecord) -> bool:
    return record.levelno < logging.ERROR


@contextlib.contextmanager
def standalone_config(
    source: str,
    site_url: str,
    history: bool,
    repo_url: str | None,
    templates: Path | None,
    title: str | None,
) -> Iterator[io.StringIO]:
    """The site's mkdocs.yml. It is kept in memory, since a source's URL may hold credentials."""
    # Its notice is for those who chose the theme themselves.
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
    config = site_settings(templates, title)
    config["plugins"]["opsatlas"] = {
        "source": source,
        "history": history,
        "repo_url": repo_url,
        "templates": templates and str(templates),
    }
    with tempfile.TemporaryDirectory(prefix="opsatlas-") as scratch:
        folders = {"docs_dir": f"{scratch}/docs", "site_dir": f"{scratch}/site"}
        Path(folders["docs_dir"]).mkdir()
        yield _ConfigFile(
            yaml.safe_dump(config | folders | {"site_url": site_url or None}, sort_keys=False)
        )
