"""The plugin's options in mkdocs.yml."""

from mkdocs.config import config_options as option
from mkdocs.config.base import Config

from opsatlas.sources.model import TABLES_FOLDER


class OpsAtlasConfig(Config):
    """`docs/manual/configuration.md` describes these for users."""

    source = option.Type(str, default=TABLES_FOLDER)
    """The tables: a SOURCE as on the command line, relative to mkdocs.yml."""
    path = option.Type(str, default="")
    """The folder of the site under which the pages go."""
    nav_title = option.Type(str, default="Op support")
    """The pages' section in the navigation, when `path` is set."""
    history = option.Type(bool, default=True)
    """Whether to read the source's git log for `changes/`. Dates are read either way."""
    repo_url = option.Optional(option.Type(str))
    """The repository that commits and PRs link to; by default the source's origin."""
    templates = option.Optional(option.Dir(exists=True))
    """A folder of templates that replace the built-in ones of the same name."""
