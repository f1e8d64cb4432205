"""A disposable store in the user's cache folder. A damaged entry is a miss, never an answer."""

import contextlib
import hashlib
import os
import tempfile
import time
from functools import cache
from pathlib import Path

import platformdirs

DIGEST_BYTES = hashlib.sha256().digest_size
_SECONDS_A_DAY = 86_400
_DAYS_KEPT = 30


def folder() -> Path:
    """Where everything is cached."""
    return Path(os.environ.get("OPSATLAS_CACHE") or platformdirs.user_cache_dir("opsatlas"))


def load(key: str) -> bytes | None:
    """What was stored under this key, if it is still there and whole."""
    try:
        stored = _path(key).read_bytes()
    except OSError:
        return None
    digest, payload = stored[:DIGEST_BYTES], stored[DIGEST_BYTES:]
    return payload if digest == _digest(key, payload) else None


def store(key: str, payload: bytes) -> None:
    """Keep something for later runs."""
    path = _path(key)
    # A cache that cannot be written only makes the next run slower.
    with contextlib.suppress(OSError):
        if not path.parent.is_dir():
            path.parent.mkdir(parents=True, exist_ok=True)
            prune(path.parent.parent)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(_digest(key, payload) + payload)
        Path(file.name).replace(path)


def prune(parent: Path) -> None:
    """Remove the folders in `parent` in which nothing was added for a month."""
    limit = time.time() - _DAYS_KEPT * _SECONDS_A_DAY
    for path in parent.iterdir():
        with contextlib.suppress(OSError):
            if path.is_dir() and path.stat().st_mtime < limit:
                remove(path)


def remove(path: Path) -> None:
    """Delete a folder, with the read-only files that `rmtree` would leave on Windows."""
    with tempfile.TemporaryDirectory(dir=path.parent) as bin_folder:
        path.rename(Path(bin_folder, path.name))


def _digest(key: str, payload: bytes) -> bytes:
    return hashlib.sha256(key.encode() + payload).digest()


def _path(key: str) -> Path:
    return folder() / "results" / _code_version() / hashlib.sha256(key.encode()).hexdigest()


@cache
def _code_version() -> str:
    """Results depend on the code and the catalog, which change between releases too."""
    package = Path(__file__).parent
    files = sorted(path for path in package.rglob("*") if path.suffix in {".py", ".toml"})
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16]
