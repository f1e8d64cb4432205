"""The MkDocs adapter. Each hook says why it exists, and leaves the work to another module."""

import posixpath
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2
from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files, get_files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
lazy from mkdocs.livereload import LiveReloadServer

from opsatlas.plugin import host_files, navigation, our_files, precompiling, reporting, theme
from opsatlas.plugin.options import OpsAtlasConfig
from opsatlas.render import blocks
from opsatlas.render.site import SCRIPT, STYLESHEET
from opsatlas.sources import open_source
from opsatlas.sources.model import Source
from opsatlas.worker.delivery import Delivery
from opsatlas.worker.messages import Job, Outline
from opsatlas.worker.process import Worker
lazy from opsatlas.plugin.watching import Watcher


class OpsAtlasPlugin(BasePlugin[OpsAtlasConfig]):
    """Adds the support pages to a site."""

    def __init__(self) -> None:
        self.worker = Worker()
        """`opsatlas build` puts one here that it started before it loaded MkDocs."""
        self._delivery: Delivery
        self._last_good: Delivery
        self._source: Source
        self._theme: jinja2.Environment
        self._files: Files
        self._pages: dict[str, str] = {}
        """Our pages: from the path in the whole site to the path that the worker knows."""
        self._is_serving = False
        self._watcher: Watcher | None = None
        self._failure = ""
        """While this is set, a build shows the last good pages with it on top."""

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Under `serve`, keep the worker for rebuilds. Having this hook keeps us alive too."""
        self._is_serving = command == "serve"

    def on_config(self, config: MkDocsConfig) -> None:
        """Check the options, and add our script and stylesheet to every page."""
        self.config.path = self.config.path.strip("/")
        if not re.fullmatch(r"(?:\w[\w.-]*(?:/\w[\w.-]*)*)?", self.config.path):
            raise PluginError(
                f"opsatlas: path '{self.config.path}' must be a folder such as ggml/ops."
            )
        script = ExtraScriptValue(self._mounted(SCRIPT))
        script.type = "module"
        config.extra_javascript.append(script)
        # Ours goes first, so that the site's own styles win.
        config.extra_css.insert(0, self._mounted(STYLESHEET))

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """Start the job. Whatever can fail must do so before MkDocs empties a previous site."""
        with reporting.through_mkdocs():
            self._delivery = self._last_good if self._failure else self._start_job(config)
        if any(Path(config.site_dir).glob("*")):
            self._checked_outline(get_files(config))

    @event_priority(-50)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        """Add our files. This runs late, to see the pages that other plugins generate."""
        outline = self._checked_outline(files)
        self._delivery.write_data_files(Path(config.site_dir, self.config.path))
        kept = host_files.without_tables(files, self._source)
        tabs = {title: self._mounted(path) for title, path in outline.site.nav.items()}
        navigation.add_tabs(config, kept, tabs, self.config.nav_title if self.config.path else "")
        self._pages = {self._mounted(path): path for path in outline.pages}
        for file in our_files.generated(self._delivery, config, self._mounted):
            kept.append(file)
        return kept

    def on_nav(self, nav: Navigation, /, *, files: Files, **_: Any) -> None:
        """Show each op, model, backend and type as a part of its section."""
        navigation.place_under_indexes(files, self._pages)

    def on_env(self, env: jinja2.Environment, /, *, files: Files, **_: Any) -> None:
        """Put the user's `theme/` templates in front of the theme's. The files are final by now."""
        theme.extend(env, self._delivery.outline.site)
        self._theme, self._files = env, files

    @event_priority(100)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        """Finish our pages. This runs first, so that a minifier gets them whole."""
        uri = page.file.src_uri
        if uri not in self._pages:
            return output
        output = theme.with_head_tags(output, self._theme, page, config)
        with reporting.through_mkdocs():
            own = self._delivery.blocks_of(self._pages[uri])
            output = blocks.put_back(output, own, uri)
        # MkDocs checks links to anchors once all pages are written.
        page.present_anchor_ids = {*(page.present_anchor_ids or ()), *blocks.anchors(own)}
        return theme.with_error(output, self._failure) if self._failure else output

    @event_priority(100)
    def on_post_template(self, output: str, /, *, template_name: str, **_: Any) -> str:
        """Put the question box on the theme's 404 page, again ahead of a minifier."""
        site = self._delivery.outline.site
        return theme.with_question_box(output, site) if template_name == "404.html" else output

    @event_priority(100)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        """Wait for the data files. This runs first, so that other plugins see a whole site."""
        with reporting.through_mkdocs():
            self._delivery.finish()
        written = map(self._mounted, self._delivery.outline.data_paths)
        our_files.remove_unwanted(written, self._files, Path(config.site_dir))
        self._last_good = self._delivery
        if not self._is_serving:
            self.worker.stop()

    def on_build_error(self, *, error: Exception) -> None:
        """Drop the job. The next one gets a new worker."""
        self.worker.stop()

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[[], None]
    ) -> None:
        """Rebuild when the tables, their commit or a template changes, and survive a failure."""
        self._watcher = Watcher(lambda: self._open(config), self._source, self._overrides)
        self._watcher.start(server)
        server.builder = lambda: self._rebuild(builder)

    def on_shutdown(self) -> None:
        """Stop watching and working."""
        self.worker.stop()
        if self._watcher:
            self._watcher.stop()
            self._watcher = None

    @property
    def _overrides(self) -> Path | None:
        return Path(self.config.templates) if self.config.templates else None

    def _mounted(self, path: str) -> str:
        return f"{self.config.path}/{path}" if self.config.path else path

    def _open(self, config: MkDocsConfig) -> Source:
        return open_source(self.config.source, Path(config.config_file_path or "").parent)

    def _checked_outline(self, files: Files) -> Outline:
        with reporting.through_mkdocs():
            outline = self._delivery.outline
        host_files.refuse_collisions(files, map(self._mounted, outline.paths))
        return outline

    def _start_job(self, config: MkDocsConfig) -> Delivery:
        self.worker.start()
        self._source = self._open(config)
        site_url = posixpath.join(config.site_url, self._mounted("")) if config.site_url else ""
        # Without tabs the sidebar is the only way to the other pages.
        has_tabs = "navigation.tabs" in (config.theme.get("features") or ())
        job = Job(
            self._source,
            self.config.history,
            self.config.repo_url,
            self._overrides,
            config.use_directory_urls,
            site_url,
            hide_sidebar=has_tabs and not self.config.path,
            is_last=not self._is_serving,
        )
        self.worker.send(job)
        precompiling.compile_templates(config.theme)
        return Delivery(self.worker)

    def _rebuild(self, build: Callable[[], None]) -> None:
        # After a failed build, MkDocs would leave every request waiting.
        try:
            build()
        except Exception as error:  # noqa: BLE001 (a template can raise anything)
            self._failure = reporting.describe(error)
            reporting.log.error("%s\nServing the last good pages for now.", self._failure)
            build()
        finally:
            self._failure = ""
