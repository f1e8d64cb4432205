"""Moving a finished result into the output folder, without touching what a user wrote there."""

import contextlib
import logging
import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from opsatlas.commands import manifest
from opsatlas.commands.manifest import Manifest
from opsatlas.errors import printable

log = logging.getLogger(__name__)

# An export's settings are there to be edited, so the user's version always stays.
_SETTINGS = "/mkdocs.yml"


@dataclass
class Merge:
    """What has to happen for `target` to hold `staging`. Paths are as in a manifest."""

    staging: Path
    target: Path
    manifest_file: Path
    conflicts: list[str] = field(default_factory=list)
    """A user's files that stand where ours must go. With any, the merge must not be applied."""
    _arriving: list[str] = field(default_factory=list)
    _leaving: list[str] = field(default_factory=list)
    _kept: list[str] = field(default_factory=list)
    _in_doubt: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._old: Manifest = manifest.read(self.manifest_file)
        self._new: Manifest = manifest.describe(self.staging)
        self._plan_folder("")

    def apply(self) -> None:
        """Change the folder. If this is cut short, the next run knows both sets of files."""
        self._set_aside_doubtful()
        self._record(self._old, self._new)
        for path in self._arriving:
            Path(f"{self.staging}{path}").replace(f"{self.target}{path}")
        for file in (Path(f"{self.target}{path}") for path in self._leaving):
            if not file.is_dir():
                file.unlink(missing_ok=True)
            elif not any(file.iterdir()):
                file.rmdir()
        self._record(self._new)
        for path in self._kept:
            log.warning("Kept your edited %s. Delete it to get ours.", printable(path[1:]))

    def _plan_folder(self, folder: str) -> None:
        present = {entry.name: entry for entry in _entries(f"{self.target}{folder}")}
        wanted = {entry.name: entry for entry in _entries(f"{self.staging}{folder}")}
        for name in sorted(present.keys() | wanted.keys()):
            path, theirs, ours = f"{folder}/{name}", present.get(name), wanted.get(name)
            if not theirs:
                self._arriving.append(path)
            elif ours and (theirs.is_symlink() or theirs.is_dir() != ours.is_dir()):
                self.conflicts.append(path)
            elif theirs.is_symlink() or not (ours or path in self._old):
                continue
            elif theirs.is_dir():
                self._plan_folder(path)
                self._leaving += [] if ours else [path]
            else:
                self._plan_file(path, theirs)

    def _plan_file(self, path: str, present: os.DirEntry[str]) -> None:
        found, old, new = manifest.digest(present.path), self._old.get(path), self._new.get(path)
        if new == {found}:
            return
        if old is None:
            self.conflicts.append(path)
            return
        # Without a digest, all we know is whether the file is younger than the manifest.
        is_edited = (
            found not in old
            if old
            else present.stat().st_mtime_ns > self.manifest_file.stat().st_mtime_ns
        )
        if is_edited and (path == _SETTINGS or new == old):
            self._kept.append(path)
        elif is_edited and old:
            self.conflicts += [path] if new else []
        else:
            self._in_doubt += [path] if is_edited else []
            (self._arriving if new else self._leaving).append(path)

    def _set_aside_doubtful(self) -> None:
        """Copying a folder also makes its files younger, so doubt must not stop a run."""
        if not self._in_doubt:
            return
        folder = tempfile.mkdtemp(prefix=".opsatlas-kept-", dir=self.target)
        for path in self._in_doubt:
            copy = Path(f"{folder}{path}")
            copy.parent.mkdir(parents=True, exist_ok=True)
            Path(f"{self.target}{path}").replace(copy)
        log.warning("Some replaced files may hold your edits. They are now in %s.", folder)

    def _record(self, *manifests: Manifest) -> None:
        draft = self.staging.parent / "manifest"
        draft.write_bytes(manifest.as_bytes(*manifests))
        draft.replace(self.manifest_file)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    with contextlib.suppress(FileNotFoundError), os.scandir(folder) as entries:
        return list(entries)
    return []
