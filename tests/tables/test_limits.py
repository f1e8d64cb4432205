import sys

import pytest

from opsatlas import limits
from tests.support import csv_text, process, row, write_tables

resource = pytest.importorskip("resource")

ONE = csv_text([row("ABS", "v=0", True)])
PAST_A_LIMIT = {
    "bytes": lambda: ONE + "x" * limits.FILE_BYTES,
    "lines": lambda: ONE + "\n" * 30 * limits.LINES,
    "characters in a line": lambda: csv_text([row("ABS", "v=" + "1" * 30_000_000, True)]),
    "lines that are not rows": lambda: ONE + "noise\n" * (limits.SKIPPED_LINES + 1),
    "ops": lambda: csv_text(row(f"OP{n}", "v=0", True) for n in range(200_000)),
    "backends": lambda: csv_text(
        row("ABS", "v=0", True, f"B{n}x") for n in range(limits.BACKENDS + 1)
    ),
    "parameters": lambda: csv_text(
        row("ABS", f"k{n}=0", True) for n in range(limits.PARAMETERS + 1)
    ),
    "element types": lambda: csv_text(
        row("ABS", f"type=t{n}", True) for n in range(limits.TYPES + 1)
    ),
    "cases times distinct parameter values": lambda: csv_text(
        row("ABS", f"n={n}", True) for n in range(50_000)
    ),
}


def capped():
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))


@pytest.mark.parametrize("what", PAST_A_LIMIT)
def test_refused_within_a_cap_on_time_and_memory(tmp_path, what):
    tables = write_tables(tmp_path / "tables", Big=PAST_A_LIMIT[what]())
    status, _, err = process("export", tables, "-d", tmp_path / "out", preexec_fn=capped)
    assert status == 2
    assert f" {what} is past the limit" in err
    assert "Traceback" not in err
