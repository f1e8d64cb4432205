"""Making a site: first every file and what each page will say, and then the pages' text."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

from opsatlas import progress
from opsatlas.render.environment import environment
from opsatlas.render.files import api, badges, commands, script_data, vocabulary
from opsatlas.render.given_files import given_files
from opsatlas.render.page import Context, Page
from opsatlas.render.pages import TABS, WITH_RULES, WITHOUT_RULES, Builder
from opsatlas.render.reports import change_summary
from opsatlas.render.site import FEED, NOT_FOUND, Site
from opsatlas.render.template_files import faults_as_input_errors

_PARQUET = "api/cases.parquet"


def render_site(context: Context, overrides: Path | None) -> Site:
    """Render everything."""
    draft = Draft(context, overrides)
    with ThreadPoolExecutor(1) as thread:
        large_files = thread.submit(draft.large_files)
        draft.site.files |= draft.pages() | large_files.result()
    return draft.site


class Draft:
    """A site in three parts, since MkDocs can start on the first while the others are made.

    `site` lacks the `pages`, and has each of the `large_files` empty.
    """

    def __init__(
        self, context: Context, overrides: Path | None, *, hide_sidebar: bool = True
    ) -> None:
        progress.status("Indexing cases")
        self.site = given_files(overrides)
        self.site.nav = {title: _path(folder) for folder, title in TABS.items()}
        self._context, self._hide_sidebar = context, hide_sidebar
        self._pages: list[Page] = []
        self._with_blocks = True
        self._env = environment(overrides)
        self._env.globals |= {
            "summarise": change_summary.summarise,
            "suite_note": change_summary.suite_note,
            "OUTCOMES": change_summary.OUTCOMES,
            "with_blocks": lambda: self._with_blocks,
        }
        self._shared = {
            "atlas": context.atlas,
            "names": context.names,
            "outlook": context.outlook,
            "later_work": context.later_work,
            "site_url": context.site_url,
        }
        with faults_as_input_errors():
            self._prepare()

    def pages(self, *, with_blocks: bool = True) -> dict[str, str]:
        """The Markdown by path. It is made in a moment if the blocks of HTML are left empty."""
        self._with_blocks = with_blocks
        with faults_as_input_errors():
            return {
                _path(page.folder): self._markdown(page)
                for page in progress.counted("Rendering pages", self._pages)
            }

    def large_files(self) -> dict[str, bytes]:
        """The files that Polars writes, with an entry for each row or spelling."""
        parquet = api.cases_parquet(self._context.atlas)
        return {_PARQUET: parquet, **dict(commands.files(self._context))}

    def _prepare(self) -> None:
        context, env, files = self._context, self._env, self.site.files
        # The rules are found on the second core in the meantime.
        with closing(context.atlas.rule_book.work):
            self._add_pages(WITHOUT_RULES)
            files.update(badges.files(context, env))
            files.update(script_data.files(context))
            files.update(vocabulary.files(context))
            self._add_pages(WITH_RULES)
        large = [_PARQUET, *(commands.path(context, op) for op in context.atlas.indexes)]
        files |= dict.fromkeys(large, b"")
        feed_links = context.links_from(context.site_url or "../")
        files |= {
            "api/summary.json": api.summary(context.atlas),
            "api/rules.json": api.rules(context.atlas),
            FEED: env.get_template("files/feed.xml.jinja").render(self._shared, links=feed_links),
        }
        not_found = env.get_template("parts/not-found.html.jinja")
        self.site.theme[NOT_FOUND] = not_found.render(self._shared)

    def _add_pages(self, builders: list[Builder]) -> None:
        for page in (page for builder in builders for page in builder(self._context)):
            progress.status(f"Preparing pages: {page.title}")
            self._pages.append(page)
            self.site.files.update(page.files)

    def _markdown(self, page: Page) -> str:
        links = self._context.links(page.folder)
        variables = self._shared | {"links": links, "page": page} | page.variables
        body = self._env.get_template(f"pages/{page.template}.md.jinja").render(variables)
        return _front_matter(page, links.file(FEED), self._hide_sidebar) + body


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
