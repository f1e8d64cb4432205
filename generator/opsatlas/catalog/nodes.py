"""Describing a graph's node in the keys of the test suite, as if it were one of its cases.

Each function below is for the ops named above it. It gives the keys that the node determines, and
a key that it leaves out is undescribed. No function knows of any backend or any model.
"""

from collections.abc import Callable
from typing import NamedTuple

from opsatlas.catalog import ops
from opsatlas.catalog.tensors import Node


class OtherThan(NamedTuple):
    """Any value but this one: the suite probes a few axis orders, and a model has its own."""

    value: str


class AnyOf(NamedTuple):
    """Any of these values. None stands for a case that lacks the key."""

    values: tuple[str | None, ...]


Described = str | int | float | tuple[int, ...] | OtherThan | AnyOf
Description = dict[str, Described]
Describer = Callable[[Node], Description]

LISTED_SIZES = {"hsk", "hsv", "head_size", "d_state"}
"""Sizes for which kernels are compiled one by one, so that one value says nothing of another."""

_ABSENT = AnyOf((None,))
_DESCRIBERS: dict[str, Describer] = {}


def describe(node: Node) -> Description | None:
    """The node in the suite's keys, or None if the catalog cannot describe it."""
    try:
        return _DESCRIBERS[node.op](node)
    except LookupError, ValueError, ZeroDivisionError:
        # The op is unknown, or the node has other sources than the op is known to take.
        return None


def described_ops() -> set[str]:
    """The ops whose nodes can be described."""
    return set(_DESCRIBERS)


def _describes(*names: str) -> Callable[[Describer], Describer]:
    def register(describer: Describer) -> Describer:
        _DESCRIBERS.update(dict.fromkeys(names, describer))
        return describer

    return register


def _flag(is_set: object) -> str:
    return "1" if is_set else "0"


def _unless(is_special: object, plain: str) -> str | OtherThan:
    return OtherThan(plain) if is_special else plain


