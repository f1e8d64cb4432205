import importlib

import pytest

from opsatlas.second_core import SharedWork
from tests.serving import wait_for

MODULE = """
import pathlib
from concurrent import interpreters

def where(path):
    pathlib.Path(path).touch()
    return pathlib.Path(path).name, interpreters.get_current() is interpreters.get_main()
"""


@pytest.fixture
def where(tmp_path, monkeypatch):
    """A function that is on the path only since this process started."""
    (tmp_path / "late_module.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    return importlib.import_module("late_module").where


def test_work_is_done_elsewhere_and_comes_back_in_order(where, tmp_path):
    work = SharedWork(where, [str(tmp_path / name) for name in "abc"])
    assert wait_for((tmp_path / "c").exists)
    assert work.results() == [("a", False), ("b", False), ("c", False)]


def test_results_may_be_asked_for_at_once(where, tmp_path):
    work = SharedWork(where, [str(tmp_path / name) for name in "abc"])
    assert [name for name, _ in work.results()] == ["a", "b", "c"]


def test_an_error_comes_back(where, tmp_path):
    work = SharedWork(where, [str(tmp_path / "no/folder"), str(tmp_path / "b")])
    assert wait_for((tmp_path / "b").exists)
    with pytest.raises(FileNotFoundError):
        work.results()
