from tests.support import contents, export, process, row, silu, write_tables


def test_a_rebuild_equals_a_build_by_a_new_process(tmp_path):
    other_type = [row("SILU", f"type=f16,v={v}", v == 0) for v in range(3)]
    edits = [
        {"CUDA": silu(True, False, False), "Metal": silu(True, backend="Metal")},
        {"CUDA": silu(False, True, True), "Metal": silu(True, backend="Metal")},
        {"CUDA": silu(False, True, True), "SYCL": silu(False, backend="SYCL")},
        {"CUDA": other_type},
    ]
    for number, tables in enumerate(edits):
        source = write_tables(tmp_path / f"tables{number}", **tables)
        assert process("export", source, "-d", tmp_path / "fresh").status == 0
        assert contents(export(source, tmp_path / "again")) == contents(tmp_path / "fresh/docs")
