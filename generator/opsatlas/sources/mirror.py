"""A partial clone of a remote or a bundle in the user's cache folder."""

import contextlib
import hashlib
import logging
import shutil
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from filelock import FileLock

from opsatlas import cache, progress
from opsatlas.errors import InputError
from opsatlas.sources import urls
from opsatlas.sources.git import GitError, Repository

log = logging.getLogger(__name__)

BATCH = 32
_HEAD = "refs/opsatlas/head"
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
_EVERYTHING = (f"+HEAD:{_HEAD}", "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")


class Mirror(Repository):
    def __init__(self, url: str) -> None:
        name = hashlib.sha256(urls.public(url).encode()).hexdigest()[:24]
        super().__init__(cache.folder().absolute() / "git" / name, url)
        self.partial = urls.is_url(url)
        self._filter = ("--filter=blob:none",) if self.partial else ()
        self._stamp = self.path / "fetched"

    def environment(self) -> dict[str, str]:
        # Set for each call, so that a URL's credentials are never written to disk.
        settings = {
            "remote.origin.url": self.url,
            "fetch.unpackLimit": "1",
            "gc.auto": "0",
            "maintenance.auto": "false",
        }
        environment = super().environment() | {"GIT_DIR": str(self.path)}
        first = int(environment.get("GIT_CONFIG_COUNT") or 0)
        for number, (key, value) in enumerate(settings.items(), first):
            environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        return environment | {"GIT_CONFIG_COUNT": str(first + len(settings))}

    def origin(self) -> str:
        return self.url

    def update(self) -> None:
        shown = urls.public(self.url)
        with self._changing(f"Fetching {shown}"):
            try:
                self.run(
                    *_FETCH, *self._filter, "--prune", "--update-shallow", "origin", *_EVERYTHING
                )
                self._stamp.touch()
            except GitError as error:
                # A bundle is on this machine: if it cannot be read, an older one is no answer.
                if not (self.partial and self._stamp.exists()):
                    raise InputError(
                        f"{shown}: cannot fetch this repository. Check the address and your "
                        f"access to it. git says: {error}"
                    ) from None
                log.warning("%s is unreachable; using the copy fetched %s ago.", shown, self._age())

    def resolve(self, revision: str) -> str | None:
        if revision.startswith("refs/pull/") and ":" not in revision:
            with self._changing(f"Fetching {revision}"), contextlib.suppress(GitError):
                ref = revision.partition("^")[0].partition("~")[0]
                self.run(*_FETCH, *self._filter, "origin", f"+{ref}:{ref}")
        return super().resolve(revision) or super().resolve(revision.removeprefix("origin/"))

    def sizes(self, blobs: Sequence[str]) -> dict[str, int]:
        if self.partial and blobs:
            self._download(blobs)
        return super().sizes(blobs)

    def _download(self, blobs: Sequence[str]) -> None:
        """Left alone, git would open one connection for each missing file."""
        with self._changing("Fetching tables"):
            present = self.text("cat-file", "--batch-all-objects", "--batch-check=%(objectname)")
            missing = sorted(set(blobs) - set(present.split()), key=blobs.index)
            fetch = ("-c", "fetch.negotiationAlgorithm=noop", *_FETCH, *self._filter)
            for start in progress.counted("Fetching tables, batch", range(0, len(missing), BATCH)):
                try:
                    self.run(*fetch, "--stdin", "origin", lines=missing[start : start + BATCH])
                except GitError as error:
                    raise GitError(
                        f"{urls.public(self.url)}: cannot fetch tables that are not cached yet. "
                        f"git says: {error}"
                    ) from None

    @contextlib.contextmanager
    def _changing(self, activity: str) -> Iterator[None]:
        """Hold the lock, and start afresh if anything but a finished run touched the files."""
        self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        seal = self.path.with_suffix(".seal")
        with FileLock(self.path.with_suffix(".lock")):
            if not seal.is_file() or seal.read_bytes() != _fingerprint(self.path):
                shutil.rmtree(self.path, ignore_errors=True)
                self.path.mkdir()
                self.run("init", "--quiet", "--bare", "--template=")
                self.run("symbolic-ref", "HEAD", _HEAD)
            progress.status(activity)
            try:
                yield
            finally:
                progress.status()
                seal.write_bytes(_fingerprint(self.path))

    def _age(self) -> str:
        minutes = int(time.time() - self._stamp.stat().st_mtime) // 60
        units = (("day", 1440), ("hour", 60))
        unit, length = next((pair for pair in units if minutes >= pair[1]), ("minute", 1))
        return f"{minutes // length} {unit}{'' if minutes // length == 1 else 's'}"


def _fingerprint(folder: Path) -> bytes:
    files = ((str(path), path.stat()) for path in sorted(folder.rglob("*")) if path.is_file())
    listing = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in files]
    return hashlib.sha256(repr(listing).encode()).digest()
