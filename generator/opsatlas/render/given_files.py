"""The files that a site takes from the folders of templates as they are."""

from pathlib import Path

from opsatlas.render.site import ASSETS, STYLESHEET, Contents, Site
from opsatlas.render.template_files import BUILT_IN, read_template


def given_files(overrides: Path | None) -> Site:
    """A site with nothing but the assets and the theme's templates."""
    ours = _theme_templates(BUILT_IN)
    theirs = _theme_templates(overrides) if overrides else {}
    replaced = {
        f"opsatlas/theme/{name}": ours[name] for name in sorted(ours.keys() & theirs.keys())
    }
    return Site(_assets(overrides), theme=ours | replaced, theme_overrides=theirs)


def _assets(overrides: Path | None) -> Contents:
    """Every file of `assets/`, with the stylesheets joined. A user's come last, and so win."""
    files: dict[str, bytes] = {}
    for folder in (root / "assets" for root in (BUILT_IN, overrides) if root):
        for path in sorted(folder.rglob("[!.]*")):
            if path.is_file():
                name = path.relative_to(folder).as_posix()
                files.pop(name, None)
                files[name] = path.read_bytes()
    styles = [files.pop(name) for name in list(files) if name.endswith(".css")]
    return {STYLESHEET: b"\n".join(styles), **{f"{ASSETS}/{n}": data for n, data in files.items()}}


def _theme_templates(root: Path) -> dict[str, str]:
    folder = root / "theme"
    paths = sorted(folder.rglob("*.html"))
    return {path.relative_to(folder).as_posix(): read_template(path) for path in paths}
