"""How much input is accepted. Each limit is far above real use; docs/manual/input.md lists them."""

from opsatlas.errors import InputError

FILE_BYTES = 64 * 2**20
SOURCE_BYTES = 2**30
NOTES_BYTES = 2**20
FILES = 256
LINES = 1_000_000
LINE_LENGTH = 4_096
SKIPPED_LINES = 10_000
OPS = 1_000
BACKENDS = 64
DEVICES = 256
RUNS = 256
TYPES = 256
PARAMETERS = 64
# The index takes one bit for each case of an op and each distinct parameter value of that op.
INDEX_BITS = 200_000_000


def enforce(where: str, count: int, limit: int, what: str) -> None:
    """Refuse the input at `where` if it has more than `limit` of something."""
    if count > limit:
        raise InputError(
            f"{where}: {count:,} {what} is past the limit of {limit:,}. "
            "Check that this is the output of test-backend-ops, or read a part of it."
        )
