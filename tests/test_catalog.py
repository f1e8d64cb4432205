"""What the catalog knows of ggml."""

import pytest

from opsatlas.catalog import backends, load, ops, types
from tests.real_tables import atlas_of


def test_known_names_are_found_in_any_letter_case():
    assert ops.name_of("Mul_Mat") == "MUL_MAT"
    assert types.name_of("Q4_k") == "q4_K"
    assert backends.name_of("mtl") == "Metal"


def test_unknown_names_are_unchanged():
    assert ops.name_of("new_Op") == "new_Op"
    assert types.name_of("Q9_z") == "Q9_z"
    assert backends.name_of("NewChip") == "NewChip"


def test_accelerators():
    found = {name for name in backends.spellings().values() if backends.is_accelerator(name)}
    assert found == {"BLAS", "ZenDNN", "zDNN"}


def test_source_folders():
    assert backends.source_folder("ROCm") == ["hip", "cuda"]
    assert backends.source_folder("MTL") == ["metal"]
    assert backends.source_folder("NewChip") == ["newchip"]


@pytest.mark.parametrize("tables", ["sample", "june", "november"])
def test_the_catalog_knows_every_op_parameter_and_type(request, tables):
    atlas = atlas_of(request, tables)
    assert [op.name for op in atlas.ops if not op.description] == []
    for op, index in atlas.indexes.items():
        assert [key for key in index.values if not index.meanings[key].label] == [], op
        assert index.by_type.keys() <= types.families().keys(), op


def test_retired_ops_say_why():
    assert "removed" in ops.get("DIAG_MASK_INF").deprecated
    assert ops.get("ADD").deprecated == ""


def test_composite_tests_are_told_from_the_op():
    assert "RESHAPE" in ops.get("CONV_1D_DW").composite
    assert ops.get("ADD").composite == ""
    values = {"m": {None: 0b0011, "16": 0b0100, "32": 0b1000}, "nf": {None: 0b1100, "1": 1, "2": 2}}
    assert [rows.cases(values) for rows in ops.composite_rows("ADD")] == [0b1100, 0b0010]


def test_the_catalog_names_only_ops_that_it_describes():
    data = load("ops")
    named = {*data["training"], *data["deprecated"], *data["composite"]["ops"]}
    for entry in [*load("params")["group"], *data["composite"]["rows"]]:
        named.update(entry.get("ops", []))
    assert named - ops.known().keys() == set()
