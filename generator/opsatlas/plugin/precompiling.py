"""Compiling templates into the cache ahead of their use, while the worker reads the tables."""

import contextlib
import re

import jinja2
from mkdocs.theme import Theme

from opsatlas.render.environment import environment
from opsatlas.render.template_files import CompiledTemplates

_OF_PAGES = ("pages/", "parts/", "files/")
# A quoted file name, as in `{% include "partials/nav.html" %}`. A wrong guess only wastes time.
_MENTION = re.compile(r'"([\w/-]+\.html)"')


def compile_templates(theme: Theme) -> None:
    """Compile ours, which are needed first, and then those that the theme's pages lead to."""
    ours = environment(None)
    for name in ours.list_templates(filter_func=lambda name: name.startswith(_OF_PAGES)):
        ours.get_template(name)
    theirs = theme.get_env()
    theirs.bytecode_cache = CompiledTemplates()
    _compile_with_mentioned(theirs, ["main.html", *theme.static_templates], seen=set())


def _compile_with_mentioned(env: jinja2.Environment, names: list[str], seen: set[str]) -> None:
    assert env.loader
    for name in names:
        if name not in seen:
            seen.add(name)
            # MkDocs will report a fault if it comes to use the template.
            with contextlib.suppress(jinja2.TemplateError, UnicodeError, OSError):
                env.get_template(name)
                source = env.loader.get_source(env, name)[0]
                _compile_with_mentioned(env, _MENTION.findall(source), seen)
