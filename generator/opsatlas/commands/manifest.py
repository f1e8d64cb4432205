"""The record in an output folder of what opsatlas wrote there.

Each line is a path that starts with a slash. For a file, a tab and a digest of its contents follow,
and a file has two lines while it is being replaced. The manifest's first format has no digests.
"""

import hashlib
import os
from collections import defaultdict
from pathlib import Path

Manifest = dict[str, set[str]]
"""By path, the digests that a file of ours may have."""


def digest(file: str | Path) -> str:
    """A short fingerprint of a file's contents."""
    with open(file, "rb", buffering=0) as stream:  # noqa: PTH123 (a Path costs more than the read)
        return hashlib.sha1(stream.read(), usedforsecurity=False).hexdigest()[:20]


def describe(folder: Path) -> Manifest:
    """The manifest of everything in a folder."""
    found: Manifest = {}
    for parent, folders, files in os.walk(folder):
        inside = parent.removeprefix(str(folder)).replace(os.sep, "/")
        found |= {f"{inside}/{name}": set() for name in folders}
        found |= {f"{inside}/{name}": {digest(f"{parent}/{name}")} for name in files}
    return found


def read(file: Path) -> Manifest:
    """The manifest in a file, which is empty if there is none."""
    found: Manifest = defaultdict(set)
    for line in file.read_text("utf-8", errors="replace").splitlines() if file.is_file() else ():
        path, *digests = line.split("\t")
        found[path].update(digests)
    return dict(found)


def as_bytes(*manifests: Manifest) -> bytes:
    """The text of one manifest that holds all of these."""
    lines = {
        f"{path}\t{each}" if each else path
        for manifest in manifests
        for path, digests in manifest.items()
        for each in digests or [""]
    }
    return "\n".join(sorted(lines)).encode()
