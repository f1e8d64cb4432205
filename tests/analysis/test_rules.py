import concurrent.futures
import itertools
import json
import random

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.cases.index import Verdicts
from opsatlas.analysis.rules.book import RuleBook
from opsatlas.analysis.rules.explain import cases_of, explain_cell
from opsatlas.render.files import api as render_api
from opsatlas.tables.collection import Collection
from opsatlas.tables.notes import Notes
from opsatlas.tables.reader import read_table
from tests import oracle
from tests.real_tables import read_atlas
from tests.support import SAMPLE, api, csv_text, row

TYPES = ["f32", "f16", "q8_0", "q4_0", "q4_K", "q6_K"]
GRID = [
    f"type_src={source},type_dst={target},ne=[{length},{rows},1,1],v={view}"
    for source, target, length, rows, view in itertools.product(
        TYPES, TYPES, (8, 64, 512, 4096), (1, 7), (0, 1)
    )
]
CONDITIONS = [
    {"key": "type_src", "in": ["f16"]},
    {"key": "type_dst", "in": TYPES[2:]},
    {"key": "type_src", "differs_from": "type_dst"},
    {"key": "v", "in": ["1"]},
    {"key": "ne[0]", "max": 512},
    {"key": "ne[0]", "min": 64},
    {"key": "ne[1]", "min": 7},
]


def rule_for(rows, op="DUP"):
    table = read_table("t.csv", "t.csv", csv_text(row(op, *each) for each in rows).encode())
    return json.loads(render_api.rules(Atlas(Collection("", [table], Notes(), []))))["ops"][op][
        "CUDA"
    ]


def size(entry):
    return sum(map(len, entry["rules"]))


def keys(entry):
    conditions = [condition for rule in entry["rules"] for condition in rule]
    return {c[name] for c in conditions for name in ("key", "same_as", "differs_from") if name in c}


@given(
    rules=st.lists(
        st.lists(st.sampled_from(CONDITIONS), min_size=1, max_size=2, unique_by=lambda c: c["key"]),
        min_size=1,
        max_size=2,
    ),
    verdict=st.sampled_from(["yes", "no"]),
    chance=st.randoms(use_true_random=False),
)
def test_a_planted_rule_is_recovered(rules, verdict, chance):
    planted = {"verdict": verdict, "rules": rules}
    truth = {case: oracle.predict(planted, case) for case in GRID}
    if len(set(truth.values())) == 1:
        return
    rows = [(case, truth[case] == "yes") for case in GRID]
    found = rule_for(rows)
    assert {case: oracle.predict(found, case) for case in GRID} == truth
    assert keys(found) <= keys(planted)
    assert size(found) <= size(planted) + 1
    assert rule_for(random.Random(chance.random()).sample(rows, len(rows))) == found


@pytest.mark.parametrize(
    ("condition", "text"),
    [
        (CONDITIONS[1], "Refused when: destination type (`type_dst`) is any quantized type."),
        (
            CONDITIONS[2],
            "Refused when: source type and destination type differ (`type_src`, `type_dst`).",
        ),
        (CONDITIONS[3], "Refused when: non-contiguous input (`v=1`)."),
        (
            {"key": "ne[0]", "min": 4096},
            "Accepted only when: row length up to 512 (`ne[0]`; refused from 4,096).",
        ),
    ],
)
def test_wording(condition, text):
    refused = {"verdict": "no", "rules": [[condition]]}
    assert rule_for((case, oracle.predict(refused, case) == "yes") for case in GRID)["text"] == text


def test_a_flag_beats_a_shape_that_also_fits():
    found = rule_for(
        [("ne=[4,1,1,1],v=0", True), ("ne=[8,1,1,1],v=0", True), ("ne=[99,1,1,1],v=1", False)]
    )
    assert found["rules"] == [[{"key": "v", "in": ["1"]}]]


def test_no_threshold_separates_two_spellings_of_a_number():
    rows = [("n=0", True), ("n=1", True), ("n=1.0", False), ("n=2", False), ("n=3", False)]
    found = rule_for(rows)
    assert [oracle.predict(found, case) == "yes" for case, _ in rows] == [ok for _, ok in rows]


def test_bare_words_and_missing_keys():
    rows = [("v=0,swapped=0", True), ("v=0,swapped=1", True), ("v=0,split", False)]
    found = rule_for(rows, "SWIGLU")
    assert [oracle.predict(found, case) for case, _ in rows] == ["yes", "yes", "no"]


