"""The whole site as {path: content}."""

import json
import traceback
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2

from opsatlas import progress
from opsatlas.errors import InputError
from opsatlas.render.environment import environment, source_of
from opsatlas.render.files import api, badges, script_data, vocabulary
from opsatlas.render.page import Context, Page
from opsatlas.render.pages import BUILDERS
from opsatlas.render.reports.change_summary import summarise

ASSETS = "assets/opsatlas"
STYLESHEET = f"{ASSETS}/opsatlas.css"
SCRIPT = f"{ASSETS}/main.js"


@dataclass
class Site:
    open_graph: jinja2.Template
    """Link previews, which need the address that the site generator gives a page."""
    files: dict[str, str | bytes] = field(default_factory=dict)
    nav: dict[str, str] = field(default_factory=dict)
    """The path of each page that the navigation lists, by its name there."""
    not_found: str = ""
    """HTML for the 404 page, which is served at any depth and so has no links of its own."""


def render_site(context: Context, overrides: Path | None, *, hide_sidebar: bool = True) -> Site:
    try:
        return _render(context, environment(overrides), hide_sidebar)
    except jinja2.TemplateError as error:
        frames = traceback.extract_tb(error.__traceback__)
        places = [f"{f.filename}:{f.lineno}" for f in frames if f.filename.endswith(".jinja")]
        raise InputError(f"{places[-1] if places else 'template'}: {error.message}") from None


def _render(context: Context, env: jinja2.Environment, hide_sidebar: bool) -> Site:
    atlas, site = context.atlas, Site(env.get_template("theme/open-graph.html"))
    progress.status("Indexing cases")
    shared = {
        "atlas": atlas,
        "names": context.names,
        "site_url": context.site_url,
        "summarise": summarise,
    }
    with ThreadPoolExecutor(1) as pool:
        # Polars releases the interpreter, so this runs beside the rules and the templates.
        parquet = pool.submit(api.cases_parquet, atlas)
        pages = [page for builder in BUILDERS for page in builder(context)]
        for page in progress.counted("Rendering pages", pages):
            path = f"{page.folder}/index.md".lstrip("/")
            variables = (
                shared | {"links": context.links(page.folder), "page": page} | page.variables
            )
            body = env.get_template(f"pages/{page.template}.md.jinja").render(variables)
            site.files[path] = _front_matter(page, hide_sidebar) + body
            site.files.update(page.files)
            if page.tab:
                site.nav[page.tab] = path
        site.files["api/cases.parquet"] = parquet.result()
    site.files["api/summary.json"] = api.summary(atlas)
    site.files["api/rules.json"] = api.rules(atlas)
    feed_links = context.links_from(context.site_url or "../")
    site.files["changes/feed.xml"] = env.get_template("files/feed.xml.jinja").render(
        shared, links=feed_links
    )
    site.files.update(badges.files(context, env))
    site.files.update(script_data.files(context))
    site.files.update(vocabulary.files(context))
    site.files.update(_assets(env))
    site.not_found = env.get_template("parts/not-found.html.jinja").render(shared)
    return site


def _front_matter(page: Page, hide_sidebar: bool) -> str:
    meta: dict[str, Any] = {
        "title": page.title,
        "description": page.description,
        "hide": ["toc", "navigation"] if hide_sidebar else ["toc"],
    }
    # JSON is YAML, and quotes whatever needs it.
    return (
        "---\n" + "".join(f"{key}: {json.dumps(value)}\n" for key, value in meta.items()) + "---\n"
    )


def _assets(env: jinja2.Environment) -> dict[str, str]:
    names = [name for name in env.list_templates() if name.startswith("assets/")]
    styles = "\n".join(source_of(env, name) for name in names if name.endswith(".css"))
    scripts = (name for name in names if name.endswith((".js", ".svg")))
    return {STYLESHEET: styles} | {
        f"{ASSETS}/{name.removeprefix('assets/')}": source_of(env, name) for name in scripts
    }
