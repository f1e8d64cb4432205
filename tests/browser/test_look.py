import os
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import build, row, write_tables

PAGES = [
    "", "ops/", "ops/MUL_MAT/?type_a=q4_K", "backends/", "backends/Vulkan/", "types/",
    "types/q4_K/", "kv-cache/", "compare/", "gaps/", "changes/", "data/", "guide/",
    "models/", "models/gpt-oss-20b/?quant=Q8_0", "ops/CPY/", "no/such/page/",
]  # fmt: skip
AXE_OPTIONS = {
    "resultTypes": ["violations"],
    # A cell shows "4/8" and is named "4 of 8 cases", which this rule takes for other words.
    "rules": {"label-content-name-mismatch": {"enabled": False}},
}


@pytest.fixture
def richest_site(request):
    return request.getfixturevalue(
        "upstream_site" if os.environ.get("OPSATLAS_TEST_DATA") else "sample_site"
    )


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.mark.chromium
@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("path", PAGES)
def test_each_kind_of_page_is_accessible_and_fits(visit, richest_site, path, scheme):
    page = visit(richest_site, path, color_scheme=scheme)
    violations = Axe().run(page, options=AXE_OPTIONS).response["violations"]
    serious = [
        (v["id"], v["nodes"][0]["html"], v["nodes"][0]["failureSummary"])
        for v in violations
        if v["impact"] in {"serious", "critical"}
    ]
    assert not serious, serious
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 800})
        assert not overflows(page)
        if folder := os.environ.get("OPSATLAS_SCREENSHOTS"):
            name = path.partition("?")[0].replace("/", "-") or "home-"
            page.screenshot(path=Path(folder, f"{name}{scheme}-{width}.png"), animations="disabled")


@pytest.mark.parametrize("op", ["MUL_MAT", "FLASH_ATTN_EXT", "CPY"])
def test_every_backend_is_on_an_ops_first_screen(visit, upstream_site, op):
    page = visit(upstream_site, f"ops/{op}/")
    expect(page.locator(".oa-glance a")).to_have_count(11)
    expect(page.locator(".oa-glance")).to_be_in_viewport(ratio=1)
    page.locator(".oa-glance a").last.click()
    expect(page.locator("#zendnn")).to_be_in_viewport()


def test_fourteen_backends_fit(visit, tmp_path):
    rows = [
        row("CROSS_ENTROPY_LOSS_BACK", "v=0", True, f"Backend{letter}")
        for letter in "ABCDEFGHIJKLMN"
    ]
    page = visit(
        build(
            write_tables(tmp_path / "tables", a=rows),
            tmp_path / "site",
            "--site-url",
            "https://example.org/atlas/",
        )
    )
    expect(page.locator("#matrix td").last).to_be_in_viewport(ratio=1)
    assert not overflows(page)


@pytest.mark.parametrize("width", [1280, 390])
def test_headings_stay_in_view(visit, sample_site, width):
    page = visit(sample_site, width=width)
    expect(page.locator("#matrix")).to_be_in_viewport()
    page.get_by_role("link", name="RELU on ZenDNN").first.focus()
    expect(page.get_by_role("columnheader", name="ZenDNN")).to_be_in_viewport(ratio=0.9)
    expect(page.get_by_role("rowheader", name="RELU", exact=True)).to_be_in_viewport(ratio=0.9)


def test_on_a_phone_headings_follow_the_page_and_verdicts_come_first(visit, sample_site):
    page = visit(sample_site, width=390)
    page.evaluate("scrollTo(0, 600)")
    expect(page.get_by_role("columnheader", name="CPU")).to_be_in_viewport(ratio=1)
    page.goto("ops/FLASH_ATTN_EXT/?hsk=64#cases")
    page.locator(".oa-explorer output").scroll_into_view_if_needed()
    assert page.locator(".oa-cases th", has_text="ZenDNN").bounding_box()["x"] < 390


@pytest.mark.chromium
def test_without_javascript(visit, sample_site):
    page = visit(sample_site, java_script_enabled=False)
    expect(page.get_by_placeholder("Filter ops")).to_be_hidden()
    page.get_by_role("link", name="MUL_MAT on Vulkan").click()
    page.locator("#vulkan summary").click()
    expect(page.locator("#vulkan")).to_contain_text("Refused when")
    expect(page.locator("#vulkan .oa-copy code")).to_be_visible()


@pytest.mark.chromium
def test_forced_colours_keep_statuses_apart(visit, sample_site):
    page = visit(sample_site, forced_colors="active")
    marks = {
        page.locator(f"td.oa-{status} a").first.inner_text()
        for status in ("full", "partial", "none", "unprobed")
    }
    assert len(marks) == 4
    expect(page.locator("td.oa-unprobed").first).to_have_css("border-top-style", "dashed")
