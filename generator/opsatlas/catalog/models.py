"""The models that ship with opsatlas."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from opsatlas.catalog import load

FLASH_ATTENTION = "FLASH_ATTN_EXT"
FUSED_OPS = {FLASH_ATTENTION: "no-flash", "GATED_DELTA_NET": "no-delta-net"}
"""Ops that llama.cpp replaces by plainer ones if a backend refuses them. The graph that it then
takes is in a file with this word before its suffix, such as `my-model.no-flash.csv`."""


@dataclass(frozen=True)
class ModelFacts:
    """What is known of a model beside its graph. `models.toml` explains the fields."""

    id: str
    title: str
    architecture: str = ""
    shapes: str = ""
    published_as: str = ""

    @property
    def unconfirmed(self) -> bool:
        """Whether some of its shapes were recalled, and never checked."""
        return "recalled" in self.shapes


@cache
def known() -> dict[str, ModelFacts]:
    """By id, in the order that pages show them."""
    return {name: ModelFacts(name, **entry) for name, entry in load("models").items()}


def graph(name: str) -> list[tuple[str, str, str]]:
    """The op, the parameters and the condition of each node.

    A condition lists fused ops: "+OP" if the node is there only with that op, "-OP" only without.
    """
    text = (Path(__file__).parent / "graphs" / f"{name}.tsv").read_text(encoding="utf-8")
    rows = (f"{line}\t".split("\t") for line in text.splitlines())
    return [(op, params, condition) for op, params, condition, *_ in rows]
