"""The analysis of each real set of tables, made once for all the tests that read it."""

from functools import cache

from opsatlas.analysis.atlas import Atlas
from opsatlas.sources import open_source
from opsatlas.tables.collection import read_source
from tests.support import SAMPLE


def atlas_of(request, tables):
    """`tables` is "sample", "june" or "november". The last two skip without upstream's data."""
    if tables == "sample":
        return read_atlas(SAMPLE)
    if tables == "june":
        return read_atlas(request.getfixturevalue("outside_data") / "upstream")
    return read_atlas(request.getfixturevalue("november"))


@cache
def read_atlas(path):
    return Atlas(read_source(open_source(str(path))))
