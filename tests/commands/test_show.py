import json

import pytest

from tests import oracle
from tests.support import DATA, SAMPLE, cli, process


def cells(*arguments):
    result = cli("show", *arguments, "--format", "json")
    assert result.status == 0, result.err
    return json.loads(result.out)["cells"]


def test_counts_and_rules_are_within_the_filter():
    cases = {
        params: verdict
        for (backend, op, params), verdict in oracle.verdicts(SAMPLE).items()
        if (backend, op) == ("Vulkan", "MUL_MAT") and params.startswith("type_a=q4_K,")
    }
    [cell] = cells(SAMPLE, "--op", "mul_mat", "--backend", "VULKAN", "--where", "type_a=Q4_k")
    assert (cell["supported"], cell["probed"]) == ([*cases.values()].count("yes"), len(cases))
    if cell["status"] == "partial":
        assert {case: oracle.predict(cell["rule"], case) for case in cases} == cases


@pytest.mark.parametrize("status", ["full", "partial", "none", "unprobed"])
def test_a_status_selects_its_cells(status):
    expected = oracle.cells(oracle.verdicts(SAMPLE))
    found = cells(SAMPLE, "--status", status, "--backend", "vulkan", "--backend", "webgpu")
    assert {(cell["op"], cell["backend"]) for cell in found} == {
        (op, name)
        for op, row in expected.items()
        for name in ("Vulkan", "WebGPU")
        if row[name]["status"] == status
    }


@pytest.mark.parametrize(
    ("options", "named"),
    [(["--op", "MUL_MATT"], "MUL_MAT"), (["--op", "ABS", "--where", "colour=red"], "colour")],
)
def test_an_unknown_name_is_an_error(options, named):
    status, out, err = cli("show", SAMPLE, *options)
    assert (status, out, named in err) == (2, "", True)


def test_standard_input_is_one_table():
    table = DATA / "clean.csv"
    piped = process("show", "-", "--format", "json", input=table.read_text())
    assert json.loads(piped.out)["cells"] == cells(table)


def test_a_case_with_both_verdicts_counts_once_everywhere(upstream_checkout):
    revision = f"{upstream_checkout}#7dc3d27"
    [cell] = cells(revision, "--op", "CONV_2D", "--backend", "CUDA")
    assert (cell["supported"], cell["probed"]) == (784, 1568)
    assert "is both yes and no on CUDA" in cli("check", revision).out
