"""What the catalog knows of ggml."""

from opsatlas.catalog import backends, ops, types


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
