import sys
from pathlib import Path

import yaml

from opsatlas.commands.output import replacing
from opsatlas.loading.atlas import load_atlas
from opsatlas.render.environment import environment, source_of
from opsatlas.render.page import Context
from opsatlas.render.site import SCRIPT, STYLESHEET, Site, render_site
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
        atlas = load_atlas(open_source(source), history=history, repo_url=repo_url)
        site = render_site(Context(atlas, site_url=site_url), templates)
        env = environment(templates)
        files = {f"docs/{path}": content for path, content in site.files.items()}
        files["mkdocs.yml"] = _config(source_of(env, "theme/mkdocs.yml"), site, site_url, title)
        files["overrides/not-found.html"] = site.not_found
        for name in ("main.html", "404.html", "open-graph.html"):
            files[f"overrides/{name}"] = source_of(env, f"theme/{name}")
        for path, content in files.items():
            (staging / path).parent.mkdir(parents=True, exist_ok=True)
            (staging / path).write_bytes(content.encode() if isinstance(content, str) else content)
    print(f"Wrote the project in {project_dir}; build it with mkdocs or zensical.", file=sys.stderr)
    return 0


def _config(base: str, site: Site, site_url: str, title: str | None) -> str:
    config = yaml.safe_load(base)
    config["site_name"] = title or config["site_name"]
    config["theme"]["custom_dir"] = "overrides"
    config["plugins"] = [{name: options} for name, options in config["plugins"].items()]
    config |= {
        "nav": [{title: path} for title, path in site.nav.items()],
        "not_in_nav": "/*/*/index.md",
        "extra_css": [STYLESHEET],
        "extra_javascript": [{"path": SCRIPT, "type": "module"}],
    }
    return yaml.safe_dump(config | ({"site_url": site_url} if site_url else {}), sort_keys=False)
