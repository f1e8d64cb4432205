"""Finding a table's header, and from it how each line divides into cells."""

import re
from dataclasses import dataclass

import polars as pl

from opsatlas import limits

# Upstream's column names, and ours.
COLUMNS = {
    "backend_name": "device",
    "op_name": "op",
    "op_params": "params",
    "test_mode": "mode",
    "supported": "supported",
    "error_message": "verdict",
    "backend_reg_name": "reg_name",
}
_SEPARATORS = ",;\t|"
_HEADER_WORD = re.compile(r"(?:backend|op)[ _-]?(?:name|params)", re.IGNORECASE)
_RUN_TOGETHER_HEADER = re.compile(r"\d*" + "".join(COLUMNS), re.IGNORECASE)
_RUN_TOGETHER_ROW = (
    r"^\d*(?P<head>[^=]*?[A-Z0-9])(?P<params>[a-z][a-z0-9_]*=.*)(?P<mode>support|test|perf)"
    r"(?P<supported>[01])(?P<verdict>yes|no|not supported|)(?P<reg_name>[^,=]*)$"
)


@dataclass(frozen=True)
class Layout:
    line: int
    header: str
    separator: str
    """Empty where copying from a web page ran the cells together."""
    columns: list[str]

    @property
    def missing(self) -> list[str]:
        return [name for name in COLUMNS if name not in self.columns]

    @property
    def repeated(self) -> list[str]:
        return [name for name in COLUMNS if self.columns.count(name) > 1]

    def split(self, lines: pl.DataFrame) -> pl.DataFrame:
        """Add each line's cells to it; they are null where the line has another shape."""
        text = pl.col("text").str.strip_chars(" ")
        if not self.separator:
            return _split_run_together(lines, text)
        cells = lines.with_columns(cells=text.str.extract_groups(self._row_pattern()))
        return cells.unnest("cells").with_columns(
            pl.col(*COLUMNS.values())
            .str.strip_chars()
            .str.replace(r"""^"(.*)"$|^'(.*)'$""", "${1}${2}")
            .str.replace_all(r"\|", "|", literal=True)
            .str.strip_chars()
        )

    def _row_pattern(self) -> str:
        separator = self.separator.replace("|", r"\|")
        cell = rf' *"(?:[^"]|"")*" *|[^"{separator}]*'
        # Parameters hold commas and pipes, which not everybody quotes.
        params = r' *"[^"]*" *|[^"]*?'
        cells = (
            f"(?P<{COLUMNS[name]}>{params if name == 'op_params' else cell})"
            if name in COLUMNS
            else f"(?:{cell})"
            for name in self.columns
        )
        return f"^{separator.join(cells)}[{separator} ]*$"


def find_layout(text: str) -> Layout | None:
    """The layout of the first line that names several of the columns."""
    position = 0
    for _ in range(limits.SKIPPED_LINES):
        if not (word := _HEADER_WORD.search(text, position)):
            break
        start = text.rfind("\n", 0, word.start()) + 1
        end = text.find("\n", start)
        position = len(text) if end < 0 else end
        if found := parse_header(text[start:position][: limits.LINE_LENGTH]):
            return Layout(text.count("\n", 0, start) + 1, text[start:position], *found)
    return None


def parse_header(line: str) -> tuple[str, list[str]] | None:
    if _RUN_TOGETHER_HEADER.fullmatch(line.strip()):
        return "", list(COLUMNS)
    separator = max(_SEPARATORS, key=line.count)
    cells = line.strip(" ").rstrip(separator).split(separator)
    names = [_column_name(cell) for cell in cells]
    return (separator, names) if len(COLUMNS.keys() & names) >= 3 else None


def _column_name(cell: str) -> str:
    letters = re.sub("[^a-z]", "", cell.lower())
    return next((name for name in COLUMNS if name.replace("_", "") == letters), letters)


def _split_run_together(lines: pl.DataFrame, text: pl.Expr) -> pl.DataFrame:
    cells = lines.with_columns(cells=text.str.extract_groups(_RUN_TOGETHER_ROW)).unnest("cells")
    head, name = pl.col("head"), pl.col("reg_name")
    # A device is its backend's name with a number, or that name twice: "WebGPU: WebGPU".
    rest = head.str.strip_prefix(name).str.strip_prefix(": " + name)
    op = pl.when(head.str.starts_with(name)).then(rest.str.extract(r"^\d*([A-Z][A-Z0-9_]*)$"))
    return cells.with_columns(op=op, device=head.str.strip_suffix(op)).drop("head")