def _repeats(whole: tuple[int, ...], part: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(a // b if b else 1 for a, b in zip(whole, part, strict=True))


@_describes("MUL_MAT")
def _product(node: Node) -> Description:
    weights, inputs = node.sources[:2]
    return {
        "type_a": weights.type,
        "type_b": inputs.type,
        # The suite has no case with only one strided operand. Its permuted cases have two.
        "per": _unless(weights.strided or inputs.strided, "[0,1,2,3]"),
        "k_v": "0",
        "m": weights.ne[1],
        "n": inputs.ne[1],
        "k": weights.ne[0],
        "bs": weights.ne[2:],
        "nr": _repeats(inputs.ne[2:], weights.ne[2:]),
    }


@_describes("MUL_MAT_ID")
def _expert_product(node: Node) -> Description:
    weights, inputs, chosen = node.sources
    return {
        "type_a": weights.type,
        "type_b": inputs.type,
        "n_mats": weights.ne[2],
        "n_used": chosen.ne[0],
        "b": _flag(inputs.ne[1] == 1),
        "m": weights.ne[1],
        "n": inputs.ne[2],
        "k": weights.ne[0],
    }


@_describes("FLASH_ATTN_EXT")
def _attention(node: Node) -> Description:
    queries, keys, values, *more = node.sources
    return {
        "type_K": keys.type,
        "type_V": values.type,
        "hsk": keys.ne[0],
        "hsv": values.ne[0],
        "nh": keys.ne[2],
        "nr23": (queries.ne[2] // keys.ne[2], queries.ne[3]),
        "kv": keys.ne[1],
        "nb": queries.ne[1],
        # The graph lists only the sources that are there. A mask is f16, and sinks are f32.
        "mask": _flag(any(source.type == "f16" for source in more)),
        "sinks": _flag(any(source.type == "f32" for source in more)),
        "max_bias": _unless(node.number(1), "0.000000"),
        "logit_softcap": _unless(node.number(2), "0.000000"),
        "prec": "f32" if node.integer(3) else "def",
        "permute": _unless(queries.permuted, "[0,1,2,3]"),
    }


@_describes("SOFT_MAX")
def _soft_max(node: Node) -> Description:
    scores, *more = node.sources
    masks = [source for source in more[:1] if source.ne[0] == scores.ne[0]]
    mask = {"m_prec": masks[0].type} if masks else {}
    return {
        "type": scores.type,
        **mask,
        "ne": scores.ne,
        "mask": _flag(masks),
        "sinks": _flag(len(more) > len(masks)),
        "max_bias": _unless(node.number(1), "0.000000"),
    }


@_describes("ROPE")
def _rope(node: Node) -> Description:
    source = node.sources[0]
    return {
        "type": source.type,
        "mode": str(node.integer(2)),
        "ne_a": source.ne,
        "n_dims": node.integer(1),
        "ef": _unless(node.number(7), "0.000000"),
        "ff": _flag(len(node.sources) > 2),
        "v": _unless(source.strided, "0"),
    }


@_describes("GET_ROWS")
def _get_rows(node: Node) -> Description:
    stored, indices = node.sources
    return {
        "type": stored.type,
        "n": stored.ne[0],
        "m": stored.ne[1],
        "r": indices.ne[0],
        "be1": stored.ne[2],
        "be2": stored.ne[3],
        "v": _flag(indices.strided),
    }


@_describes("SET_ROWS")
def _set_rows(node: Node) -> Description:
    rows, indices = node.sources[:2]
    return {
        "type_src": rows.type,
        "type_dst": node.result.type,
        "type_idx": indices.type,
        "ne": node.result.ne,
        "r": rows.ne[1],
        "v": _flag(rows.strided or indices.strided),
    }


@_describes("CPY")
def _copy(node: Node) -> Description:
    source, destination = node.sources
    return {
        "type_src": source.type,
        "type_dst": destination.type,
        "ne_src": source.ne,
        "permute_src": _unless(source.strided, "[0,0,0,0]"),
        "permute_dst": _unless(destination.strided, "[0,0,0,0]"),
    }


@_describes("ADD", "SUB", "MUL", "DIV")
def _arithmetic(node: Node) -> Description:
    first, second = node.sources
    if first.type != second.type:
        raise ValueError("The suite gives both operands one type.")
    return {
        "type": first.type,
        "ne": second.ne,
        "nr": _repeats(first.ne, second.ne),
        "perm1": _flag(first.transposed or second.transposed),
        # Cases with `m` multiply by a weight first, and their type is the weight's.
        "m": _ABSENT,
    }


@_describes("ADD_ID")
def _add_expert_bias(node: Node) -> Description:
    source, biases, _ = node.sources
    return {
        "type_a": source.type,
        "type_b": biases.type,
        "n_embd": source.ne[0],
        "n_experts": biases.ne[1],
        "n_experts_used": source.ne[1],
        "n_token": source.ne[2],
    }


def _input(node: Node) -> Description:
    """The type and shape of the first source, under the keys that most tests give them."""
    source = node.sources[0]
    return {"type": source.type, "ne": source.ne, "ne_a": source.ne}


@_describes(*ops.umbrellas()["UNARY"], "NORM", "RMS_NORM", "L2_NORM", "CLAMP")
def _row_by_row(node: Node) -> Description:
    return _input(node) | {"v": _flag(node.sources[0].strided)}


@_describes("SWIGLU", "GEGLU", "GEGLU_ERF", "GEGLU_QUICK", "REGLU")
def _gated(node: Node) -> Description:
    return _clamped_gated(node) | {"split": "1" if len(node.sources) > 1 else _ABSENT}


@_describes("SWIGLU_OAI", "SWIGLU_CLAMP")
def _clamped_gated(node: Node) -> Description:
    return _input(node) | {"v": _flag(any(source.strided for source in node.sources))}


@_describes(
    "SQR",
    "SQRT",
    "LOG",
    "SIN",
    "COS",
    "LEAKY_RELU",
    "CUMSUM",
    "DIAG",
    "FILL",
    "SUM",
    "ARGMAX",
    "GROUP_NORM",
)
def _whole_tensor(node: Node) -> Description:
    # The suite has no strided case of these, so asking for one leaves the answer unknown.
    return _input(node) | ({"v": "1"} if node.sources[0].strided else {})


@_describes("SCALE")
def _scale(node: Node) -> Description:
    return _input(node) | {
        "v": _flag(node.sources[0].strided),
        "bias": _unless(node.number(1), "0.000000"),
    }


@_describes("SUM_ROWS", "MEAN")
def _row_reduction(node: Node) -> Description:
    source = node.sources[0]
    return _input(node) | {
        "permute": _flag(source.strided and source.permuted),
        "slice": _flag(source.strided and not source.permuted),
    }


@_describes("CONT", "DUP")
def _contiguous(node: Node) -> Description:
    return _input(node)


@_describes("ARGSORT")
def _sort(node: Node) -> Description:
    return _input(node) | {"order": str(node.integer(0))}


@_describes("TOP_K")
def _top(node: Node) -> Description:
    return _input(node) | {"k": node.result.ne[0]}


@_describes("TRI")
def _triangle(node: Node) -> Description:
    return _input(node) | {"tri_type": str(node.integer(0))}


@_describes("REPEAT")
def _repeat(node: Node) -> Description:
    return _input(node) | {"nr": _repeats(node.result.ne, node.sources[0].ne)}


@_describes("CONCAT")
def _concat(node: Node) -> Description:
    first, second = node.sources
    axis = node.integer(0)
    return _input(node) | {
        "dim": str(axis),
        "ne_b_d": second.ne[axis],
        "v": str(first.strided + 2 * second.strided),
    }


@_describes("PAD")
def _pad(node: Node) -> Description:
    source = node.sources[0]
    sides = {
        f"{side}p{axis}": node.integer(2 * axis + n)
        for axis in range(4)
        for n, side in enumerate("lr")
    }
    return (
        _input(node)
        | sides
        | {"tfrm": _unless(source.strided, "0"), "circular": _flag(node.integer(8))}
    )


@_describes("SET")
def _set(node: Node) -> Description:
    whole, part = node.sources
    return {
        "type_src": part.type,
        "type_dst": whole.type,
        "ne": part.ne,
        "inplace": _flag(node.integer(4)),
    }


@_describes("SOLVE_TRI")
def _solve(node: Node) -> Description:
    left, right = node.sources
    return {"type": left.type, "ne_lhs": left.ne, "ne_rhs": right.ne}


@_describes("SSM_CONV")
def _state_convolution(node: Node) -> Description:
    return _input(node) | {"ne_b": node.sources[1].ne}


@_describes("SSM_SCAN")
def _state_scan(node: Node) -> Description:
    state, inputs, _, _, groups, *_ = node.sources
    return {
        "type": inputs.type,
        "d_state": state.ne[0],
        "head_dim": inputs.ne[0],
        "n_head": inputs.ne[1],
        "n_group": groups.ne[1],
        "n_seq_tokens": inputs.ne[2],
        "n_seqs": inputs.ne[3],
    }


@_describes("RWKV_WKV6", "RWKV_WKV7", "GATED_LINEAR_ATTN")
def _linear_attention(node: Node) -> Description:
    first = node.sources[0]
    return {
        "type": first.type,
        "head_size": first.ne[0],
        "head_count": first.ne[1],
        "n_seq_tokens": first.ne[2],
    }


@_describes("GATED_DELTA_NET")
def _delta_net(node: Node) -> Description:
    queries, _, values, gate, *_ = node.sources
    return {
        "type": queries.type,
        "head_size": values.ne[0],
        "head_count": queries.ne[1],
        "n_seq_tokens": queries.ne[2],
        "n_seqs": queries.ne[3],
        "v_repeat": values.ne[1] // queries.ne[1],
        "permuted": _flag(any(source.strided for source in node.sources[:3])),
        "kda": _flag(gate.ne[0] > 1),
    }
