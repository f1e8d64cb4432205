"""A source as an atlas, with dates and history."""

import logging
from dataclasses import replace

from opsatlas.analysis.age import Age, Dating
from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.backends import noted_age
from opsatlas.errors import InputError
from opsatlas.loading.dates import committed_tables, date_tables
from opsatlas.loading.later_commits import with_later_commits
from opsatlas.loading.old_tables import OldTables
from opsatlas.sources import urls
from opsatlas.sources.commits import commit_time
from opsatlas.sources.git import GitError
from opsatlas.sources.model import Source, Tracking
from opsatlas.tables.collection import Collection, Remembered, read_source
from opsatlas.tables.runs import Run
lazy from opsatlas.loading.history import load_history

log = logging.getLogger(__name__)


def load_atlas(
    source: Source,
    *,
    history: bool = False,
    repo_url: str | None = None,
    remembered: Remembered | None = None,
) -> Atlas:
    """Read a source, and date its tables. With `history`, also diff each commit to them."""
    atlas = Atlas(read_source(source, remembered))
    if repo_url:
        atlas.repo_url = urls.web_address(repo_url)
        if not atlas.repo_url:
            raise InputError(
                "The repository URL must look like https://github.com/ggml-org/llama.cpp"
            )
    try:
        if tracking := source.tracking():
            _read_repository(atlas, tracking, history)
    except GitError as error:
        log.warning("Going on without dates or history: %s", error)
        unknown = Age(Dating(unknown="git cannot read the tables' past"))
        atlas.ages = {run: noted_age(run) or unknown for run in atlas.collection.runs}
        atlas.history = replace(atlas.history, caveat="Git could not read the tables' history.")
    return atlas


def _read_repository(atlas: Atlas, tracking: Tracking, history: bool) -> None:
    collection = atlas.collection
    old = OldTables(tracking, committed_tables(tracking, collection.tables))
    atlas.repo_url = atlas.repo_url or urls.web_address(tracking.repository.origin())
    atlas.history = replace(atlas.history, caveat="This site was built without history.")
    if history:
        atlas.history = load_history(tracking, collection.notes, old)
    atlas.ages = with_later_commits(tracking, _ages(collection, tracking, old))


def _ages(collection: Collection, tracking: Tracking, old: OldTables) -> dict[Run, Age]:
    undated = {run.table: None for run in collection.runs if not run.note.date}
    by_table = date_tables(tracking, list(undated), old) if undated else {}
    head_date = commit_time(tracking.repository, tracking.commit).date()
    return {
        run: noted_age(run) or replace(by_table[run.table.name], head_date=head_date)
        for run in collection.runs
    }
