import pytest

from tests.support import DATA, SAMPLE, cli, csv_text, row, silu, write_tables

CPU = (SAMPLE / "CPU.csv").read_text().splitlines(keepends=True)


@pytest.mark.parametrize(
    ("tables", "finding", "status"),
    [
        ({"a": "log line\n" + csv_text(silu(True))}, "a.csv:1: warning: Skipped a line", 1),
        (
            {"a": [["CUDA0", "ABS", "v=0", "support", "0", "yes", "CUDA"]]},
            "a.csv:2: warning: ABS: 1 row(s)",
            1,
        ),
        ({"a": silu(True), "b": silu(True, False)}, "b.csv:2: warning: CUDA is spread", 1),
        ({"a": "".join(CPU[:5000])}, "a.csv:5000: warning: CPU's table starts like a whole run", 1),
        (
            {"a": silu(True) + silu(False)},
            "a.csv:2: note: SILU(type=f32,v=0) is both yes and no",
            0,
        ),
        (
            {"a": [*silu(True), row("NOVEL", "v=0", True)]},
            "a.csv:3: note: The catalog does not know the op NOVEL",
            0,
        ),
        (
            {"a": [*silu(True), row("SILU", "zz=1", True)]},
            "a.csv:3: note: The catalog does not know SILU's parameter zz",
            0,
        ),
    ],
)
def test_findings(tmp_path, tables, finding, status):
    write_tables(tmp_path, **tables)
    lenient, strict = cli("check", tmp_path), cli("check", tmp_path, "--strict")
    assert finding in lenient.out
    assert (lenient.status, strict.status) == (0, status)


@pytest.mark.parametrize("source", [SAMPLE, DATA / "clean.csv", DATA / "two-backends.csv"])
def test_whole_tables_excerpts_and_filtered_runs_pass(source):
    assert cli("check", source, "--strict").status == 0
