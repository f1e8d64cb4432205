"""What we add to the pages that the site's theme writes."""

import jinja2
from markupsafe import escape
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from opsatlas.render.site import NOT_FOUND, Site
from opsatlas.render.template_files import CompiledTemplates

# Each template for a page's head, with the text that shows that the theme has done its job.
_HEAD_TAGS = {"open-graph.html": '"og:title"', "feed-link.html": "changes/feed.xml"}
_STOCK_404 = "<h1>404 - Not found</h1>"


def extend(env: jinja2.Environment, site: Site) -> None:
    """Look for a template among the user's overrides, then in the theme, and then among ours."""
    assert env.loader
    env.loader = jinja2.ChoiceLoader(
        [_loader(site.theme_overrides), env.loader, _loader(site.theme)]
    )
    env.bytecode_cache = env.bytecode_cache or CompiledTemplates()


def _loader(sources: dict[str, str]) -> jinja2.BaseLoader:
    # Giving each a file name lets an error say which template it is in.
    return jinja2.FunctionLoader(
        lambda name: (sources[name], f"theme/{name}", None) if name in sources else None
    )


def with_head_tags(html: str, env: jinja2.Environment, page: Page, config: MkDocsConfig) -> str:
    """Add link previews and the feed's address, unless the theme has."""
    head, end, body = html.partition("</head>")
    for name, sign in _HEAD_TAGS.items():
        if end and sign not in head:
            head += env.get_template(name).render(page=page, config=config)
    return head + end + body


def with_error(html: str, message: str) -> str:
    """Show why the page is out of date."""
    notice = f'<pre class="oa oa-error" role="alert">{escape(message)}</pre>'
    return html.replace("</body>", f"{notice}</body>", 1)


def with_question_box(html: str, site: Site) -> str:
    """Replace the text of Material's 404 page. A site's own 404 page is left as it is."""
    return html.replace(_STOCK_404, site.theme[NOT_FOUND], 1)
