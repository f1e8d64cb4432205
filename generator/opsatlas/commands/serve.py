import logging
from pathlib import Path

from mkdocs.commands.serve import serve

from opsatlas.commands.project import mkdocs_errors, standalone_config


def run(
    source: str,
    dev_addr: str,
    history: bool,
    repo_url: str | None,
    templates: Path | None,
    title: str | None = None,
) -> int:
    logging.getLogger("mkdocs.livereload").setLevel(logging.INFO)
    with (
        standalone_config(source, "", history, repo_url, templates, title) as config_file,
        mkdocs_errors(),
    ):
        serve(config_file, dev_addr=dev_addr)  # type: ignore[arg-type]  # it takes open files too
    return 0
