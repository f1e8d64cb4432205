"""The nodes that use a KV cache, as Llama 3.1 8B has them while it generates one token."""

from opsatlas.catalog.models import FLASH_ATTENTION
from opsatlas.catalog.tensors import Node, Tensor

_QUERY_HEADS, _KV_HEADS, _CACHED_TOKENS, _ROW_LENGTH = 32, 8, 512, 1024
_F32_PRECISION = (3, 10)


def cache_write(type_name: str) -> Node:
    """Writing one token into a cache of this type."""
    cache = Tensor(type_name, (_ROW_LENGTH, _CACHED_TOKENS, 1, 1))
    sources = Tensor("f32", (_ROW_LENGTH, 1, 1, 1)), Tensor("i64", (1, 1, 1, 1)), cache
    return Node("SET_ROWS", cache, sources)


def attention(type_k: str, type_v: str, head_k: int, head_v: int) -> Node:
    """One token's attention over a cache with these types and head sizes."""
    sources = (
        Tensor("f32", (head_k, 1, _QUERY_HEADS, 1)),
        Tensor(type_k, (head_k, _CACHED_TOKENS, _KV_HEADS, 1)),
        Tensor(type_v, (head_v, _CACHED_TOKENS, _KV_HEADS, 1)),
        Tensor("f16", (_CACHED_TOKENS, 1, 1, 1)),
    )
    result = Tensor("f32", (head_v, _QUERY_HEADS, 1, 1))
    return Node(FLASH_ATTENTION, result, sources, (_F32_PRECISION,))
