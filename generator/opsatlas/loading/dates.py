"""Dating each table by the commit of its last probe.

Most commits to a table are a new probe, but not all. The same rows in other bytes (new line ends,
a move, a revert) keep their date. And a commit that changes a few ops of a table that still lacks
ops which others had by then cannot have run the whole suite: it dates those ops only.
"""

from opsatlas.analysis.age import Age, Dating
from opsatlas.catalog import ops
from opsatlas.loading.old_tables import OldTables, outline_of
from opsatlas.sources.git import SYMLINK_MODE, Blob
from opsatlas.sources.model import Tracking, is_table
from opsatlas.sources.versions import Version, edited_tables, read_versions
from opsatlas.tables.model import Table

# A commit that changes more than this share of a table's ops is a new probe, whatever it lacks.
_FEW_OPS = 0.25
_FEW_OPS_AT_LEAST = 3
# A table is compared with this many of its earlier versions, to notice one that came back.
_LOOK_BACK = 2


def committed_tables(tracking: Tracking, tables: list[Table]) -> dict[str, Table]:
    """The tables that are as the tracked commit has them, by the id of their blob."""
    blobs, edited = _blobs(tracking), edited_tables(tracking)
    return {blobs[t.name].id: t for t in tables if t.name in blobs and t.name not in edited}


def date_tables(tracking: Tracking, tables: list[Table], old: OldTables) -> dict[str, Age]:
    """By name, for every table."""
    blobs, edited, versions = _blobs(tracking), edited_tables(tracking), read_versions(tracking)
    ages = {}
    for table in tables:
        blob = blobs.get(table.name)
        if blob and blob.mode == SYMLINK_MODE:
            ages[table.name] = Age(Dating(unknown="symbolic link"))
        elif not blob or (table.name in edited and outline_of(table) != old.outline(blob)):
            ages[table.name] = Age(Dating(unknown="uncommitted changes"))
        else:
            ages[table.name] = _age(versions[blob.id], tracking, old)
    return ages


def _blobs(tracking: Tracking) -> dict[str, Blob]:
    files = tracking.repository.files(tracking.commit, tracking.path())
    return {blob.name: blob for blob in files if tracking.covers(blob.name)}


def _age(version: Version, tracking: Tracking, old: OldTables) -> Age:
    """Walk back through copies and edits to the version that a probe wrote."""
    edited: dict[str, Dating] = {}
    while earlier := _same_rows(version, old) or _edited_from(version, tracking, old):
        now, before = old.outline(version.blob).ops, old.outline(earlier.blob).ops
        edited = {op: _dating(version) for op in now if now[op] != before.get(op)} | edited
        version = earlier
    return Age(_dating(version), edited)


def _dating(version: Version) -> Dating:
    if version.commit.truncated:
        return Dating(unknown="shallow clone")
    return Dating(version.commit.time.date(), version.commit)


def _same_rows(version: Version, old: OldTables) -> Version | None:
    """An earlier version with the same rows, whatever its bytes and its name."""
    candidates = list(version.replaced or version.donors)
    ancestors = version.replaced
    for _ in range(_LOOK_BACK - 1):
        ancestors = [parent for ancestor in ancestors for parent in ancestor.replaced]
        candidates += ancestors
    if not candidates:
        return None
    rows = old.outline(version.blob).ops
    return next((each for each in candidates if rows and old.outline(each.blob).ops == rows), None)


def _edited_from(version: Version, tracking: Tracking, old: OldTables) -> Version | None:
    """The version that this one only edits, or None if this one is a probe of the whole suite."""
    for earlier in version.replaced:
        now, before = old.outline(version.blob).ops, old.outline(earlier.blob).ops
        changed = {op for op in now.keys() | before.keys() if now.get(op) != before.get(op)}
        few = max(_FEW_OPS_AT_LEAST, _FEW_OPS * len(now))
        if len(changed) <= few and now.keys() - changed and _lags(version, tracking, old):
            return earlier
    return None


def _lags(version: Version, tracking: Tracking, old: OldTables) -> bool:
    """Whether another table of the same commit has a current op that this version lacks."""
    own = old.outline(version.blob).ops
    others = tracking.repository.files(version.commit.id, version.folder)
    return any(
        op not in own and not ops.get(op).deprecated and not ops.get(op).test_mode_only
        for blob in others
        if is_table(blob.name)
        for op in old.outline(blob).ops
    )
