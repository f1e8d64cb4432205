"""The diff of every commit that changed a table. Diffs are cached by the tables' contents."""

import dataclasses
import json
import logging

from opsatlas import cache, progress
from opsatlas.analysis.changes.diff import Comparer
from opsatlas.analysis.changes.history import Event, History
from opsatlas.analysis.changes.model import Diff
from opsatlas.errors import InputError
from opsatlas.loading.changes import differing
from opsatlas.loading.old_tables import OldTables
from opsatlas.sources.git import Blob, GitError
from opsatlas.sources.log import read_log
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
    events, findings = [], []
    previous: dict[str, Blob] = {}
    readable: dict[str, Blob] = {}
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
            try:
                events.append(
                    Event(commit, _diff([*before.values()], [*readable.values()], notes, old))
                )
            except GitError:
                raise
            except InputError as error:
                findings.append(_left_out(commit.id, "history", str(error)))
    shallow = any(commit.truncated for commit in commits)
    caveat = "This is a shallow clone, so earlier changes are missing." if shallow else ""
    return History(events[::-1], findings, caveat)


def _left_out(commit: str, file: str, error: str) -> Finding:
    message = f"Unreadable at commit {commit[:9]}, so left out of the history."
    return Finding("old version", file, None, message, error)


def _diff(before: list[Blob], after: list[Blob], notes: Notes, old: OldTables) -> Diff:
    key = f"diff {before} {after} {notes}"
    if stored := cache.load(key):
        return Diff.from_dict(json.loads(stored))

    def runs(blobs: list[Blob]) -> list[Run]:
        tables = filter(None, map(old.table, blobs))
        return [run for table in tables for run in runs_of(table, notes)]

    changed = differing(before, after, lambda blob: set(old.outline(blob).backends))
    still_probed = {op for blob in after for op in old.outline(blob).ops}
    diff = Comparer(*map(runs, changed), still_probed=still_probed).diff()
    cache.store(key, json.dumps(dataclasses.asdict(diff)).encode())
    return diff
