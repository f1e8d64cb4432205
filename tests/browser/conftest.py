import contextlib
import functools

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.serving import READY, launch_chromium, launch_firefox, static_site
from tests.support import unavailable

LAUNCHERS = {"chromium": launch_chromium, "firefox": launch_firefox}
# Playwright emulates these even by default, and Firefox's BiDi has no command for that.
MEDIA = ("color_scheme", "reduced_motion", "forced_colors", "contrast")

# Other tests build sites at the same time, which can keep a page waiting for its scripts.
expect.set_options(timeout=30_000)


def pytest_generate_tests(metafunc):
    if "browser" in metafunc.fixturenames:
        names = ["chromium"] if metafunc.definition.get_closest_marker("chromium") else LAUNCHERS
        metafunc.parametrize("engine", names)


@pytest.fixture(scope="session")
def browsers():
    """Launches each engine once, when it is first asked for."""
    with sync_playwright() as playwright:
        yield functools.cache(lambda engine: LAUNCHERS[engine](playwright))


@pytest.fixture
def browser(browsers, engine):
    return browsers(engine) or unavailable(f"{engine} is not on PATH")


@pytest.fixture
def visit(browser, engine):
    """Opens a page of a site. A script error, or a request that leaves the site, fails the test."""
    faults = []
    defaults = {
        "chromium": {"permissions": ["clipboard-read", "clipboard-write"]},
        "firefox": dict.fromkeys(MEDIA, "null"),
    }[engine]

    def open_page(site, path="", *, width=1280, **options):
        root = cleanup.enter_context(static_site(site))
        viewport = {"width": width, "height": 800}
        context = browser.new_context(base_url=root, viewport=viewport, **defaults | options)
        cleanup.callback(context.close)
        page = context.new_page()
        page.root = root
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith((root, "data:")) or faults.append(r.url))
        page.goto(root + path)
        if options.get("java_script_enabled", True):
            page.wait_for_selector(READY)
        return page

    with contextlib.ExitStack() as cleanup:
        yield open_page
    assert faults == []
