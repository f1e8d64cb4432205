"""The MkDocs adapter: it adds the rendered site's files to a build."""

import os
import posixpath
import re
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import escape
from mkdocs.config import config_options as option
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel, get_files
from mkdocs.structure.pages import Page
from mkdocs.utils import nest_paths

from opsatlas.errors import InputError
from opsatlas.loading.atlas import load_atlas
from opsatlas.render import embedding
from opsatlas.render.environment import BUILT_IN, MemoryBytecodeCache
from opsatlas.render.page import Context
from opsatlas.render.site import SCRIPT, STYLESHEET, Site, render_site
from opsatlas.sources import open_source
from opsatlas.sources.model import NOTES_FILE, TABLES_FOLDER
from opsatlas.tables.collection import Remembered

log = get_plugin_logger(__name__)


class OpsAtlasConfig(Config):
    source = option.Type(str, default=TABLES_FOLDER)
    """The tables: a SOURCE as on the command line, relative to mkdocs.yml."""
    path = option.Type(str, default="")
    """The folder of the site under which the pages go."""
    nav_title = option.Type(str, default="Op support")
    """The pages' section in the navigation, when `path` is set."""
    history = option.Type(bool, default=True)
    """Whether to read the source's git log for `changes/`. Dates are read either way."""
    repo_url = option.Optional(option.Type(str))
    """The repository that commits and PRs link to; by default the source's origin."""
    templates = option.Optional(option.Dir(exists=True))
    """A folder of templates that replace the built-in ones of the same name."""


