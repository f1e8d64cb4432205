"""A source as an atlas, with dates and history."""

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.backends import describe_backends
from opsatlas.analysis.history import History
from opsatlas.errors import InputError
from opsatlas.loading.history import load_history
from opsatlas.sources import log, urls
from opsatlas.sources.model import Source
from opsatlas.tables.collection import Remembered, read_source


def load_atlas(
    source: Source, *, history: bool, repo_url: str | None, remembered: Remembered | None = None
) -> Atlas:
    web_address = urls.web_address(repo_url) if repo_url else None
    if repo_url and not web_address:
        raise InputError("The repository URL must look like https://github.com/ggml-org/llama.cpp")
    collection = read_source(source, remembered)
    tracking = source.tracking()
    commits = log.read_log(tracking) if tracking else []
    undated = log.Dating(unknown="uncommitted changes" if tracking else "not in git")
    dates = dict.fromkeys((table.name for table in collection.tables), undated)
    past = History(caveat="These tables are not in a git repository, so they have no history.")
    if tracking and commits:
        dates |= log.date_tables(tracking, commits)
        web_address = web_address or urls.web_address(tracking.repository.origin())
        past = History(caveat="This site was built without history.")
        if history:
            versions = {entry.name: entry.version for entry in source.tables}
            past = load_history(tracking, commits, {versions[t.name]: t for t in collection.tables})
    elif tracking:
        past = History(caveat="These tables have not been committed, so they have no history.")
    return Atlas(collection, describe_backends(collection, dates), past, web_address)
