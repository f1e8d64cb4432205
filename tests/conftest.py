import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support import SAMPLE, Repo, build, write_tables

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPSATLAS_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("NO_MKDOCS_2_WARNING", "1")
        yield


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("OPSATLAS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


@pytest.fixture(scope="session")
def outside_data():
    if not os.environ.get("OPSATLAS_TEST_DATA"):
        pytest.skip(
            "set OPSATLAS_TEST_DATA to the folder with llama.cpp's tables and their history"
        )
    return Path(os.environ["OPSATLAS_TEST_DATA"]).resolve()


@pytest.fixture(scope="session")
def upstream_checkout(outside_data, tmp_path_factory):
    checkout = tmp_path_factory.mktemp("upstream") / "llama.cpp"
    subprocess.run(
        ["git", "clone", "-q", outside_data / "upstream-history.bundle", checkout], check=True
    )
    return checkout


@pytest.fixture(scope="session")
def upstream_site(upstream_checkout, tmp_path_factory):
    options = [
        "--site-url",
        "https://example.org/atlas/",
        "--repo-url",
        "https://example.org/llama.cpp",
    ]
    return build(upstream_checkout, tmp_path_factory.mktemp("upstream") / "site", *options)


@pytest.fixture(scope="session")
def november(outside_data, tmp_path_factory):
    """llama.cpp's fourteen tables of 2026-11-23."""
    folder = tmp_path_factory.mktemp("november")
    subprocess.run(["tar", "xf", outside_data / "upstream-2026-11.tar.xz"], cwd=folder, check=True)
    return folder / "upstream-2026-11"


@pytest.fixture(scope="session")
def november_site(november, tmp_path_factory):
    site = tmp_path_factory.mktemp("november") / "site"
    return build(november, site, "--site-url", "https://example.org/atlas/")


@pytest.fixture(scope="session")
def sample_site(tmp_path_factory):
    return build(
        SAMPLE,
        tmp_path_factory.mktemp("sample") / "site",
        "--site-url",
        "https://example.org/atlas/",
    )


@pytest.fixture(scope="session")
def renamed_sample(tmp_path_factory):
    """The sample's CPU table under the names of the backends that questions and logs mention."""
    text = (SAMPLE / "CPU.csv").read_text()
    names = ("CUDA", "Metal", "Vulkan", "SYCL", "OpenCL", "CANN")
    tables = {name: text.replace('"CPU"', f'"{name}"') for name in names}
    return write_tables(tmp_path_factory.mktemp("renamed"), **tables)
