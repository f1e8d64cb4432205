"""A disposable store in the user's cache folder. A damaged entry is a miss, never an answer."""

import contextlib
import hashlib
import os
import tempfile
from functools import cache
from pathlib import Path

import platformdirs

DIGEST_BYTES = hashlib.sha256().digest_size


def folder() -> Path:
    return Path(os.environ.get("OPSATLAS_CACHE") or platformdirs.user_cache_dir("opsatlas"))


def load(key: str) -> bytes | None:
    try:
        stored = _path(key).read_bytes()
    except OSError:
        return None
    digest, payload = stored[:DIGEST_BYTES], stored[DIGEST_BYTES:]
    return payload if digest == _digest(key, payload) else None


def store(key: str, payload: bytes) -> None:
    path = _path(key)
    # A cache that cannot be written only makes the next run slower.
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(_digest(key, payload) + payload)
        Path(file.name).replace(path)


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
