import pytest

from tests.support import api, cli, export, silu, write_tables


@pytest.fixture
def tables(tmp_path):
    return write_tables(tmp_path / "tables", Metal=silu(True, backend="MTL"))


@pytest.mark.parametrize("date", ["2026-05-18", '"2026-05-18"', "2026-05-18T10:00:00Z"])
@pytest.mark.parametrize("section", ["Metal", "MTL", "metal"])
def test_date_device_and_excerpt_reach_every_interface(tables, tmp_path, section, date):
    notes = f'[{section}]\ndate = {date}\ndevice = "M2 Ultra"\nexcerpt = true\n'
    (tables / "backends.toml").write_text(notes, encoding="utf-8-sig")
    site = export(tables, tmp_path / "out")
    assert api(site, "summary")["backends"] == {"Metal": {"updated": "2026-05-18", "excerpt": True}}
    assert "M2 Ultra" in (site / "index.md").read_text()
    assert "Metal (excerpt)" in cli("table", tables).out


@pytest.mark.parametrize(
    ("notes", "cause"),
    [
        ("\n[Metal]\ndate = 5", "backends.toml:2: Metal: cannot use date = 5"),
        ('[Metal]\ndate = "01/02/2026"', "01/02/2026"),
        ("[Metal]\nexerpt = true", "cannot use exerpt"),
        ("[Metal", "backends.toml: Expected"),
    ],
)
def test_bad_notes_are_refused(tables, notes, cause):
    (tables / "backends.toml").write_text(notes)
    status, _, err = cli("check", tables)
    assert status == 2
    assert cause in err
