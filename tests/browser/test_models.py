"""The pages about models agree with the command, for any choice."""

import json

import pytest
from playwright.sync_api import expect

from tests.support import SAMPLE, cli


def sentences(model, *options):
    report = json.loads(cli("model", model, SAMPLE, "--format", "json", *options).out)
    return {name: answer["text"] for name, answer in report["backends"].items()}


@pytest.mark.parametrize(
    ("model", "quant", "cache"), [("phi-2", "Q8_0", "q8_0"), ("gpt-oss-20b", "IQ2_XS", "f32")]
)
def test_selectors_live_in_the_address_and_lead_to_the_models_page(
    visit, sample_site, model, quant, cache
):
    page = visit(sample_site, "models/")
    page.get_by_label("Quantisation", exact=True).select_option(quant)
    page.get_by_label("KV cache", exact=True).select_option(cache)
    page.reload()
    expected = sentences(model, "--quant", quant, "--cache", cache)
    cells = page.locator(f"[data-model='{model}'] td")
    for name, sentence in expected.items():
        expect(cells.get_by_role("link", name=f"on {name}: {sentence}")).to_have_count(1)
    cells.get_by_role("link", name="on Vulkan").click()
    expect(page).to_have_url(f"{page.root}models/{model}/?quant={quant}&cache={cache}#vulkan")
    for name, sentence in expected.items():
        expect(page.locator(f"tr#{name.lower()}")).to_contain_text(sentence)


@pytest.mark.chromium
def test_the_usual_choice_needs_no_javascript(visit, sample_site):
    page = visit(sample_site, "models/qwen3-8b/", java_script_enabled=False)
    expect(page.locator("tr#cpu")).to_contain_text("Runs whole")
    expect(page.locator("tr#cpu")).to_contain_text("inferred, 2026-05-18")
    expect(page.locator(".oa-outcomes .oa-fails")).to_have_count(0)


def test_a_choice_of_backends_holds_on_the_next_heatmap(visit, sample_site):
    page = visit(sample_site, "?backend=vulkan")
    page.goto("models/")
    expect(page.locator("#matrix th[data-backend]:visible > a")).to_have_text(["Vulkan"])
