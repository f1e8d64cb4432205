"""The files of the site that hosts our pages."""

import os
from collections.abc import Iterable
from pathlib import Path

from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files

from opsatlas.sources.model import Source


def refuse_collisions(files: Files, our_paths: Iterable[str]) -> None:
    """Stop if one of the site's files has the address of one of ours, which would replace it."""
    wanted = {path.lower().replace("index.md", "index.html") for path in our_paths}
    for file in files:
        if file.inclusion.is_included() and file.dest_uri.lower() in wanted:
            raise PluginError(
                f"opsatlas: {file.src_uri} and a generated page both want the URL "
                f"/{file.dest_uri}. Set the plugin's `path:` to another folder, or list the "
                "file in `exclude_docs`."
            )


def without_tables(files: Files, source: Source) -> Files:
    """Leave out the raw tables, and whatever a symbolic link among them leads to."""
    if not source.folder:
        return files
    folder = Path(os.path.normpath(source.folder.absolute()))
    real_folder = folder.resolve()
    names = [entry.name for entry in (*source.tables, source.notes) if entry] + source.passed_over
    tables = {(folder / name).resolve() for name in names}

    def is_private(file: File) -> bool:
        if not file.abs_src_path:
            return False
        path = Path(file.abs_src_path)
        target = path.resolve()
        leads_outside = path.is_relative_to(folder) and not target.is_relative_to(real_folder)
        return target in tables or leads_outside

    return Files(file for file in files if not is_private(file))
