"""The nodes of a model's graph, and the tensors that they read."""

import re
import struct
from typing import NamedTuple

from opsatlas.catalog import types

AXES = 4


class Tensor(NamedTuple):
    """A type, four extents (innermost first), and four strides in bytes if they are unusual."""

    type: str
    ne: tuple[int, ...]
    nb: tuple[int, ...] = ()

    @property
    def strided(self) -> bool:
        """Whether it is not contiguous. As in ggml, an axis of one element has no say."""
        if not self.nb:
            return False
        block = types.block_size(self.type)
        expected = self._block_bytes
        for extent, stride in zip((self.ne[0] // block, *self.ne[1:]), self.nb, strict=True):
            if extent != 1 and stride != expected:
                return True
            expected *= extent
        return False

    @property
    def transposed(self) -> bool:
        """Whether even the elements of a row lie apart."""
        return bool(self.nb) and self.ne[0] > 1 and self.nb[0] != self._block_bytes

    @property
    def permuted(self) -> bool:
        """Whether its axes are stored in another order."""
        return list(self.nb) != sorted(self.nb)

    @property
    def _block_bytes(self) -> int:
        # A plain type has its bits in its name. Blocks are never transposed.
        bits = re.search(r"\d+", self.type) if types.is_plain(self.type) else None
        return int(bits[0]) // 8 if bits else self.nb[0]


class Node(NamedTuple):
    """One op of a graph. `slots` are its nonzero settings, each a number and 32 bits."""

    op: str
    result: Tensor
    sources: tuple[Tensor, ...]
    slots: tuple[tuple[int, int], ...] = ()

    def integer(self, slot: int) -> int:
        """A setting that is a whole number."""
        return dict(self.slots).get(slot, 0)

    def number(self, slot: int) -> float:
        """A setting that is a float."""
        return float(struct.unpack("f", struct.pack("I", self.integer(slot) % 2**32))[0])