def test_conflicts_are_left_out():
    found = rule_for([("v=0", True), ("v=1", True), ("v=1", False)])
    assert (found["verdict"], found["rules"]) == ("no", [])
    assert "both yes and no" in found["text"]


@pytest.mark.parametrize(
    "cases", [GRID, [f"n={n}" for n in range(10_000)]], ids=["grid", "unique values"]
)
def test_random_verdicts_have_no_simple_rule(cases):
    chance = random.Random(3)
    found = rule_for((case, chance.random() < 0.5) for case in cases)
    assert (found["verdict"], found["rules"]) == (None, [])
    assert "no simple rule" in found["text"]


@pytest.mark.parametrize("site", ["sample_site", "upstream_site"])
def test_every_partial_cell_has_an_exact_rule(request, site):
    site = request.getfixturevalue(site)
    rules = {
        (op, b): entry
        for op, found in api(site, "rules")["ops"].items()
        for b, entry in found.items()
    }
    cells = api(site, "summary")["ops"]
    assert set(rules) == {
        (op, b) for op in cells for b in cells[op] if cells[op][b]["status"] == "partial"
    }
    for backend, op, _, case, verdict in pl.read_parquet(site / "api/cases.parquet").rows():
        if (op, backend) in rules and verdict != "conflict":
            assert oracle.predict(rules[op, backend], case) == verdict, (op, backend, case)
    assert sum(map(size, rules.values())) <= 300


def test_upstream_rules_name_causes(upstream_site):
    rules = api(upstream_site, "rules")["ops"]
    assert keys(rules["SILU"]["CUDA"]) == {"v"}
    assert keys(rules["MUL_MAT"]["CPU"]) == {"type_a", "type_b"}
    assert keys(rules["MUL_MAT"]["Vulkan"]) == {"nr[1]", "type_a", "per"}
    assert keys(rules["SUM_ROWS"]["CUDA"]) == {"permute", "slice"}
    assert "any quantized type" in rules["MUL_MAT"]["Vulkan"]["text"]
    assert rules["ARGSORT"]["SYCL"]["rules"] == [[{"key": "ne[0]", "max": 16384}]]
    assert "refused from 32,767" in rules["ARGSORT"]["SYCL"]["text"]


def test_a_threshold_names_the_nearest_refused_value_of_otherwise_accepted_cases():
    rows = [(f"m={m},n={n}", m >= 64 and n >= 45) for m in (1, 16, 64, 99) for n in (1, 45, 64)]
    assert "refused up to 16" in rule_for(rows, "MUL_MAT")["text"]


def test_a_rule_that_fits_equally_well_is_named():
    rows = [("type=f32,v=0", True), ("type=f16,v=1", False)]
    text = rule_for(rows)["text"]
    assert all(words in text for words in ("fits equally well", "`type`", "`v="))


def test_a_change_to_a_stretch_of_cases_gets_exact_rules_with_nothing_to_spare():
    """Such verdicts follow no cause, so they take the search to its limits."""
    index, chance = read_atlas(SAMPLE).indexes["IM2COL_3D"], random.Random(0)
    with_rules = 0
    for _ in range(40):
        start = chance.randrange(index.size - 40)
        no = bitsets.of_positions(range(chance.choice([0, start]), start + chance.randrange(1, 40)))
        yes = index.everything ^ no
        found = explain_cell(index, Verdicts(yes, no))
        wanted, unwanted = (yes, no) if found.verdict == "yes" else (no, yes)
        covered = [cases_of(rule) & index.everything for rule in found.rules]
        assert not covered or bitsets.union(covered) == wanted
        for place, rule in enumerate(found.rules):
            assert bitsets.union(covered[:place] + covered[place + 1 :]) != wanted
            for spare in range(len(rule)):
                assert cases_of(rule[:spare] + rule[spare + 1 :]) & unwanted
        with_rules += bool(covered)
    assert with_rules > 20


def test_rules_from_the_second_interpreter_are_those_found_here():
    indexes = read_atlas(SAMPLE).indexes.values()
    book = RuleBook(indexes)
    concurrent.futures.wait(future for _, future in book.work._tasks)
    partial = [(i, b) for i in indexes for b in i.verdicts if i.of(b).tally().status == "partial"]
    assert len(partial) > 20
    for index, backend in partial:
        assert book.of(index, backend).as_json() == explain_cell(index, index.of(backend)).as_json()
