import csv
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opsatlas.errors import InputError
from opsatlas.tables.reader import read_table
from tests.support import DATA, HEADER, cli, csv_text, row, silu, write_tables

CLEAN = list(csv.reader((DATA / "clean.csv").read_text().splitlines()))[1:]
NOTICE = "The file is too large to be shown. View Raw"


def read(content):
    return read_table("t.csv", "t.csv", content.encode() if isinstance(content, str) else content)


def cases(table):
    return set(table.rows.select("backend", "op", "params", "accepted").collect().rows())


def expected(rows):
    return {
        (backend, op, params, verdict == "yes") for _, op, params, _, _, verdict, backend in rows
    }


def numbered(rows, join):
    lines = [join([str(n), *cells]) for n, cells in enumerate([HEADER, *rows], 1)]
    return "\n".join(["owner/llama.cpp", "3.0 MiB", "", *lines, NOTICE])


def markdown(rows):
    lines = [
        "| " + " | ".join(c.replace("|", r"\|") for c in cells) + " |" for cells in [HEADER, *rows]
    ]
    return "\n".join([lines[0], "|---" * 7 + "|", *lines[1:]])


SPELLINGS = {
    "quoted": csv_text,
    "minimal quotes": lambda rows: csv_text(rows, quoting=csv.QUOTE_MINIMAL),
    "no quotes": lambda rows: "\n".join(map(",".join, [HEADER, *rows])),
    "semicolons": lambda rows: csv_text(rows, delimiter=";", quoting=csv.QUOTE_MINIMAL),
    "tabs": lambda rows: csv_text(rows, delimiter="\t", quoting=csv.QUOTE_MINIMAL),
    "reversed": lambda rows: csv_text([r[::-1] for r in rows], HEADER[::-1]),
    "extra column": lambda rows: csv_text([[*r, 'a "b", c'] for r in rows], [*HEADER, "note"]),
    "trailing separator": lambda rows: csv_text(rows).replace("\n", ",\n"),
    "padded": lambda rows: csv_text([[f" {cell} " for cell in r] for r in rows]),
    "header in words": lambda rows: csv_text(rows, [n.replace("_", " ").title() for n in HEADER]),
    "other case": lambda rows: csv_text(
        [[d, o.lower(), p, "Support", s, v.upper(), b.upper()] for d, o, p, _, s, v, b in rows]
    ),
    "title and total": lambda rows: (
        "Results,,,,,,\n\n" + csv_text([*rows, ["Total", "", "", "", "9", "", ""]])
    ),
    "markdown": markdown,
    "web view": lambda rows: numbered(rows, "\t".join),
    "run together": lambda rows: numbered(rows, "".join),
}


@pytest.mark.parametrize("path", sorted((DATA / "read").iterdir()), ids=lambda path: path.name)
def test_files_as_users_save_them(path):
    assert cases(read(path.read_bytes())) == expected(CLEAN)


@pytest.mark.parametrize("spelling", SPELLINGS)
@given(
    rows=st.lists(st.sampled_from(CLEAN), min_size=1, max_size=12),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_spelling_gives_the_same_cases(spelling, rows, line_end, encoding):
    table = read(SPELLINGS[spelling](rows).replace("\n", line_end).encode(encoding))
    assert cases(table) == expected(rows)
    assert bool(table.excerpts) == (spelling in {"web view", "run together"})


def test_the_first_header_upstream_used():
    header = [
        "test_time",
        "build_commit",
        *HEADER[:5],
        "passed",
        "error_message",
        "time_us",
        "flops",
        "bandwidth_gb_s",
        "memory_kb",
        "n_runs",
        "device_description",
        "backend_reg_name",
    ]
    rows = [
        ["2025-07-09T15:15:35Z", "26a48ad6", *r[:5], "1", r[5], *"00000", 'A "GPU", new', r[6]]
        for r in CLEAN
    ]
    assert cases(read(csv_text(rows, header))) == expected(CLEAN)


@pytest.mark.parametrize(
    ("device", "reg_name", "backend"),
    [
        ("MTL0", "MTL", "Metal"),
        ("HTP0", "HTP", "Hexagon"),
        ("CUDA1", "", "CUDA"),
        ("Novel3", "", "Novel"),
        ("WebGPU: WebGPU", "", "WebGPU"),
        ("RPC0[10.0.0.2:50052]", "RPC[10.0.0.2:50052]", "RPC[10.0.0.2:50052]"),
    ],
)
def test_backend_names(device, reg_name, backend):
    assert read(csv_text([row("ABS", "v=0", True, reg_name, device)])).backends == {backend}


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [
        ("cut-mid-row", 41, "cut short"),
        ("empty", 1, "is empty"),
        ("header-only", 1, "-b names no device"),
        ("lfs-pointer", 1, "git lfs pull"),
        ("merge-conflict", 4, "merge conflict"),
        ("probe-crashed", 41, "crashed"),
        ("saved-web-page", 1, "web page"),
        ("unknown-verdict", 6, "'maybe'"),
    ],
)
def test_every_bad_file_is_refused_in_one_run(name, line, cause):
    status, out, err = cli("table", DATA / "refuse")
    [message] = [text for text in err.splitlines() if f"{name}.csv:{line}: " in text]
    assert (status, out) == (2, "")
    assert cause in message


