"""The question box, the 404 page and site search."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.serving import READY
from tests.support import DATA, build

LOGS = list(csv.DictReader((DATA / "pasted-logs.tsv").read_text().splitlines(), delimiter="\t"))


@pytest.fixture(scope="module")
def named_site(renamed_sample, tmp_path_factory):
    return build(renamed_sample, tmp_path_factory.mktemp("named") / "site")


def ask(page, question):
    page.wait_for_selector(READY)
    page.get_by_role("searchbox", name="An op, a type").fill(question)
    page.keyboard.press("Enter")


@pytest.mark.parametrize("log", LOGS, ids=lambda log: log["op"])
def test_what_does_this_error_mean(visit, named_site, log):
    page = visit(named_site)
    ask(page, log["line"])
    op, backend = log["op"].split()[0], log["backend"]
    if "no table" in backend:
        expect(page.locator("[data-answer]")).to_contain_text(f"no table for {backend.split()[0]}")
        page.locator("[data-answer]").get_by_role("link", name=op).click()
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
        "Q4_K_M": "types/?quant=Q4_K_M",
        "HTP0": "backends/Hexagon/",
        "q8_0 kv cache": "kv-cache/?type_K=q8_0&type_V=q8_0#detail",
        "cpu vs vulkan": "compare/?a=CPU&b=Vulkan",
    }.items():
        page.goto("")
        ask(page, question)
        expect(page).to_have_url(page.root + url)
        page.wait_for_selector(READY)
    page.goto("")
    for question, reply in {
        "UNARY": "GELU_ERF",
        "unsupported op 'GLU'": "SWIGLU",
        "ggml_vulkan: unsupported op 'LIGHTNING_INDEXER'": "no table for LIGHTNING_INDEXER",
        "cuda": "no table for CUDA",
        "<img src=x onerror=alert(1)>": "No table here has",
    }.items():
        ask(page, question)
        expect(page.locator("[data-answer]")).to_contain_text(reply)


def test_the_answer_to_a_type_question_is_on_the_first_screen(visit, sample_site):
    page = visit(sample_site)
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


@pytest.mark.parametrize(
    ("query", "page_path"),
    [
        ("attn", "ops/FLASH_ATTN_EXT/"),
        ("mul_mat_id", "ops/MUL_MAT_ID/"),
        ("get rows", "ops/GET_ROWS/"),
        ("vulkan", "backends/Vulkan/"),
    ],
)
def test_site_search(visit, sample_site, query, page_path):
    page = visit(sample_site)
    page.locator(".md-search__input").press_sequentially(query)
    expect(
        page.locator(f".md-search-result__item:nth-child(-n+3) a[href*='{page_path}']")
    ).to_be_visible()


@pytest.mark.parametrize(
    ("query", "op"), [("mul_mat", "MUL_MAT"), ("ADD", "ADD"), ("rmsnorm", "RMS_NORM")]
)
def test_search_puts_the_named_op_first(visit, sample_site, query, op):
    page = visit(sample_site)
    page.locator(".md-search__input").press_sequentially(query)
    first = page.locator(".md-search-result__item a").first
    expect(first).to_have_attribute("href", re.compile(f"/ops/{op}/$"))


def test_the_page_says_how_the_question_was_read(visit, sample_site):
    page = visit(sample_site)
    ask(page, "ggml_soft_max_ext_back vulkan")
    expect(page.locator("[data-answer]")).to_contain_text("Read as SOFT_MAX_BACK on Vulkan")


def test_several_readings_are_answered_in_place_with_refusals_first(visit, sample_site):
    page = visit(sample_site)
    ask(page, "mul_mat and rope on blas")
    expect(page.locator("[data-answer] li a")).to_have_text(["ROPE on BLAS", "MUL_MAT on BLAS"])
