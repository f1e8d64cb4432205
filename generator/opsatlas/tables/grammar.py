"""What a valid cell looks like. Anything else is refused, so markup never enters through a row."""

import polars as pl

from opsatlas import limits

OP = r"[A-Za-z][A-Za-z0-9_]{0,63}"
# RPC devices embed an endpoint, as in RPC0[10.0.0.2:50052].
DEVICE = r"[A-Za-z0-9](?:[A-Za-z0-9_ :+-]|\.[A-Za-z0-9]|\[[A-Za-z0-9.:-]+\]){0,79}"

# A list of whole numbers, such as [64,1,1,1], or of numbered slots, such as [0:10,3:1].
_LIST = r"\[(?:[0-9:-]+(?:,[0-9:-]+)*)?\]"
# An item is `key=value`, or a bare key such as `split`.
_ITEM = rf"[A-Za-z_][A-Za-z0-9_]*(?:=(?:[A-Za-z0-9_.|+-]+|{_LIST}))?"
# A graph's node has a name first, and last its sources: a type, extents and any strides each.
_GRAPH_NAME = r"name=[A-Za-z0-9_.#():/+-]*,"
_GRAPH_SOURCE = rf"[A-Za-z0-9_]+{_LIST}(?:nb{_LIST})?"
_GRAPH = rf"(?:{_GRAPH_NAME})?(?:{_ITEM},)*sources=(?:{_GRAPH_SOURCE}(?:,{_GRAPH_SOURCE})*)?"
PARAMS = rf"^(?:{_ITEM}(?:,{_ITEM})*|{_GRAPH})?$"

# Leaves room for the other cells within a line.
PARAMS_LENGTH = limits.LINE_LENGTH - 512


def is_graph_node() -> pl.Expr:
    """Whether `params` describes a node of a model's graph. Only those list their sources."""
    params = pl.col("params")
    return params.str.contains(",sources=", literal=True) | params.str.starts_with("sources=")
