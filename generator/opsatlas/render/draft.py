"""Making a site: first what each page will say, and then the pages' text and the data files."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from opsatlas import progress
from opsatlas.render.environment import environment
from opsatlas.render.files import api, badges, commands, script_data, vocabulary
from opsatlas.render.given_files import given_files
from opsatlas.render.page import Context, Makers, Page
from opsatlas.render.pages import BUILDERS, TABS
from opsatlas.render.reports import change_summary
from opsatlas.render.site import FEED, NOT_FOUND, Contents, Site
from opsatlas.render.template_files import faults_as_input_errors


def render_site(context: Context, overrides: Path | None) -> Site:
    """Render everything."""
    draft = Draft(context, overrides)
    draft.site.files |= dict(draft.pages()) | draft.data_files
    return draft.site


class Draft:
    """A site in three parts, since MkDocs can start on the first while the others are made.

    They are `site`, which has only the assets among its files; `pages`; and `data_files`.
    """

    def __init__(
        self, context: Context, overrides: Path | None, *, hide_sidebar: bool = True
    ) -> None:
        progress.status("Indexing cases")
        self._context, self._hide_sidebar = context, hide_sidebar
        self._with_blocks = True
        self._env = environment(overrides)
        self._env.globals |= {
            "summarise": change_summary.summarise,
            "suite_note": change_summary.suite_note,
            "OUTCOMES": change_summary.OUTCOMES,
            "with_blocks": lambda: self._with_blocks,
        }
        self._pages: list[Page] = []
        # The second core finds the rules, and makes the files that Polars writes, in the meantime.
        with closing(context.atlas.rule_book.work):
            thread = ThreadPoolExecutor(1)
            self._parquet = thread.submit(api.cases_parquet, context.atlas)
            self._commands = thread.submit(commands.by_op, context.atlas)
            thread.shutdown(wait=False)
            for page in (page for builder in BUILDERS for page in builder(context)):
                progress.status(f"Preparing pages: {page.title}")
                self._pages.append(page)
        self.site = given_files(overrides)
        self.site.nav = {title: _path(folder) for folder, title in TABS.items()}
        self.site.theme[NOT_FOUND] = self._render("parts/not-found.html.jinja")

    def pages(self, *, with_blocks: bool = True) -> Iterator[tuple[str, str]]:
        """Each page's path and Markdown. They take a moment if their blocks are left empty."""
        for page in progress.counted("Rendering pages", self._pages):
            # The `block` macro is imported, so it sees only globals, and reads this through one.
            self._with_blocks = with_blocks
            links = self._context.links(page.folder)
            variables = {"links": links, "page": page} | page.variables
            variables |= page.block_variables() if with_blocks else {}
            body = self._render(f"pages/{page.template}.md.jinja", **variables)
            head = _front_matter(page, links.file(FEED), self._hide_sidebar)
            yield _path(page.folder), head + body

    @property
    def data_paths(self) -> list[str]:
        """The paths of `data_files`, which are known before those are made."""
        return list(self._makers)

    @cached_property
    def data_files(self) -> Contents:
        """The JSON, the Parquet file, the badges and the feed."""
        with faults_as_input_errors():
            return {path: make() for path, make in self._makers.items()}

    @cached_property
    def _makers(self) -> Makers:
        context, atlas = self._context, self._context.atlas
        feed_links = context.links_from(context.site_url or "../")
        return {
            "api/summary.json": partial(api.summary, atlas),
            "api/rules.json": partial(api.rules, atlas),
            FEED: partial(self._render, "files/feed.xml.jinja", links=feed_links),
            **badges.files(context, self._env),
            **script_data.files(context),
            **vocabulary.files(context),
            **{path: make for page in self._pages for path, make in page.files.items()},
            "api/cases.parquet": self._parquet.result,
            **commands.files(context, self._commands),
        }

    def _render(self, template: str, /, **variables: Any) -> str:
        context = self._context
        shared = {
            "atlas": context.atlas,
            "names": context.names,
            "outlook": context.outlook,
            "later_work": context.later_work,
            "site_url": context.site_url,
        }
        with faults_as_input_errors():
            return self._env.get_template(template).render(shared | variables)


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
