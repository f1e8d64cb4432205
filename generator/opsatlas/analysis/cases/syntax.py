"""The text of a case, such as `type=f32,ne=[64,5,4,3],split`. All Python code parses it here.

A case is a list of items, and an item is a key with a value, or a bare key. Commas separate the
items, but also the numbers of a list. A case's *form* is its text without the values.
"""

import re

# The second interpreter uses this module, and cannot load Polars.
lazy import polars as pl

from opsatlas.catalog.tensors import AXES, Node, Tensor

VALUE = r"\[[^\]]*\]|[^,]*"
BARE_VALUE = "1"
"""What filters and rules take as the value of a bare key."""

_ITEM = re.compile(rf"(\w+)(?:=({VALUE}))?")
_SOURCE = re.compile(
    r"""
    (\w+) (\[[^\]]*\])        # A type and its extents,
    (?: nb (\[[^\]]*\]) )?    # then strides if the tensor is not contiguous.
    """,
    re.VERBOSE,
)
_WHOLE_NUMBER = re.compile(r"-?\d{1,18}")
LIST_COMMAS = [f",{start}" for start in "0123456789-:"]
"""A comma within a list, with the character that follows it. No item starts with one of those."""


def parse(case: str) -> dict[str, str]:
    """The values of one case, by key."""
    return {key: value or BARE_VALUE for key, value in _ITEM.findall(case)}


def elements(value: str) -> list[str]:
    """The elements of a list such as `[64,5]`; none for any other value."""
    return value[1:-1].split(",") if value.startswith("[") and value != "[]" else []


def items(cases: pl.Expr) -> pl.Expr:
    """Each case as a list of items for `parse_item`. This is quicker than a regex."""
    spaced = {comma: comma.replace(",", " ") for comma in LIST_COMMAS}
    return cases.str.replace_many(spaced).str.split(",")


def parse_item(item: str) -> tuple[str, str]:
    """The key and the value of one of `items`."""
    key, _, value = item.partition("=")
    return key, value.replace(" ", ",") or BARE_VALUE


def form(cases: pl.Expr) -> pl.Expr:
    """Each case's form, such as `type=,ne=,split`."""
    return cases.str.replace_all(f"=(?:{VALUE})", "=")


def keys_of(form: str) -> list[str]:
    """The keys of a form, in order."""
    return form.replace("=", "").split(",") if form else []


def to_columns(cases: pl.Series, form: str) -> pl.DataFrame:
    """Cases of one form as a frame with a column for each key. A bare key's value is empty."""
    # Cut at each "=", a piece is a value followed by text that the form has too.
    tails = form.split("=")[1:]
    pieces = cases.str.split_exact("=", len(tails)).struct.unnest()
    values = (pl.nth(place).str.strip_suffix(tail) for place, tail in enumerate(tails, 1))
    columns = {
        item.removesuffix("="): next(values) if item.endswith("=") else pl.repeat("", pl.len())
        for item in form.split(",")
    }
    return pieces.select(**columns)


def from_columns(frame: pl.DataFrame, keys: list[str]) -> pl.Series:
    """The reverse of `to_columns`, with the keys in this order."""
    template = ",".join(f"{key}={{}}" if frame[key][0] else f"{key}{{}}" for key in keys)
    return frame.select(pl.format(template, *map(pl.col, keys))).to_series()


def parse_node(op: str, params: str) -> tuple[str, Node]:
    """The name and the rest of a graph's node.

    It reads `name=x,type=f32,ne=[64,1,1,1],op_params=[0:10],sources=f16[64,64,1,1],f32[64,1,1,1]`.
    """
    head, _, sources = params.rpartition("sources=")
    values = parse(head)
    slots = (slot.partition(":") for slot in elements(values.get("op_params", "")))
    return values.get("name", ""), Node(
        op,
        _tensor(values.get("type", ""), values.get("ne", ""), ""),
        tuple(_tensor(*parts) for parts in _SOURCE.findall(sources)),
        tuple((_whole(number), _whole(bits)) for number, _, bits in slots),
    )


def _tensor(type_name: str, extents: str, strides: str) -> Tensor:
    ne = (*map(_whole, elements(extents)), *[1] * AXES)[:AXES]
    nb = tuple(map(_whole, elements(strides)))
    return Tensor(type_name, ne, nb if len(nb) == AXES else ())


def _whole(text: str) -> int:
    return int(text) if _WHOLE_NUMBER.fullmatch(text) else 0
