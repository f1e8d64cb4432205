"""`opsatlas export`: write the pages as a project that needs no plugin."""

import sys
from pathlib import Path
from typing import Any

import yaml

from opsatlas.commands.output import replacing
from opsatlas.commands.settings import site_settings
from opsatlas.loading.atlas import load_atlas
from opsatlas.loading.warnings import log_warnings
from opsatlas.render.draft import render_site
from opsatlas.render.page import Context
from opsatlas.render.site import SCRIPT, STYLESHEET, Site, write_files
from opsatlas.sources import open_source


def run(
    source: str,
    project_dir: Path,
    site_url: str,
    history: bool,
    repo_url: str | None,
    templates: Path | None,
    title: str | None = None,
) -> int:
    with replacing(project_dir, "export") as staging:
        opened = open_source(source)
        atlas = load_atlas(opened, history=history, repo_url=repo_url)
        log_warnings(atlas, opened)
        site = render_site(Context(atlas, site_url=site_url), templates)
        theme = site.theme | site.theme_overrides
        files = {f"docs/{path}": content for path, content in site.files.items()}
        files |= {f"overrides/{name}": text for name, text in theme.items()}
        files["mkdocs.yml"] = _config(site_settings(templates, title), site, site_url)
        write_files(files, staging)
    print(f"Wrote the project in {project_dir}; build it with mkdocs or zensical.", file=sys.stderr)
    return 0


def _config(config: dict[str, Any], site: Site, site_url: str) -> str:
    config["theme"]["custom_dir"] = "overrides"
    config["plugins"] = [{name: options} for name, options in config["plugins"].items()]
    config |= {
        "nav": [{title: path} for title, path in site.nav.items()],
        "not_in_nav": "/*/*/index.md",
        "extra_css": [STYLESHEET, *config.get("extra_css", ())],
        "extra_javascript": [
            {"path": SCRIPT, "type": "module"},
            *config.get("extra_javascript", ()),
        ],
    }
    return yaml.safe_dump(config | ({"site_url": site_url} if site_url else {}), sort_keys=False)
