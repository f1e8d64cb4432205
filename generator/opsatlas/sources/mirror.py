"""A partial clone of a remote or a bundle in the user's cache folder."""

import contextlib
import hashlib
import logging
import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from filelock import FileLock

from opsatlas import cache, progress
from opsatlas.errors import InputError
from opsatlas.sources import urls
from opsatlas.sources.git import GitError, Repository

log = logging.getLogger(__name__)

_TABLES_A_FETCH = 32
_HEAD = "refs/opsatlas/head"
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
# The clone records this in place of the URL, so that credentials are never written to disk.
_STAND_IN = "opsatlas://origin"
# The depth is git's number for "all". Asking for any depth makes a static HTTP server fail at once,
# whereas a partial clone from one starts an endless chain of fetches.
_PARTIAL = ("--filter=blob:none", "--depth=2147483647")


class Mirror(Repository):
    """Holds commits and trees, and fetches a ref or a table when it is first asked for."""

    def __init__(self, url: str) -> None:
        name = hashlib.sha256(urls.public(url).encode()).hexdigest()[:24]
        super().__init__(cache.folder().absolute() / "git" / f"{name}.git", url)
        self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Git rewrites a URL only once, so the user's own rewriting has to be done beforehand.
        self._address = Repository(self.path.parent, url).text("ls-remote", "--get-url", url)
        self._packs_file = self.path / "packs-fetched"
        self._is_offline = False
        self._fetched: set[str] = set()

    def environment(self) -> dict[str, str]:
        return _Remote(self.path, self.url, self._address).environment() | {
            "GIT_DIR": str(self.path)
        }

    def origin(self) -> str:
        return self.url

    def update(self) -> None:
        """Bring the default branch up to date, or fall back on the copy that is here."""
        shown = urls.public(self.url)
        with self._locked(f"Fetching {shown}"):
            try:
                if not self._update_in_place():
                    self._clone()
                self._record_packs()
            except GitError as error:
                # A bundle is on this machine: if it cannot be read, an older one is no answer.
                if not (urls.is_url(self.url) and self._packs_file.exists()):
                    raise InputError(
                        f"{shown}: cannot fetch this repository. Check the address, your access "
                        f"to it, and that git is 2.31 or newer. git says: {error}"
                    ) from None
                self._is_offline = True
                log.warning("%s is unreachable; using the copy fetched %s ago.", shown, self._age())
            self.path.touch()
            cache.prune(self.path.parent)

    def resolve(self, revision: str) -> str | None:
        revision = revision.removeprefix("origin/")
        name = re.split(r"[~^@]", revision)[0]
        if name.startswith("refs/"):
            self._fetch_refs(name)
        elif name not in {"HEAD", ""}:
            self._fetch_refs(f"refs/heads/{name}", f"refs/tags/{name}")
        if not super().resolve(revision) and re.fullmatch("[0-9a-fA-F]{4,}", name):
            # A commit's id does not say which branch or tag leads to it.
            self._fetch_refs("refs/heads/", "refs/tags/")
        return super().resolve(revision)

    def sizes(self, blobs: Sequence[str]) -> dict[str, int]:
        if blobs:
            self._download(blobs)
        return super().sizes(blobs)

    def _update_in_place(self) -> bool:
        """Fetch into the existing clone. This fails if it is missing or damaged."""
        with contextlib.suppress(GitError, OSError):
            if set(self._packs_file.read_text("utf-8", "replace").splitlines()) <= self._packs():
                self.run(*_FETCH, "--update-shallow", "origin", f"+HEAD:{_HEAD}")
                return True
        return False

    def _clone(self) -> None:
        """Clone afresh. The old copy is given up only once the new one is complete."""
        with tempfile.TemporaryDirectory(dir=self.path.parent) as scratch:
            remote = _Remote(Path(scratch), self.url, self._address)
            clone = ("clone", "--quiet", "--bare", "--single-branch", "--no-tags", "--template=")
            partial = _PARTIAL if urls.is_url(self.url) else ()
            try:
                remote.run(*clone, *partial, _STAND_IN, "new")
            except GitError as error:
                if "shallow" not in str(error):
                    raise
                remote.run(*clone, _STAND_IN, "new")
            if self.path.exists():
                cache.remove(self.path)
            Path(scratch, "new").rename(self.path)
        # The remote's default branch may change, so it gets a name that no branch has.
        if head := super().resolve("HEAD"):
            self.run("update-ref", _HEAD, head)
        self.run("symbolic-ref", "HEAD", _HEAD)

    def _fetch_refs(self, *prefixes: str) -> None:
        """Fetch the refs that start so. A pattern, unlike a name, need not match anything."""
        patterns = [f"+{each}*:{each}*" for each in prefixes if re.fullmatch(r"[\w./+-]+", each)]
        if self._is_offline or self._fetched.issuperset(patterns):
            return
        self._fetched.update(patterns)
        with self._locked("Fetching refs"):
            self.run(*_FETCH, "--prune", "--update-shallow", "origin", *patterns)
            self._record_packs()

    def _download(self, blobs: Sequence[str]) -> None:
        """Left alone, git would open one connection for each missing file."""
        with self._locked("Fetching tables"):
            present = self.text("cat-file", "--batch-all-objects", "--batch-check=%(objectname)")
            missing = sorted(set(blobs) - set(present.split()), key=blobs.index)
            fetch = ("-c", "fetch.negotiationAlgorithm=noop", *_FETCH, "--stdin", "origin")
            starts = range(0, len(missing), _TABLES_A_FETCH)
            for start in progress.counted("Fetching tables, batch", starts):
                try:
                    self.run(*fetch, lines=missing[start : start + _TABLES_A_FETCH])
                except GitError as error:
                    raise GitError(
                        f"{urls.public(self.url)}: cannot fetch tables that are not cached yet. "
                        f"git says: {error}"
                    ) from None
                self._record_packs()

    @contextlib.contextmanager
    def _locked(self, activity: str) -> Iterator[None]:
        with FileLock(self.path.with_suffix(".lock")):
            progress.status(activity)
            try:
                yield
            finally:
                progress.status()

    def _packs(self) -> set[str]:
        """A line for each of git's data files. They never change, unless they are damaged."""
        files = (
            file for kind in ("pack", "idx") for file in self.path.glob(f"objects/pack/*.{kind}")
        )
        return {f"{file.name} {file.stat().st_size} {file.stat().st_mtime_ns}" for file in files}

    def _record_packs(self) -> None:
        self._packs_file.write_text("\n".join(self._packs()), "utf-8")

    def _age(self) -> str:
        minutes = int(time.time() - self._packs_file.stat().st_mtime) // 60
        units = (("day", 1440), ("hour", 60))
        unit, length = next((pair for pair in units if minutes >= pair[1]), ("minute", 1))
        return f"{minutes // length} {unit}{'' if minutes // length == 1 else 's'}"


class _Remote(Repository):
    """Runs git in a folder, with the stand-in leading to a remote's real address."""

    def __init__(self, path: Path, url: str, address: str) -> None:
        super().__init__(path, url)
        self._address = address

    def environment(self) -> dict[str, str]:
        settings = {
            f"url.{self._address}.insteadOf": _STAND_IN,
            "clone.defaultRemoteName": "origin",
            "fetch.unpackLimit": "1",
            "gc.auto": "0",
            "maintenance.auto": "false",
        }
        # Messages are read, so they must be in English. Nothing is fetched behind our back.
        environment = super().environment() | {"LC_ALL": "C", "GIT_NO_LAZY_FETCH": "1"}
        first = int(environment.get("GIT_CONFIG_COUNT") or 0)
        for number, (key, value) in enumerate(settings.items(), first):
            environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        return environment | {"GIT_CONFIG_COUNT": str(first + len(settings))}
