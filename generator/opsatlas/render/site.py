"""The whole site as {path: content}."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2

from opsatlas import progress
from opsatlas.errors import InputError
from opsatlas.render.environment import BUILT_IN, environment, read_template, template_fault
from opsatlas.render.files import api, badges, commands, script_data, vocabulary
from opsatlas.render.page import Context, Page
from opsatlas.render.pages import TABS, WITH_RULES, WITHOUT_RULES, Builder
from opsatlas.render.reports import change_summary

ASSETS = "assets/opsatlas"
STYLESHEET = f"{ASSETS}/opsatlas.css"
SCRIPT = f"{ASSETS}/main.js"
FEED = "changes/feed.xml"
NOT_FOUND = "not-found.html"
"""The content of the 404 page, among the theme's templates."""


@dataclass
class Site:
    """The pages as Markdown, and every other file."""

    files: dict[str, str | bytes] = field(default_factory=dict)
    nav: dict[str, str] = field(default_factory=dict)
    """The path of each page that the navigation lists, by its name there."""
    theme: dict[str, str] = field(default_factory=dict)
    """Our templates for the site generator to render, by name."""
    theme_overrides: dict[str, str] = field(default_factory=dict)
    """The user's, which go in front of ours and of the theme's."""


def render_site(context: Context, overrides: Path | None, *, hide_sidebar: bool = True) -> Site:
    """Render everything. A fault in a template is reported with its file and line."""
    try:
        site = _render(context, environment(overrides), hide_sidebar)
    except Exception as error:
        # A template can raise whatever Python can, such as a TypeError.
        if not isinstance(error, InputError) and (fault := template_fault(error)):
            raise InputError(fault) from None
        raise
    site.files |= _assets(overrides)
    ours = _theme_templates(BUILT_IN)
    site.theme_overrides = _theme_templates(overrides) if overrides else {}
    replaced = ours.keys() & site.theme_overrides.keys()
    site.theme |= ours | {f"opsatlas/theme/{name}": ours[name] for name in sorted(replaced)}
    return site


def _render(context: Context, env: jinja2.Environment, hide_sidebar: bool) -> Site:
    atlas, site = context.atlas, Site()
    progress.status("Indexing cases")
    env.globals |= {
        "summarise": change_summary.summarise,
        "suite_note": change_summary.suite_note,
        "OUTCOMES": change_summary.OUTCOMES,
    }
    shared = {
        "atlas": atlas,
        "names": context.names,
        "outlook": context.outlook,
        "later_work": context.later_work,
        "site_url": context.site_url,
    }

    def add_pages(builders: list[Builder]) -> None:
        for page in (page for builder in builders for page in builder(context)):
            progress.status(f"Rendering pages: {page.title}")
            links = context.links(page.folder)
            variables = shared | {"links": links, "page": page} | page.variables
            body = env.get_template(f"pages/{page.template}.md.jinja").render(variables)
            head = _front_matter(page, links.file(FEED), hide_sidebar)
            site.files[_path(page.folder)] = head + body
            site.files.update(page.files)

    # The second core first finds the rules, and then makes the files that Polars writes.
    with closing(atlas.rule_book.work), ThreadPoolExecutor(1) as thread:
        add_pages(WITHOUT_RULES)
        site.files.update(badges.files(context, env))
        site.files.update(script_data.files(context))
        site.files.update(vocabulary.files(context))
        from_frames = thread.submit(_from_frames, context)
        add_pages(WITH_RULES)
    progress.status()
    site.files |= from_frames.result()
    site.nav = {title: _path(folder) for folder, title in TABS.items()}
    feed_links = context.links_from(context.site_url or "../")
    site.files |= {
        "api/summary.json": api.summary(atlas),
        "api/rules.json": api.rules(atlas),
        FEED: env.get_template("files/feed.xml.jinja").render(shared, links=feed_links),
    }
    site.theme[NOT_FOUND] = env.get_template("parts/not-found.html.jinja").render(shared)
    return site


def _from_frames(context: Context) -> dict[str, str | bytes]:
    parquet = api.cases_parquet(context.atlas)
    return {"api/cases.parquet": parquet, **dict(commands.files(context))}


def _path(folder: str) -> str:
    return f"{folder}/index.md".lstrip("/")


def _front_matter(page: Page, feed: str, hide_sidebar: bool) -> str:
    meta: dict[str, Any] = {
        "title": page.title,
        "description": page.description,
        "feed": feed,
        "hide": ["toc", "navigation"] if hide_sidebar else ["toc"],
    }
    # JSON is YAML, and quotes whatever needs it.
    lines = "".join(f"{key}: {json.dumps(value)}\n" for key, value in meta.items())
    return f"---\n{lines}---\n"


def _assets(overrides: Path | None) -> dict[str, str | bytes]:
    """Every file of `assets/`, with the stylesheets joined. A user's come last, and so win."""
    files: dict[str, bytes] = {}
    for folder in (root / "assets" for root in (BUILT_IN, overrides) if root):
        for path in sorted(folder.rglob("[!.]*")):
            if path.is_file():
                name = path.relative_to(folder).as_posix()
                files.pop(name, None)
                files[name] = path.read_bytes()
    styles = [files.pop(name) for name in list(files) if name.endswith(".css")]
    return {STYLESHEET: b"\n".join(styles), **{f"{ASSETS}/{n}": data for n, data in files.items()}}


def _theme_templates(root: Path) -> dict[str, str]:
    folder = root / "theme"
    paths = sorted(folder.rglob("*.html"))
    return {path.relative_to(folder).as_posix(): read_template(path) for path in paths}
