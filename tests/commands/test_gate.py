"""`diff --fail-on-loss` fails on every loss, whatever the suite changed, and on nothing else."""

import itertools
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import SAMPLE, api, cli, export, marks, row, silu, write_tables

TYPES = ("f32", "f16", "q4_0", "q8_0")
SUITE = [
    {"type": name, "k": k, "sinks": sinks}
    for name, k, sinks in itertools.product(TYPES, (32, 64, 256), (0, 1))
]


def renamed(old, new):
    return lambda cases: [{new if key == old else key: v for key, v in c.items()} for c in cases]


SUITE_CHANGES = {
    "a type leaves": lambda cases: [case for case in cases if case["type"] != "q4_0"],
    "new shapes": lambda cases: [case | {"k": case["k"] * 100} for case in cases],
    "a new key": lambda cases: [case | {"pad": pad} for case in cases for pad in (0, 4)],
    "a flag is renamed": renamed("sinks", "has_sinks"),
    "the type is renamed": renamed("type", "kernel_type"),
    "reordered": lambda cases: [dict(reversed(case.items())) for case in reversed(cases)],
}


def table(cases, refused):
    return [
        row("DUP", ",".join(f"{k}={v}" for k, v in case.items()), refused.isdisjoint(case.values()))
        for case in cases
    ]


def gate(folder, old, new, *options):
    sides = write_tables(folder / "old", **old), write_tables(folder / "new", **new)
    return cli("diff", *sides, "--fail-on-loss", *options)


@given(
    changes=st.sets(st.sampled_from(list(SUITE_CHANGES))),
    refused=st.sampled_from([set(), {"q8_0"}, {"q4_0"}]),
    lost=st.sampled_from([set(), {"f16"}, set(TYPES)]),
)
def test_any_mix_of_suite_changes_with_and_without_a_loss(changes, refused, lost):
    cases = SUITE
    for name, change in SUITE_CHANGES.items():
        cases = change(cases) if name in changes else cases
    with tempfile.TemporaryDirectory() as folder:
        old, new = table(SUITE, refused), table(cases, refused | lost)
        result = gate(Path(folder), {"a": old}, {"a": new})
    assert result.status == bool(lost), result.out


@pytest.mark.parametrize(
    ("allowed", "status"), [("cuda:silu", 0), ("*:*", 0), ("CUDA:ABS", 1), ("SYCL:SILU", 1)]
)
def test_a_loss_can_be_accepted(tmp_path, allowed, status):
    result = gate(tmp_path, {"a": silu(True)}, {"a": silu(False)}, "--allow", allowed)
    assert (result.status, "Lost cases" in result.out) == (status, True)


def on(device, *accepted):
    return [row("SILU", f"v={v}", ok, "Vulkan", device) for v, ok in enumerate(accepted)]


def test_a_weaker_second_device_is_no_loss_and_gets_its_own_column(tmp_path):
    first = {"a": on("Vulkan0", True, True)}
    assert gate(tmp_path, first, first | {"b": on("Vulkan1", True, False)}).status == 0
    assert marks(cli("table", tmp_path / "new")) == "✅|🟡|"
    cells = api(export(tmp_path / "new", tmp_path / "out"), "summary")["ops"]["SILU"]
    assert cells["Vulkan"] == {"status": "full", "supported": 2, "probed": 2}


def test_one_of_two_devices_losing_a_case_is_a_loss(tmp_path):
    old = on("Vulkan0", True, False) + on("Vulkan1", True, True)
    new = on("Vulkan0", True, False) + on("Vulkan1", True, False)
    assert gate(tmp_path, {"a": old}, {"a": new}).status == 1


@pytest.mark.parametrize("kept", [3_000, 16_440, 16_450])
def test_a_table_cut_at_a_rows_end_is_a_loss(tmp_path, kept):
    lines = (SAMPLE / "CPU.csv").read_text().splitlines(keepends=True)
    result = gate(tmp_path, {"a": "".join(lines)}, {"a": "".join(lines[:kept])}, "--format", "json")
    assert (result.status, json.loads(result.out)["cut"]) == (1, ["CPU"])


def test_a_single_table_is_compared_with_its_own_backend_only(tmp_path):
    write_tables(tmp_path / "old", a=silu(True), b=silu(True, backend="SYCL"))
    mine = write_tables(tmp_path, mine=silu(True)) / "mine.csv"
    assert cli("diff", tmp_path / "old", mine, "--fail-on-loss")[:2] == (
        0,
        "No change in support.\n",
    )


def test_the_gate_on_upstreams_history(upstream_checkout):
    tags = [tag.name for tag in (upstream_checkout / ".git/refs/tags").glob("*")]
    packed = (upstream_checkout / ".git/packed-refs").read_text().split()
    tags += [word.rpartition("/")[2] for word in packed if word.startswith("refs/tags/")]
    failing = [
        int(tag.removeprefix("pr-"))
        for tag in tags
        for side in [f"{upstream_checkout}#{tag}"]
        if cli("diff", f"{side}^", side, "--fail-on-loss").status == 1
    ]
    assert sorted(failing) == [16521, 17213, 17245, 17768, 20293, 20455, 20779, 22903, 24600]
