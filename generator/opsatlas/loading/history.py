"""The diff of every commit that changed a table. Diffs are cached by the tables' contents."""

import dataclasses
import json
import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from opsatlas import cache, progress
from opsatlas.analysis.changes.diff import Comparer
from opsatlas.analysis.changes.history import Event, History
from opsatlas.analysis.changes.model import Diff
from opsatlas.errors import InputError
from opsatlas.loading.changes import differing
from opsatlas.loading.old_tables import OldTables
from opsatlas.sources.git import Blob, GitError
from opsatlas.sources.log import Commit, read_log
from opsatlas.sources.model import Tracking
from opsatlas.tables.findings import Finding
from opsatlas.tables.notes import Notes
from opsatlas.tables.runs import Run, runs_of

log = logging.getLogger(__name__)


def load_history(tracking: Tracking, notes: Notes, old: OldTables) -> History:
    """Diff each commit against the one before. Today's notes name the columns of every age."""
    commits = read_log(tracking)
    if not commits:
        return History(caveat="These tables have no history: they are not committed.")
    try:
        old.fetch(list({blob: None for commit in commits for blob in commit.tables.values()}))
    except GitError as error:
        finding = Finding("old version", "history", None, "Old tables could not be fetched.")
        log.warning("Building without history: %s", error)
        return History(findings=[finding], caveat=finding.message)
    findings: list[Finding] = []
    diffs: list[tuple[Commit, Future[Diff]]] = []
    previous: dict[str, Blob] = {}
    readable: dict[str, Blob] = {}
    # One commit is compared on a thread while the tables of the next are read.
    with ThreadPoolExecutor(1) as thread:
        for commit in progress.counted("Comparing commits", commits):
            before, readable = readable, {}
            for name, blob in commit.tables.items():
                error_text = old.outline(blob).error
                if error_text and previous.get(name) != blob:
                    findings.append(_left_out(commit.id, name, error_text))
                # A backend does not vanish because its table was damaged for a while.
                if usable := before.get(name) if error_text else blob:
                    readable[name] = usable
            previous = commit.tables
            if not commit.truncated:
                compare = _comparison([*before.values()], [*readable.values()], notes, old)
                # Reading further ahead would fill the memory with tables.
                wait(future for _, future in diffs[-1:])
                diffs.append((commit, thread.submit(compare)))
    events = []
    for commit, future in diffs:
        try:
            events.append(Event(commit, future.result()))
        except InputError as error:
            findings.append(_left_out(commit.id, "history", str(error)))
    shallow = any(commit.truncated for commit in commits)
    caveat = "This is a shallow clone, so earlier changes are missing." if shallow else ""
    return History(events[::-1], findings, caveat)


def _left_out(commit: str, file: str, error: str) -> Finding:
    message = f"Unreadable at commit {commit[:9]}, so left out of the history."
    return Finding("old version", file, None, message, error)


def _comparison(
    before: list[Blob], after: list[Blob], notes: Notes, old: OldTables
) -> Callable[[], Diff]:
    """Read what two commits' diff needs, and return the rest of the work."""
    key = f"diff {before} {after} {notes}"
    if stored := cache.load(key):
        return lambda: Diff.from_dict(json.loads(stored))

    def runs(blobs: list[Blob]) -> list[Run]:
        tables = filter(None, map(old.table, blobs))
        return [run for table in tables for run in runs_of(table, notes)]

    old_runs, new_runs = map(runs, differing(before, after, lambda b: set(old.outline(b).backends)))
    still_probed = {op for blob in after for op in old.outline(blob).ops}

    def compare() -> Diff:
        diff = Comparer(old_runs, new_runs, still_probed=still_probed).diff()
        cache.store(key, json.dumps(dataclasses.asdict(diff)).encode())
        return diff

    return compare