class OpsAtlasPlugin(BasePlugin[OpsAtlasConfig]):
    def __init__(self) -> None:
        self._site: Site | None = None
        self._tables_folder: Path | None = None
        self._raw_files: set[Path] = set()
        self._remembered: Remembered | None = None
        self._stale_because = ""
        self._compiled_theme = MemoryBytecodeCache()
        self._blocks: dict[str, list[str]] = {}

    def on_startup(self, *, command: str, dirty: bool) -> None:
        # Defining this hook also keeps the instance, and so its last good site, across rebuilds.
        self._site = None
        self._remembered = {} if command == "serve" else None

    def on_config(self, config: MkDocsConfig) -> None:
        self.config.path = self.config.path.strip("/")
        if not re.fullmatch(r"(?:\w[\w.-]*(?:/\w[\w.-]*)*)?", self.config.path):
            raise PluginError(
                f"opsatlas: path '{self.config.path}' must be a folder such as ggml/ops."
            )
        script = option.ExtraScriptValue(self._mounted(SCRIPT))
        script.type = "module"
        config.extra_javascript.append(script)
        # First, so that the site's own styles win.
        config.extra_css.insert(0, self._mounted(STYLESHEET))

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """Whatever can fail happens here, before MkDocs empties the previous site."""
        try:
            self._site, self._stale_because = self._render(config), ""
        except (InputError, OSError) as error:
            if self._site is None or self._remembered is None:
                raise PluginError(str(error)) from None
            log.error("%s\nServing the last good pages until this is fixed.", error)
            self._stale_because = str(error)
        self._refuse_collisions(get_files(config), config)

    @event_priority(-50)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        assert self._site
        self._refuse_collisions(files, config)
        kept = Files(file for file in files if not self._is_private(file))
        self._extend_nav(kept, config)
        self._blocks = {}
        for path, content in self._site.files.items():
            uri = self._mounted(path)
            if path.endswith(".md") and isinstance(content, str):
                content, self._blocks[uri] = embedding.set_aside(content)
            kept.append(
                File.generated(config, uri, content=content, inclusion=InclusionLevel.NOT_IN_NAV)
            )
        return kept

    def on_env(self, env: jinja2.Environment, /, **_: Any) -> None:
        # MkDocs would compile the theme's templates again for each rebuild.
        env.bytecode_cache = env.bytecode_cache or self._compiled_theme

    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> None:
        if blocks := self._blocks.get(page.file.src_uri):
            page.present_anchor_ids = {*(page.present_anchor_ids or ()), *embedding.anchors(blocks)}

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        blocks = self._blocks.get(page.file.src_uri)
        if blocks is None:
            return output
        if self._stale_because and blocks:
            notice = f'<pre class="oa-error" role="alert">{escape(self._stale_because)}</pre>'
            blocks = [notice + blocks[0], *blocks[1:]]
        assert self._site
        has_tags = '"og:title"' in output
        head = "" if has_tags else self._site.open_graph.render(page=page, config=config)
        return embedding.put_back(output.replace("</head>", f"{head}</head>", 1), blocks)

    def on_post_template(self, output: str, /, *, template_name: str, **_: Any) -> str:
        assert self._site
        return (
            embedding.into_404(output, self._site.not_found)
            if template_name == "404.html"
            else output
        )

    def on_serve(self, server: LiveReloadServer, /, **_: Any) -> None:
        if self._tables_folder and self._tables_folder.is_dir():
            server.watch(str(self._tables_folder), recursive=False)
        for folder in filter(None, (self._overrides, BUILT_IN)):
            server.watch(str(folder))

    @property
    def _overrides(self) -> Path | None:
        return Path(self.config.templates) if self.config.templates else None

    def _mounted(self, path: str) -> str:
        return posixpath.join(self.config.path, path)

    def _render(self, config: MkDocsConfig) -> Site:
        source = open_source(self.config.source, Path(config.config_file_path or "").parent)
        atlas = load_atlas(
            source,
            history=self.config.history,
            repo_url=self.config.repo_url,
            remembered=self._remembered,
        )
        if source.folder:
            self._tables_folder = Path(os.path.normpath(source.folder.absolute()))
            names = [NOTES_FILE, *(table.name for table in atlas.collection.tables)]
            self._raw_files = {(source.folder / name).resolve() for name in names}
        site_url = posixpath.join(config.site_url, self._mounted("")) if config.site_url else ""
        # Without tabs the sidebar is the only way to the other pages.
        has_tabs = "navigation.tabs" in (config.theme.get("features") or ())
        context = Context(atlas, config.use_directory_urls, site_url)
        return render_site(context, self._overrides, hide_sidebar=has_tabs and not self.config.path)

    def _is_private(self, file: File) -> bool:
        """The raw tables stay out of the site, and so does whatever a link among them leads to."""
        if not (self._tables_folder and file.abs_src_path):
            return False
        path, target = Path(file.abs_src_path), Path(file.abs_src_path).resolve()
        leaves = not target.is_relative_to(self._tables_folder.resolve())
        return target in self._raw_files or (leaves and path.is_relative_to(self._tables_folder))

    def _refuse_collisions(self, files: Files, config: MkDocsConfig) -> None:
        assert self._site
        ours = {
            path.removesuffix(".md") + ".html" if path.endswith(".md") else path
            for path in self._site.files
        }
        wanted = {self._mounted(path).lower() for path in ours}
        for file in files:
            if file.inclusion.is_included() and file.dest_uri.lower() in wanted:
                raise PluginError(
                    f"opsatlas: {file.src_uri} and a generated page both want the URL "
                    f"/{file.dest_uri}. Set the plugin's `path:` to another folder, or list the "
                    "file in `exclude_docs`."
                )

    def _extend_nav(self, files: Files, config: MkDocsConfig) -> None:
        assert self._site
        ours = [{title: self._mounted(path)} for title, path in self._site.nav.items()]
        listed = files.documentation_pages(inclusion=InclusionLevel.is_in_nav)
        theirs = config.nav or nest_paths(file.src_uri for file in listed)
        if repr(self._mounted("index.md")) not in repr(theirs):
            config.nav = (
                [*theirs, {self.config.nav_title: ours}] if self.config.path else [*ours, *theirs]
            )
