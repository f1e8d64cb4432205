"""Inference and outcomes, against what the backends' own code answers."""

import csv
import json
import lzma
from collections import Counter

import pytest

from opsatlas.analysis.cases.syntax import parse_node
from opsatlas.analysis.models.forecast import Setting
from opsatlas.analysis.models.judge import Judge
from opsatlas.analysis.models.outcomes import op_names
from opsatlas.analysis.models.outlook import Outlook, all_models
from tests.real_tables import atlas_of
from tests.support import DATA, SAMPLE, api, cli, export, row, write_tables

GRAPH = DATA / "models" / "llama-3.1-8b-q4_K.csv"


def answers(model, source, *options):
    result = cli("model", model, source, "--format", "json", *options)
    assert result.status == 0, result.err
    return json.loads(result.out)["backends"]


def test_no_node_is_inferred_wrongly(request, outside_data):
    atlas = atlas_of(request, "june")
    with lzma.open(outside_data / "models/node-verdicts.csv.xz", "rt") as file:
        nodes = list(csv.DictReader(file))
    backends = list(nodes[0])[2:]
    judge, counts = Judge(atlas.indexes, backends), Counter()
    for node in nodes:
        doubts = dict(judge.doubts(parse_node(node["op_name"], node["op_params"])[1]))
        for name in backends:
            ours = doubts[name].verdict if name in doubts else "yes"
            counts["right" if ours == node[name] else ours if ours == "unknown" else "wrong"] += 1
    print(counts)
    assert counts["wrong"] == 0
    assert counts["unknown"] <= counts.total() / 100


def test_no_outcome_is_wrong(request, outside_data):
    atlas = atlas_of(request, "june")
    forecasts, counts = Outlook(atlas, all_models(atlas)).forecasts, Counter()
    for truth in csv.DictReader((outside_data / "models/outcomes.csv").read_text().splitlines()):
        setting = Setting(truth["quant"], truth["cache"])
        ours = forecasts[truth["model"]].outcome(truth["backend"], setting)
        counts[ours.kind == "unknown"] += 1
        assert ours.kind in {truth["outcome"], "unknown"}, truth
        if truth["outcome"] != "fails" and ours.kind != "unknown":
            assert set(op_names(ours.on_cpu)) <= set(truth["on_cpu"].split()), truth
            assert set(op_names(ours.disabled)) <= set(truth["disabled"].split()), truth
    print(counts)
    assert counts[True] <= 0.06 * counts.total()


def test_known_outcomes(outside_data):
    june = outside_data / "upstream"
    cann = answers("gpt-oss-20b", june, "--quant", "q8_0")["CANN"]
    assert cann["on_cpu"] == ["ADD_ID", "SOFT_MAX", "SWIGLU_OAI"]
    assert cann["disabled"] == ["FLASH_ATTN_EXT"]
    assert "output layer only" in answers("qwen3-8b", june, "--quant", "Q4_0")["CANN"]["text"]
    assert answers("qwen3-8b", june, "--cache", "q8_0")["WebGPU"]["outcome"] == "fails"
    assert answers("deepseek-v3", june, "--cache", "q8_0")["CUDA"]["outcome"] != "fails"
    assert answers("mamba-2.8b", june)["SYCL"]["on_cpu"] == ["SSM_SCAN"]


def refusing(tmp_path, op, part=""):
    """The CPU's table as CUDA's, but refusing the op's cases that have `part`."""
    rows = [
        row(name, params, verdict == "yes" and not (name == op and part in params))
        for _, name, params, _, _, verdict, _ in [
            *csv.reader((SAMPLE / "CPU.csv").read_text().splitlines())
        ][1:]
    ]
    return write_tables(tmp_path / "tables", CUDA=rows)


@pytest.mark.parametrize(
    ("op", "part", "cache", "outcome", "words"),
    [
        ("ARANGE", "", "f16", "runs", "Runs whole."),
        ("ROPE", "", "f16", "falls-back", "ROPE in each layer"),
        ("MUL_MAT", "type_a=q4_K", "f16", "falls-back", "most of the work"),
        ("FLASH_ATTN_EXT", "", "f16", "runs", "flash attention switched off"),
        ("FLASH_ATTN_EXT", "", "q8_0", "fails", "needs flash attention"),
        ("SET_ROWS", "q8_0", "q8_0", "fails", "cannot write q8_0"),
    ],
)
def test_a_planted_refusal_has_the_effect_that_llama_cpp_gives_it(
    tmp_path, op, part, cache, outcome, words
):
    answer = answers("llama-3.1-8b", refusing(tmp_path, op, part), "--cache", cache)["CUDA"]
    assert answer["outcome"] == outcome
    assert words in answer["text"]


def test_a_diff_leads_with_the_models(tmp_path):
    old, new = refusing(tmp_path / "a", "ADD_ID"), refusing(tmp_path / "b", "ARANGE")
    assert cli("diff", old, new).out.startswith("gpt-oss 20B now runs whole on CUDA.")


def test_a_measured_row_wins_and_stays_out_of_the_suites_counts(tmp_path):
    vulkan = answers(GRAPH, SAMPLE)["Vulkan"]
    rows = list(csv.DictReader(GRAPH.read_text().splitlines()))
    refused = {row["op_params"] for row in rows if row["error_message"] == "no"}
    assert {node["params"] for node in vulkan["nodes"] if node["verdict"] == "no"} <= refused
    assert (vulkan["outcome"], vulkan["on_cpu"]) == ("falls-back", ["MUL_MAT"])
    tables = write_tables(tmp_path / "t", Vulkan=(DATA / "clean.csv").read_text())
    alone = api(export(tables, tmp_path / "alone"), "summary")
    site = export(write_tables(tables, mine=GRAPH.read_text()), tmp_path / "both")
    assert api(site, "summary") == alone
    assert "measured" in (site / "models/mine/index.md").read_text()


def test_an_unknown_model_lists_the_near_ones():
    status, _, err = cli("model", "qwen3-7b", SAMPLE)
    assert (status, "qwen3-8b" in err) == (2, True)
