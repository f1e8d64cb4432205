"""Backend names, as tables, logs and people spell them."""

from functools import cache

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
    spelled = reg_name or device.partition(": ")[0].rstrip("0123456789") or device
    return spellings().get(spelled.lower(), spelled)


def about(name: str) -> str:
    return str(load("backends").get(name, {}).get("about", ""))


def device_flag(name: str, device: str) -> str:
    """What `test-backend-ops -b` takes for a device as its table prints it."""
    return str(load("backends").get(name, {}).get("devices", {}).get(device, device))
