"""A source as an atlas, with dates and history."""

import logging

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.backends import describe_backends
from opsatlas.analysis.changes.history import History
from opsatlas.errors import InputError
from opsatlas.loading.history import load_history
from opsatlas.sources import urls
from opsatlas.sources.git import GitError
from opsatlas.sources.log import Dating, date_tables, read_log
from opsatlas.sources.model import Source
from opsatlas.tables.collection import Remembered, read_source

log = logging.getLogger(__name__)


def load_atlas(
    source: Source, *, history: bool, repo_url: str | None, remembered: Remembered | None = None
) -> Atlas:
    web_address = urls.web_address(repo_url) if repo_url else None
    if repo_url and not web_address:
        raise InputError("The repository URL must look like https://github.com/ggml-org/llama.cpp")
    collection = read_source(source, remembered)
    unknown, tracking, commits = "not in git", None, []
    try:
        if tracking := source.tracking():
            unknown, commits = "uncommitted changes", read_log(tracking)
    except GitError as error:
        log.warning("Building without dates or history: %s", error)
        unknown = "git cannot read the repository"
    dates = dict.fromkeys((table.name for table in collection.tables), Dating(unknown=unknown))
    past = History(caveat=f"These tables have no history: {unknown}.")
    if tracking and commits:
        dates |= date_tables(tracking, commits)
        web_address = web_address or urls.web_address(tracking.repository.origin())
        past = History(caveat="This site was built without history.")
        if history:
            versions = {entry.name: entry.version for entry in source.tables}
            past = load_history(tracking, commits, {versions[t.name]: t for t in collection.tables})
    return Atlas(collection, describe_backends(collection, dates), past, web_address)
