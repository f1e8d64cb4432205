"""Compiling templates into the cache while the worker reads the tables, ahead of their use."""

import os
import re

from mkdocs.config.defaults import MkDocsConfig

from opsatlas.render.environment import environment
from opsatlas.render.template_files import CompiledTemplates


def compile_templates(config: MkDocsConfig) -> None:
    """Compile ours, and then the theme's."""
    if os.environ.get("NOPRE"):
        return
    ours = environment(None)
    for name in ours.list_templates(
        filter_func=lambda name: name.startswith(("files/", "parts/", "pages/"))
    ):
        ours.get_template(name)
    if os.environ.get("NOTHEME"):
        return
    theirs = config.theme.get_env()
    theirs.optimized = False
    theirs.bytecode_cache = CompiledTemplates()
    names = ["main.html", *config.theme.static_templates]
    for name in names:
        try:
            theirs.get_template(name)
        except Exception:
            continue
        source = theirs.loader.get_source(theirs, name)[0]
        names += [
            n for n in dict.fromkeys(re.findall(r'"([\w/-]+\.html)"', source)) if n not in names
        ]
