"""The mkdocs.yml that `build`, `serve` and `export` start from."""

from pathlib import Path
from typing import Any

import yaml

from opsatlas.errors import InputError, printable
from opsatlas.render.template_files import BUILT_IN, read_template

_FILE = "theme/mkdocs.yml"


def site_settings(templates: Path | None, title: str | None) -> dict[str, Any]:
    """The user's `theme/mkdocs.yml` or else ours, with `theme` and `plugins` as mappings."""
    path = templates / _FILE if templates and (templates / _FILE).is_file() else BUILT_IN / _FILE
    try:
        settings = yaml.safe_load(read_template(path))
    except yaml.YAMLError as error:
        raise InputError(f"{path}: {printable(str(error))}") from None
    if not isinstance(settings, dict):
        raise InputError(f"{path}: expected the settings of MkDocs, such as `site_name: Ops`.")
    theme = settings.get("theme") or "material"
    return settings | {
        "site_name": title or settings.get("site_name") or "opsatlas",
        "theme": theme if isinstance(theme, dict) else {"name": theme},
        "plugins": _by_name(settings.get("plugins", ["search"]) or []),
    }


def _by_name(plugins: Any) -> dict[str, Any]:
    """MkDocs takes a mapping, or a list of names and of mappings."""
    found: dict[str, Any] = {}
    for item in plugins if isinstance(plugins, list) else [plugins]:
        found |= item if isinstance(item, dict) else {str(item): {}}
    return found
