"""Where bytes come from: a file, a folder, a pipe, a git revision, a git URL or a bundle."""

import os
import re
import sys
from functools import cache
from pathlib import Path

from opsatlas.errors import InputError
from opsatlas.sources import folder, revision, urls
from opsatlas.sources.git import Repository
from opsatlas.sources.model import STANDARD_INPUT, Source
lazy from opsatlas.sources.mirror import Mirror

_BUNDLE_SIGNATURES = (b"# v2 git bundle", b"# v3 git bundle")


def open_source(spec: str, base: Path = Path()) -> Source:
    """Open a SOURCE, as the command line and the plugin take it. Paths are relative to `base`."""
    if spec == STANDARD_INPUT:
        return folder.open_stream(sys.stdin.buffer)
    if urls.is_url(spec):
        url, _, wanted = spec.rpartition("#") if "#" in urls.public(spec) else (spec, "", "")
        return revision.open_revision(_mirror(url), wanted or "HEAD", urls.public(url))
    if "://" in spec or re.match(r"\w\w+:/?[^/@]+@", spec):
        # Not quoted, since it may hold a password.
        raise InputError("A git URL must start with https://, ssh://, git:// or file://.")
    name, wanted = spec, ""
    if "#" in spec and not (base / spec).exists():
        name, _, wanted = spec.rpartition("#")
    path = base / os.path.expanduser(name)  # noqa: PTH111 (Path raises on an unknown user)
    if path.is_fifo():
        with path.open("rb") as pipe:
            return folder.open_stream(pipe)
    if _is_bundle(path):
        return revision.open_revision(_mirror(str(path.resolve())), wanted or "HEAD", name)
    if wanted or ((path / "objects").is_dir() and (path / "HEAD").is_file()):
        return revision.open_local(path, wanted or "HEAD")
    return folder.open_path(path)


def _is_bundle(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_BUNDLE_SIGNATURES[0])) in _BUNDLE_SIGNATURES


@cache
def _mirror(url: str) -> Repository:
    """Fetched once a process: `diff` names a remote twice, and `serve` rebuilds often."""
    mirror = Mirror(url)
    mirror.update()
    return mirror
