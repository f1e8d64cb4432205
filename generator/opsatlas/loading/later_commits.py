"""Counting the commits to each backend's code since its table was made."""

from dataclasses import replace

from opsatlas.analysis.age import Age, Dating
from opsatlas.catalog import backends
from opsatlas.sources.code import Since, code_folders, read_code_log
from opsatlas.sources.model import Tracking
from opsatlas.tables.runs import Run


def with_later_commits(tracking: Tracking, ages: dict[Run, Age]) -> dict[Run, Age]:
    """Add to each dating the commits to its backend's code, where the repository has that code."""
    paths = code_folders(tracking)
    folders = {
        run: [paths[name] for name in backends.source_folder(run.backend) if name in paths]
        for run in ages
    }
    starts = {
        start
        for run, age in ages.items()
        for dating in (age.dating, *age.edited_ops.values())
        if folders[run] and (start := _start(dating))
    }
    if not starts:
        return ages
    log = read_code_log(tracking, sorted({f for own in folders.values() for f in own}), starts)

    def counted(run: Run, dating: Dating) -> Dating:
        start = _start(dating)
        return (
            replace(dating, later=log.since(start, folders[run]))
            if start and folders[run]
            else dating
        )

    return {
        run: replace(
            age,
            dating=counted(run, age.dating),
            edited_ops={op: counted(run, dating) for op, dating in age.edited_ops.items()},
        )
        for run, age in ages.items()
    }


def _start(dating: Dating) -> Since | None:
    return dating.commit or dating.date
