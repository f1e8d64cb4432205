"""The questions that people come with, asked as they would."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.support import DATA

LOGS = list(csv.DictReader((DATA / "pasted-logs.tsv").read_text().splitlines(), delimiter="\t"))


def ask(page, question):
    page.get_by_role("searchbox", name="An op, a type").fill(question)
    page.keyboard.press("Enter")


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


@pytest.mark.parametrize("log", LOGS, ids=lambda log: log["op"])
def test_what_does_this_error_mean(visit, upstream_site, log):
    page = visit(upstream_site)
    ask(page, log["line"])
    op, backend = log["op"].split()[0], log["backend"]
    if "no table" in backend:
        expect(page.locator(".oa-answer")).to_contain_text(f"no table for {backend.split()[0]}")
        page.locator(".oa-answer").get_by_role("link", name=op).click()
        backend = ""
    anchor = f"#{backend.lower()}" if backend else ""
    expect(page).to_have_url(re.compile(rf"/ops/{op}/(\?[^#]*)?{anchor}$"))
    if "exact case" in log["op"]:
        expect(page.locator(".oa-explorer output")).to_have_text("1 to 1 of 1 case")


def test_any_spelling_of_a_question(visit, sample_site):
    page = visit(sample_site)
    for question, url in {
        "mul_mat q4_K vulkan": "ops/MUL_MAT/?type_a=q4_K&type_b=f32&per=%5B0%2C1%2C2%2C3%5D"
        "&nr%5B1%5D=1&on.Vulkan=probed#vulkan",
        "silu f16": "ops/SILU/?any.type=f16",
        "warmup: ROLL: type = f32": "ops/ROLL/",
        "Missing op: CPY for f32 to q4_K": "ops/CPY/?type_src=f32&type_dst=q4_K",
        "flash attention q8_0 head 88": "ops/FLASH_ATTN_EXT/?type_K=q8_0&type_V=q8_0&hsk=88",
        "-ctv q4_0 -ctk q8_0": "kv-cache/?type_K=q8_0&type_V=q4_0#detail",
        "can I set --cache-type-v q4_0": "kv-cache/?type_V=q4_0#detail",
        "skipping kernel_mul_mv_ext (not supported)": "ops/MUL_MAT/",
        "what can I implement in vulkan": "gaps/#vulkan",
        "Get Rows": "ops/GET_ROWS/",
        "softmax": "ops/SOFT_MAX/",
        "rms-norm on cpu": "ops/RMS_NORM/#cpu",
        "GGML_OP_UNARY (SILU)": "ops/SILU/",
        "error log: step failed in ggml_vk_rope, falling back to CPU (ROPE)": "ops/ROPE/#vulkan",
        "Q4_K_M": "types/q4_K/",
        "HTP0": "backends/Hexagon/",
        "q8_0 kv cache": "kv-cache/?type_K=q8_0&type_V=q8_0#detail",
        "cpu vs vulkan": "compare/?a=CPU&b=Vulkan",
    }.items():
        page.goto("")
        ask(page, question)
        expect(page).to_have_url(page.root + url)
    page.goto("")
    for question, reply in {
        "UNARY": "GELU_ERF",
        "unsupported op 'GLU'": "SWIGLU",
        "ggml_vulkan: unsupported op 'LIGHTNING_INDEXER'": "no table for LIGHTNING_INDEXER",
        "cuda": "no table for CUDA",
        "<img src=x onerror=alert(1)>": "No table here has",
    }.items():
        ask(page, question)
        expect(page.locator(".oa-answer")).to_contain_text(reply)


def test_the_answer_to_a_type_question_is_on_the_first_screen(visit, upstream_site):
    page = visit(upstream_site)
    ask(page, "mul_mat q4_K vulkan")
    expect(page.locator("[data-selection]")).to_contain_text("Vulkan 25 of 25")
    expect(page.locator("[data-selection]")).to_be_in_viewport()


def test_a_question_sent_before_the_script_loaded_is_answered(visit, sample_site):
    page = visit(sample_site, "?ask=rope+cpu")
    expect(page).to_have_url(page.root + "ops/ROPE/#cpu")


def test_the_404_page_finds_its_way(visit, sample_site):
    page = visit(sample_site, "ops/mul_mat/#vulkan")
    expect(page).to_have_url(page.root + "ops/MUL_MAT/#vulkan")
    page.goto("no/such/page/")
    ask(page, "rope")
    expect(page).to_have_url(page.root + "ops/ROPE/")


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


@pytest.mark.parametrize(
    ("query", "page_path"),
    [
        ("attn", "ops/FLASH_ATTN_EXT/"),
        ("mul_mat_id", "ops/MUL_MAT_ID/"),
        ("get rows", "ops/GET_ROWS/"),
        ("metal", "backends/Metal/"),
    ],
)
def test_site_search(visit, upstream_site, query, page_path):
    page = visit(upstream_site)
    page.locator(".md-search__input").press_sequentially(query)
    expect(
        page.locator(f".md-search-result__item:nth-child(-n+3) a[href*='{page_path}']")
    ).to_be_visible()


def test_copying_a_link_for_a_pr(visit, sample_site):
    page = visit(sample_site, "ops/ROPE/")
    page.get_by_role("button", name="Copy the Markdown link").click()
    assert (
        page.evaluate("navigator.clipboard.readText()")
        == "[ROPE support](https://example.org/atlas/ops/ROPE/)"
    )
