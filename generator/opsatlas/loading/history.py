"""The diff of every commit that changed a table. Versions and diffs are cached by content."""

import io
import json
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Self, TypeVar

import polars as pl

from opsatlas import cache, progress
from opsatlas.analysis.cases.results import aligned_verdicts
from opsatlas.analysis.changes.diff import Diff, compare
from opsatlas.analysis.changes.history import Event, History
from opsatlas.errors import InputError
from opsatlas.loading.changes import differing
from opsatlas.sources.git import Blob, GitError
from opsatlas.sources.log import Commit
from opsatlas.sources.model import Entry, Tracking
from opsatlas.sources.revision import entries_of
from opsatlas.tables.collection import read_entry
from opsatlas.tables.findings import Finding
from opsatlas.tables.model import Table

log = logging.getLogger(__name__)

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Version:
    """One version of one file, reduced to what a diff needs."""

    id: str
    backends: frozenset[str] = frozenset()
    error: str = ""
    parquet: bytes = b""

    def pack(self) -> bytes:
        return (
            json.dumps([self.id, sorted(self.backends), self.error]).encode() + b"\n" + self.parquet
        )

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        head, _, parquet = packed.partition(b"\n")
        blob, backends, error = json.loads(head)
        return cls(blob, frozenset(backends), error, parquet)


def load_history(tracking: Tracking, commits: list[Commit], current: dict[str, Table]) -> History:
    """`current` has the tables that are read already, by version."""
    try:
        versions = _versions(
            tracking, {blob: None for c in commits for blob in c.tables.values()}, current
        )
    except GitError as error:
        finding = Finding("old version", "history", None, "Old tables could not be fetched.")
        log.warning("Building without history: %s", error)
        return History(findings=[finding], caveat=finding.message)
    findings, steps = [], []
    previous: dict[str, Blob] = {}
    state: dict[str, Version] = {}
    for commit in commits:
        before, state = state, {}
        for name, blob in commit.tables.items():
            version = versions[blob]
            if version.error and previous.get(name) != blob:
                message = f"Unreadable at commit {commit.id[:9]}, so left out of the history: "
                findings.append(Finding("old version", name, None, message + version.error))
            # A backend does not vanish because its table was damaged for a while.
            state[name] = before.get(name, version) if version.error else version
        previous = commit.tables
        if not commit.truncated:
            steps.append((commit, differing(list(before.values()), list(state.values()))))
    events = _in_parallel("Comparing commits", lambda step: Event(step[0], _diff(*step[1])), steps)
    shallow = any(commit.truncated for commit in commits)
    caveat = "This is a shallow clone, so earlier changes are missing." if shallow else ""
    return History(events[::-1], findings, caveat)


def _versions(
    tracking: Tracking, blobs: dict[Blob, None], current: dict[str, Table]
) -> dict[Blob, Version]:
    stored = {blob: cache.load(_key(blob)) for blob in blobs}
    versions = {blob: Version.unpack(packed) for blob, packed in stored.items() if packed}
    missing = [blob for blob in blobs if blob not in versions]
    entries = entries_of(tracking, missing, label="") if missing else []
    for blob, version in zip(
        missing, _in_parallel("Reading old tables", partial(_read, current), entries), strict=True
    ):
        cache.store(_key(blob), version.pack())
        versions[blob] = version
    return versions


def _key(blob: Blob) -> str:
    return f"version {blob}"


def _read(current: dict[str, Table], entry: Entry) -> Version:
    try:
        table = current.get(entry.version) or read_entry(entry)
    except GitError:
        raise
    except InputError as error:
        return Version(entry.version, error=str(error))
    if not isinstance(table, Table):
        return Version(entry.version)
    parquet = io.BytesIO()
    aligned_verdicts(table).write_parquet(parquet, compression_level=1, statistics=False)
    return Version(entry.version, frozenset(table.backends), parquet=parquet.getvalue())


def _diff(old: list[Version], new: list[Version]) -> Diff:
    key = f"diff {[version.id for version in old]} {[version.id for version in new]}"
    if stored := cache.load(key):
        return Diff.from_dict(json.loads(stored))
    diff = compare(*([pl.read_parquet(version.parquet) for version in side] for side in (old, new)))
    cache.store(key, json.dumps(diff.as_dict()).encode())
    return diff


def _in_parallel(label: str, work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    pool = ThreadPoolExecutor(3)
    try:
        futures = [pool.submit(work, item) for item in items]
        return [future.result() for future in progress.counted(label, futures)]
    finally:
        pool.shutdown(cancel_futures=True)
