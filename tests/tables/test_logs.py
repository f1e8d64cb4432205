"""Console logs and test-mode tables. In faulty.*, errors were planted in ROPE and MUL_MAT."""

import json
import random
import re
from collections import Counter

import pytest

from tests import oracle
from tests.support import DATA, cli

LOGS = DATA / "logs"
FAULTY = (LOGS / "faulty.log").read_text()
PLAIN = re.sub(r"\x1b\[[\d;]*m", "", FAULTY)


def failing(path):
    result = cli("show", path, "--status", "failing", "--format", "json")
    assert result.status == 0, result.err
    return {cell["op"]: cell for cell in json.loads(result.out)["cells"]}


def is_planted(op, case):
    values = oracle.parse(case)
    if op == "ROPE":
        return values["mode"] == "40"
    return values["type_a"] in {"q4_K", "q5_K"} and 2 <= int(values["n"]) <= 8


@pytest.mark.parametrize("name", ["faulty.log", "faulty.csv"])
def test_the_planted_causes_are_found(name):
    cells = failing(LOGS / name)
    assert {op: cell["failed"] for op, cell in cells.items()} == {"MUL_MAT": 19, "ROPE": 68}
    for op, case in re.findall(r"(MUL_MAT|ROPE)\((.*)\): (?:OK|FAIL)", PLAIN):
        assert (oracle.predict(cells[op]["failure_rule"], case) == "yes") == is_planted(op, case)


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.encode(),
        FAULTY.replace("\n", "\r\n").encode("utf-16"),
        re.sub("(?m)^", "2026-05-18T10:11:12.1234567Z ", FAULTY).encode(),
        FAULTY.replace("\n", f"\nggml_cuda: {'A(' * 2000}\n", 300).encode(),
    ],
    ids=["no colours", "PowerShell", "CI timestamps", "long noise"],
)
def test_a_log_as_users_save_it(tmp_path, saved):
    (tmp_path / "run.log").write_bytes(saved)
    assert failing(tmp_path / "run.log") == failing(LOGS / "faulty.log")


def test_a_log_that_stops_early_says_where():
    assert "The log is an excerpt: it stops" in cli("check", LOGS / "interrupted.log").out


@pytest.mark.parametrize("name", ["console-output.csv", "support-console.txt"])
def test_where_nothing_was_run_nothing_claims_to_be_correct(name):
    assert "None of these cases was run" in cli("show", LOGS / name, "--status", "failing").out


def test_a_new_failure_fails_the_gate_and_a_fixed_one_does_not(tmp_path):
    (tmp_path / "good.log").write_text(PLAIN.replace("): FAIL", "): OK"))
    good, bad = tmp_path / "good.log", LOGS / "faulty.log"
    broken, fixed = (cli("diff", *sides, "--fail-on-loss") for sides in ((good, bad), (bad, good)))
    assert (broken.status, "New failures" in broken.out) == (1, True)
    assert (fixed.status, "Fixed failures" in fixed.out) == (0, True)


def test_damage_gives_a_result_or_our_own_error(tmp_path):
    chance, statuses = random.Random(1), Counter()
    lines = FAULTY.splitlines(keepends=True)
    for _ in range(150):
        data = bytearray("".join(lines[:8] + chance.sample(lines, 4)).encode())
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(data))
            data[at : at + chance.randint(0, 30)] = chance.choices(b"():\n\x1b\0\xff=[]<a1 ", k=2)
        (tmp_path / "run.log").write_bytes(data)
        statuses[cli("check", tmp_path / "run.log").status] += 1
    assert set(statuses) <= {0, 2}
    assert statuses[0]
