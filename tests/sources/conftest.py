import pytest

from tests.support import silu


@pytest.fixture
def history(repo):
    repo.commit(
        "2025-12-09", "Add tables (#7)", CUDA=silu(True, False), SYCL=silu(False, backend="SYCL")
    )
    repo.git("tag", "first")
    repo.commit("2026-06-18", "SYCL: add SILU (#12)", SYCL=silu(True, backend="SYCL"))
    return repo
