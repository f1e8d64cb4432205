"""Running git, and reading commits and files out of a repository."""

import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from opsatlas.errors import InputError, printable
from opsatlas.sources import urls

SYMLINK_MODE = "120000"
_UNKNOWN_REVISION = 1
# A git hook exports these, and they would point every call at the hook's repository.
_INHERITED = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"}


class GitError(InputError):
    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Blob:
    name: str
    mode: str
    id: str


class Repository:
    def __init__(self, path: Path, url: str = "") -> None:
        self.path = path
        self.url = url

    def run(self, *arguments: str, lines: Sequence[str] = ()) -> bytes:
        try:
            done = subprocess.run(
                ["git", "-C", self.path, *arguments],
                input="".join(f"{line}\n" for line in lines).encode(),
                capture_output=True,
                env=self.environment(),
                check=False,
            )
        except FileNotFoundError:
            raise GitError("git is not installed, and this source needs it.") from None
        if done.returncode:
            message = urls.scrub(done.stderr.decode(errors="replace"), self.url)
            raise GitError(printable(message), done.returncode)
        return done.stdout

    def text(self, *arguments: str, lines: Sequence[str] = ()) -> str:
        return self.run(*arguments, lines=lines).decode(errors="replace").removesuffix("\n")

    def environment(self) -> dict[str, str]:
        return {key: value for key, value in os.environ.items() if key not in _INHERITED} | {
            "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",
            "GIT_LITERAL_PATHSPECS": "1",
            "GIT_OPTIONAL_LOCKS": "0",
            "GIT_TERMINAL_PROMPT": "0",
        }

    def resolve(self, revision: str) -> str | None:
        try:
            return self.text(
                "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"
            )
        except GitError as error:
            if error.status != _UNKNOWN_REVISION:
                raise
            return None

    def origin(self) -> str:
        return self.text("config", "--default=", "--get", "remote.origin.url")

    def files(self, commit: str, folder: str, *, recursive: bool = False) -> list[Blob]:
        """The files in a folder, whose path is empty or ends in a slash."""
        depth = ["-r"] if recursive else []
        listing = self.text("ls-tree", "-z", "--full-tree", *depth, commit, "--", folder or ".")
        records = (record.partition("\t") for record in listing.split("\0") if record)
        return [
            Blob(path.removeprefix(folder), mode, blob)
            for fields, _, path in records
            for mode, kind, blob in [fields.split()]
            if kind == "blob"
        ]

    def sizes(self, blobs: Sequence[str]) -> dict[str, int]:
        """The size of each blob. Call this before `read`: a mirror downloads them here."""
        listing = self.text("cat-file", "--batch-check=%(objectsize)", lines=blobs).split("\n")
        if not all(size.isdigit() for size in listing[: len(blobs)]):
            raise GitError(f"{self.path}: the repository lacks a table's contents; run git fsck.")
        return dict(zip(blobs, map(int, listing), strict=False))

    def read(self, blob: str) -> bytes:
        return self.run("cat-file", "blob", blob)


def enclosing(folder: Path) -> Repository | None:
    """The checkout that holds a folder."""
    roots = (path for path in (folder, *folder.parents) if (path / ".git").exists())
    return Repository(root) if (root := next(roots, None)) else None
