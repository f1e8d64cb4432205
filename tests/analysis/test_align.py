from collections import defaultdict

import polars as pl
import pytest

from opsatlas.analysis.cases.align import align
from opsatlas.catalog import ops
from tests import oracle
from tests.support import DATA, api, cli, export, row, write_tables


def aligned(op, params):
    uses = pl.DataFrame(
        {"run": [0], "spelling": [0]}, schema={"run": pl.UInt32, "spelling": pl.UInt32}
    )
    return align(pl.DataFrame({"op": [op], "params": [params]}), uses)[0].item()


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
        (
            "SET_ROWS",
            "name=k,type=f16,op_params=[],sources=f32[4,1]nb[4,32],i64[1,1]",
            "name=k,type=f16,op_params=[],src0_type=f32,src0_ne=[4,1],src0_nb=[4,32],src1_type=i64,src1_ne=[1,1]",
        ),
        ("ARANGE", "type=f32,sources=", "type=f32"),
    ],
)
def test_old_spellings_become_the_newest(op, old, new):
    assert aligned(op, old) == new
    if "sources" not in old:
        assert aligned(op, new) == new


def test_model_graph_cases_get_rules_and_commands(tmp_path):
    site = export(DATA / "model-graph.csv", tmp_path / "out")
    assert api(site, "rules")["ops"]["MUL_MAT"]["BLAS"]["rules"][0][0]["key"] == "src0_type"
    assert (
        "-b BLAS --test-file ops.txt -o &#39;MUL_MAT(name=Qcur-0,"
        in (site / "ops/MUL_MAT/index.md").read_text()
    )


def test_a_key_given_twice_is_refused_with_its_line(tmp_path):
    write_tables(tmp_path, CUDA=[row("ABS", "v=0", True), row("ABS", "v=1,v=2", True)])
    assert "CUDA.csv:3: op_params gives v twice" in cli("check", tmp_path).err


def test_upstream_backends_share_cases_in_every_op_but_one(upstream_site):
    cases = pl.read_parquet(upstream_site / "api/cases.parquet")
    by_case, by_op = defaultdict(set), defaultdict(set)
    for backend, op, _, case, _ in cases.rows():
        by_case[op, case].add(backend)
        by_op[op].add(backend)
    common = [op for (op, _), backends in by_case.items() if len(backends) == 11]
    assert len(common) >= 11_112
    assert {op for op, backends in by_op.items() if len(backends) == 11} - set(common) == {
        "L2_NORM"
    }


def test_the_catalog_covers_upstream(outside_data):
    probed = {op for _, op, _ in oracle.verdicts(outside_data / "upstream")}
    assert all(ops.get(op).description for op in probed)
    assert "[unknown]" not in cli("check", outside_data / "upstream").out
