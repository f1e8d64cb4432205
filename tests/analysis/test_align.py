from collections import defaultdict

import polars as pl
import pytest

from opsatlas.analysis.cases.align import align
from opsatlas.catalog import ops
from tests import oracle
from tests.support import cli, row, write_tables


def aligned(op, *runs):
    """The aligned cases of each run, given its spellings."""
    spellings = list(dict.fromkeys(params for run in runs for params in run))
    uses = [(n, spellings.index(params)) for n, run in enumerate(runs) for params in run]
    cases, _ = align(
        pl.DataFrame({"op": op, "params": spellings}),
        pl.DataFrame(uses, dict.fromkeys(["run", "spelling"], pl.UInt32), orient="row"),
    )
    return [[cases[spellings.index(params)] for params in run] for run in runs]


@pytest.mark.parametrize(
    ("op", "old", "new"),
    [
        (
            "FLASH_ATTN_EXT",
            "mask=1,prec=f32,type_KV=q8_0",
            "mask=1,sinks=0,prec=f32,type_K=q8_0,type_V=q8_0",
        ),
        (
            "ADD",
            "ne=[1,1,8,1],nr=[1,1,1,1]",
            "ne=[1,1,8,1],nr=[1,1,1,1],nf=1,perm1=0,src_overlap=0",
        ),
        ("MUL_MAT", "k=256,v=0", "k=256,k_v=0,o=1"),
        ("MUL_MAT", "k=1057,v=1", "k=1057,v=1,o=1"),
        ("MUL_MAT_ID", "m=32,k=16,o=1", "m=32,k=16"),
        ("MUL_MAT_ID", "m=32,k=16,o=16", "m=32,k=16,o=16"),
        ("GET_ROWS", "r=4,b=7,v=1", "r=4,be1=7,be2=1,v=1"),
        ("GET_ROWS_BACK", "r=4,b=7,v=1", "r=4,b=7,v=1"),
        ("SET_ROWS", "type=q4_0,r=2", "type_src=f32,type_dst=q4_0,type_idx=i64,r=2"),
        ("PAD", "rp3=1,v=1", "rp3=1,tfrm=1,circular=0"),
        ("UPSCALE", "type=f32,mode=257", "type=f32,mode=bilinear|align_corners"),
        ("UPSCALE", "mode=bilinear,flags=none", "mode=bilinear,flags=none"),
    ],
)
def test_old_spellings_become_the_newest(op, old, new):
    assert aligned(op, [old], [new]) == [[new], [new]]


SHAPES = [(name, n) for name in ("f32", "f16", "q8_0") for n in (2, 8, 64)]


@pytest.mark.parametrize(
    ("old", "new", "only_new"),
    [
        ("type={0},n={1}", "type={0},n={1},zeta=3", "type=f32,n=8,zeta=5"),
        ("type={0},zeta=7,n={1}", "type={0},n={1}", "type=f32,n=5"),
        ("t={0},n={1}", "zeta={0},n={1}", "zeta=bf16,n=8"),
        ("t={0},n={1}", "zeta={0},n={1},pad=0", "zeta=f32,n=8,pad=4"),
        ("t={0},n={1}", "t_a={0},t_b={0},n={1}", "t_a=f16,t_b=f32,n=8"),
    ],
    ids=["added", "dropped", "renamed", "renamed and added", "split"],
)
def test_keys_that_no_catalog_knows_are_learned(old, new, only_new):
    before, after = ([form.format(*shape) for shape in SHAPES] for form in (old, new))
    ours, (*theirs, extra) = aligned("NOVEL", before, [*after, only_new])
    assert ours == theirs
    assert len({*ours, extra}) == len(SHAPES) + 1


def test_two_tests_of_one_run_stay_apart():
    run = ["type=f32,n=1", "type=f32,n=1,zeta=0"]
    assert aligned("NOVEL", run, run) == [run, run]


def test_a_key_given_twice_is_refused_with_its_line(tmp_path):
    write_tables(tmp_path, CUDA=[row("ABS", "v=0", True), row("ABS", "v=1,v=2", True)])
    assert "CUDA.csv:3: op_params gives v twice" in cli("check", tmp_path).err


@pytest.mark.parametrize(
    ("site", "backends", "least"), [("upstream_site", 11, 11_773), ("november_site", 14, 11_500)]
)
def test_upstream_tables_share_most_cases(request, site, backends, least):
    cases = pl.read_parquet(request.getfixturevalue(site) / "api/cases.parquet")
    by_case = defaultdict(set)
    for backend, op, _, case, _ in cases.rows():
        by_case[op, case].add(backend)
    common = [op for (op, _), found in by_case.items() if len(found) == backends]
    assert len(common) >= least
    assert {"MUL_MAT", "FLASH_ATTN_EXT"} <= set(common)


def test_the_catalog_covers_upstream(outside_data, november):
    for tables in (outside_data / "upstream", november):
        assert all(ops.get(op).description for op in {op for _, op, _ in oracle.verdicts(tables)})
        assert "[unknown]" not in cli("check", tables).out
