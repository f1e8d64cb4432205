"""Our files, as MkDocs knows them."""

from collections.abc import Callable, Iterator

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, InclusionLevel

from opsatlas.worker.messages import Outline


class _DataFile(File):
    """The worker writes it. MkDocs knows of it so that the site's own pages can link to it."""

    def copy_file(self, dirty: bool = False) -> None:
        pass


def generated(
    outline: Outline, config: MkDocsConfig, mounted: Callable[[str], str]
) -> Iterator[File]:
    """Every file. `mounted` gives its path in the whole site."""
    unlisted = InclusionLevel.NOT_IN_NAV
    for path, content in (outline.pages | outline.site.files).items():
        yield File.generated(config, mounted(path), content=content, inclusion=unlisted)
    for path in outline.data_paths:
        yield _DataFile.generated(config, mounted(path), content=b"", inclusion=unlisted)
