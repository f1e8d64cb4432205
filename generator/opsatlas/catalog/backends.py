"""Backend names, as tables, logs and people spell them."""

from functools import cache
from typing import Any

from opsatlas.catalog import load


@cache
def spellings() -> dict[str, str]:
    """Every known spelling, in lower case, with the name people use."""
    return {
        spelling.lower(): name
        for name, entry in load("backends").items()
        for spelling in (name, *entry.get("aliases", ()))
    }


def name_of(reg_name: str, device: str = "") -> str:
    """The name people use for a backend spelled in any letter case; an unknown one is unchanged.

    Old tables name only the device, such as `Vulkan0`, which then stands in without its number.
    """
    spelled = reg_name or device.partition(": ")[0].rstrip("0123456789") or device
    return spellings().get(spelled.lower(), spelled)


def about(name: str) -> str:
    """One line on what the backend runs on; empty for an unknown backend."""
    return str(_entry(name).get("about", ""))


def is_accelerator(name: str) -> bool:
    """Whether the backend only takes a few ops off the CPU backend, as BLAS does."""
    return bool(_entry(name).get("accelerator", False))


def source_folder(name: str) -> list[str]:
    """The NAME of each folder `ggml/src/ggml-NAME` that the backend is built from, its own first.

    An unknown backend is taken to follow ggml's habit, which is its name in lower case.
    """
    return list(_entry(name).get("folders", [name_of(name).lower()]))


def device_flag(name: str, device: str) -> str:
    """What `test-backend-ops -b` takes for a device as its table prints it."""
    return str(_entry(name).get("devices", {}).get(device, device))


def _entry(name: str) -> dict[str, Any]:
    entry: dict[str, Any] = load("backends").get(name_of(name), {})
    return entry
