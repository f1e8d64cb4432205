"""`opsatlas build`: write the site."""

import sys
from pathlib import Path
from typing import cast

lazy from mkdocs.commands.build import build
lazy from mkdocs.config import load_config

from opsatlas import progress
from opsatlas.worker.process import Worker
lazy from opsatlas.commands.output import replacing
lazy from opsatlas.commands.project import mkdocs_errors, standalone_config
lazy from opsatlas.plugin import OpsAtlasPlugin


def run(
    source: str,
    site_dir: Path,
    site_url: str,
    history: bool,
    repo_url: str | None,
    templates: Path | None,
    title: str | None = None,
) -> int:
    with (
        # The worker loads Polars while we load MkDocs, which is why those imports are lazy.
        Worker() as worker,
        replacing(site_dir, "build") as staging,
        standalone_config(source, site_url, history, repo_url, templates, title) as config_file,
        mkdocs_errors(),
    ):
        config = load_config(config_file, site_dir=str(staging))
        cast(OpsAtlasPlugin, config.plugins["opsatlas"]).worker = worker
        config.plugins.on_startup(command="build", dirty=False)
        try:
            build(config)
        finally:
            config.plugins.on_shutdown()
    progress.status()
    print(f"Built the site in {site_dir}", file=sys.stderr)
    return 0
