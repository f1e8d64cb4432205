"""`opsatlas serve`: show the site, and rebuild it when something changes."""

import errno
import gc
import logging
from pathlib import Path

from mkdocs.commands.serve import serve

from opsatlas.commands.project import mkdocs_errors, standalone_config
from opsatlas.errors import InputError

_CANNOT_LISTEN = {errno.EADDRINUSE, errno.EADDRNOTAVAIL, errno.EACCES}


def run(
    source: str,
    dev_addr: str,
    history: bool,
    repo_url: str | None,
    templates: Path | None,
    title: str | None = None,
) -> int:
    # Unlike the other commands, this one runs for long and leaves old sites behind.
    gc.enable()
    logging.getLogger("mkdocs.livereload").setLevel(logging.INFO)
    with (
        standalone_config(source, "", history, repo_url, templates, title) as config_file,
        mkdocs_errors(),
    ):
        try:
            serve(config_file, dev_addr=dev_addr)  # type: ignore[arg-type]  # it takes open files
        except OSError as error:
            if error.errno not in _CANNOT_LISTEN or error.filename:
                raise
            raise InputError(
                f"Cannot listen on {dev_addr}: {error.strerror}. Choose another with -a HOST:PORT."
            ) from None
    return 0
