"""The questions that people come with, asked as they would."""

import re

import pytest
from playwright.sync_api import expect


def test_why_is_this_yellow(visit, upstream_site):
    page = visit(upstream_site)
    cell = page.get_by_role("link", name="MUL_MAT on Vulkan: 1,092 of 1,380 cases")
    cell.hover()
    expect(cell.locator(".oa-tip")).to_be_visible()
    low = page.get_by_role("link", name="CPY on Vulkan")
    low.hover()
    expect(low.locator(".oa-tip")).to_be_in_viewport(ratio=1)
    page.mouse.move(0, 0)
    page.get_by_role("link", name="MUL_MAT on SYCL").focus()
    page.keyboard.press("Tab")
    expect(cell.get_by_text("any quantized type")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator("tr:target")).to_contain_text("broadcast over axis 3 above 1")


def test_will_my_quantisation_run(visit, upstream_site):
    page = visit(upstream_site, "types/")
    page.get_by_role("link", name="MUL_MAT with q4_K weights on OpenCL").click()
    expect(page.locator(".oa-explorer output")).to_contain_text("of 24 cases")
    expect(page.locator(".oa-pickers label", has_text="OpenCL")).to_contain_text("0 of 24")


def test_which_cache_types_keep_flash_attention(visit, upstream_site):
    page = visit(upstream_site, "kv-cache/?type_KV=q8_0&head=128")
    rows = page.locator("#matrix tr[data-head]:visible")
    expect(rows.first.get_by_role("link", name="on CUDA")).to_have_text("528/528")
    page.get_by_label("V type", exact=True).select_option("q4_0")
    expect(page.locator("output")).to_contain_text("Not probed on any backend")
    page.get_by_placeholder("Head size").fill("")
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text("head 64")
    verdicts = {"Vulkan": "full", "SYCL": "full", "WebGPU": "none", "CUDA": "unprobed"}
    for backend, status in verdicts.items():
        expect(
            rows.locator(f"td.oa-{status}").get_by_role("link", name=f"on {backend}")
        ).to_be_visible()
    page.goto("kv-cache/?head=88")
    expect(page.locator("output")).to_contain_text("Not probed on any backend")


def test_what_can_i_implement(visit, upstream_site):
    page = visit(upstream_site, "gaps/")
    page.locator("#metal + h3 + ul a").first.click()
    expect(page.locator(".oa-pickers label", has_text="Metal")).to_contain_text(
        re.compile(r"Metal0 of \d")
    )


def test_home_filters_live_in_the_address(visit, sample_site):
    page = visit(sample_site)
    page.get_by_placeholder("Filter ops").fill("mul mat")
    page.get_by_label("Status").select_option("partial")
    page.get_by_role("checkbox", name="CPU").check()
    for _ in range(2):
        expect(page.locator("#matrix tr[data-text]:visible th")).to_have_text(["MUL_MAT"])
        expect(page.locator("#matrix thead th:visible")).to_have_count(2)
        page.reload()


@pytest.mark.chromium
def test_copying_a_link_for_a_pr(visit, sample_site):
    page = visit(sample_site, "ops/ROPE/")
    page.get_by_role("button", name="Copy the Markdown link").click()
    assert (
        page.evaluate("navigator.clipboard.readText()")
        == "[ROPE support](https://example.org/atlas/ops/ROPE/)"
    )
