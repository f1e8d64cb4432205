"""`opsatlas table`: print the one-table summary, or keep it current in a document."""

import sys
from pathlib import Path
lazy import difflib

from opsatlas.analysis.atlas import Atlas
from opsatlas.commands.table_update import with_table
from opsatlas.errors import InputError
from opsatlas.loading.warnings import log_warnings
from opsatlas.render.reports.support_table import support_table, upstream_table
from opsatlas.sources import open_source
from opsatlas.tables.collection import read_source
lazy from opsatlas.commands.output import write_atomically


def run(source: str, site_url: str, upstream: bool, update: Path | None, check: bool) -> int:
    if check and not update:
        raise InputError("--check needs --update FILE, the file to check.")
    if upstream and site_url:
        raise InputError(
            "--upstream prints llama.cpp's table, which has no links: drop --site-url."
        )
    opened = open_source(source)
    atlas = Atlas(read_source(opened))
    log_warnings(atlas, opened)
    table = upstream_table(atlas.collection) if upstream else support_table(atlas, site_url)
    if not update:
        sys.stdout.write(table)
        return 0
    old = update.read_bytes()
    new = with_table(str(update), old, table)
    if new == old:
        return 0
    if check:
        sides = (text.decode(errors="replace").splitlines(keepends=True) for text in (old, new))
        sys.stdout.writelines(
            difflib.unified_diff(next(sides), next(sides), str(update), "expected")
        )
        print(f"{update} is out of date; run this again without --check.", file=sys.stderr)
        return 1
    write_atomically(update, new)
    print(f"Updated the table in {update}", file=sys.stderr)
    return 0
