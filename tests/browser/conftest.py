import contextlib

import pytest
from playwright.sync_api import sync_playwright

from tests.serving import launch_chromium, static_site
from tests.support import unavailable


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        if not (launched := launch_chromium(playwright)):
            unavailable("no browser: put chromium on PATH, or run `playwright install chromium`")
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """Opens a page of a site. A script error, or a request that leaves the site, fails the test."""
    faults = []

    def open_page(site, path="", *, width=1280, **options):
        root = cleanup.enter_context(static_site(site))
        context = browser.new_context(
            base_url=root,
            viewport={"width": width, "height": 800},
            permissions=["clipboard-read", "clipboard-write"],
            **options,
        )
        cleanup.callback(context.close)
        page = context.new_page()
        page.root = root
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith((root, "data:")) or faults.append(r.url))
        page.goto(root + path)
        if options.get("java_script_enabled", True):
            page.wait_for_selector("html[data-opsatlas=ready]")
        return page

    with contextlib.ExitStack() as cleanup:
        yield open_page
    assert faults == []