@pytest.mark.parametrize("column", HEADER)
def test_a_missing_column_is_named(column):
    keep = [n for n, name in enumerate(HEADER) if name != column]
    with pytest.raises(InputError, match=f"t.csv:1: the header lacks the column {column}"):
        read(csv_text([[r[n] for n in keep] for r in CLEAN], [HEADER[n] for n in keep]))


@pytest.mark.parametrize("spelling", ["quoted", "minimal quotes", "semicolons", "tabs"])
def test_a_row_cut_anywhere_is_an_error(spelling):
    text = SPELLINGS[spelling](CLEAN[:3]).rstrip("\n")
    for end in range(text.rindex("\n") + 2, len(text)):
        with pytest.raises(InputError, match=r"t\.csv:4: "):
            read(text[:end])


@pytest.mark.parametrize(
    "line",
    [
        'dbg 2"CUDA0","ABS","v=0","support","1","yes","CUDA"',
        '"CUDA0","ABS","v=0","support","1","yes"',
        '"CUDA0","ABS","v=0","support","1","yes","CUDA""CUDA0","ABS","v=1","support","1","yes","CUDA"',
        '"CUDA0","ABS","v=0","","","",""',
        '"CUDA0","","","","","",""',
        '1","yes","CUDA"',
        '"CUDA0","ABS","v=0","support","1","yes","CU"',
        "CUDA0,ABS,v=0,support,1,yes,CUDAggml_cuda_init: found 1 CUDA devices",
        'es","CUDA"',
        "CUDA0;ABS;v=0;support;1;yes;CUDA",
        "ggml.c:12: GGML_ASSERT(ok) failed",
    ],
)
def test_a_damaged_row_is_never_skipped(line):
    lines = csv_text(silu(True, False)).splitlines()
    with pytest.raises(InputError, match=r"t\.csv:3: "):
        read("\n".join([*lines[:2], line, lines[2]]))


@pytest.mark.parametrize(
    "line",
    [
        "ggml_cuda_init: found 1 CUDA devices:",
        "  Device 0: NVIDIA GeForce RTX 4090, compute capability 8.9, VMM: yes",
        "ggml_metal_device_init: simdgroup matrix mul. support = true",
        "| 0| [level_zero:gpu:0]| Intel Arc A770 Graphics|  12.55|    512|",
        '$ ./test-backend-ops support --output csv -p "type_a=f16,type_b=f32"',
        "load_backend: loaded CUDA backend from libggml-cuda.so",
        "ggml_opencl: selected platform: 'QUALCOMM Snapdragon(TM)'",
    ],
)
def test_a_log_line_is_skipped_and_reported(line):
    lines = csv_text(silu(True, False)).splitlines()
    table = read("\n".join([*lines[:2], line, lines[2]]))
    assert cases(table) == expected(silu(True, False))
    assert [(finding.kind, finding.line) for finding in table.findings] == [("skipped", 3)]


def test_a_run_together_row_that_cannot_be_split():
    rows = [row("ABS", "v=0", True), row("CONV_3D", "N=1,IC=1,s0=1", True)]
    with pytest.raises(InputError, match=r"t\.csv:6: cannot tell the cells"):
        read(numbered(rows, "".join))


def test_error_message_decides_and_a_disagreement_is_a_finding():
    table = read(csv_text([["SYCL0", "ABS", "v=0", "support", "0", "yes", "SYCL"]]))
    assert cases(table) == {("SYCL", "ABS", "v=0", True)}
    assert [(finding.kind, finding.line) for finding in table.findings] == [("disagreement", 2)]


@pytest.mark.parametrize(
    ("name", "accepted"),
    {"WebGPU": 359, "BLAS": 0, "ZenDNN": 0, "Hexagon": 161, "MUSA": 615}.items(),
)
def test_tables_pasted_from_the_web(outside_data, name, accepted):
    table = read((outside_data / "pasted" / f"{name}.txt").read_bytes())
    verdicts = Counter(table.rows.collect()["accepted"])
    assert (table.backends, verdicts.total(), verdicts[True], bool(table.excerpts)) == (
        {name},
        2499,
        accepted,
        True,
    )


def test_damage_gives_a_result_or_our_own_error(tmp_path):
    chance = random.Random(1)
    statuses = Counter()
    for _ in range(250):
        data = bytearray(chance.choice([*SPELLINGS.values()])(chance.sample(CLEAN, 4)).encode())
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(data))
            data[at : at + chance.randint(0, 4)] = chance.choices(
                b'",;|\t\n\r\0\xff=[]a1 ', k=chance.randint(0, 2)
            )
        (write_tables(tmp_path) / "t.csv").write_bytes(data)
        statuses[cli("check", tmp_path).status] += 1
    assert set(statuses) == {0, 2}
