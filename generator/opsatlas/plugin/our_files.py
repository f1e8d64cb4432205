"""Our files, as MkDocs and other plugins see them."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from opsatlas.worker.delivery import Delivery

_UNLISTED = InclusionLevel.NOT_IN_NAV


class _DataFile(File):
    """The worker writes it straight into the site. Only a plugin that uses it waits for that."""

    def __init__(self, uri: str, config: MkDocsConfig, wait: Callable[[], None]) -> None:
        site = config.site_dir
        super().__init__(uri, site, site, config.use_directory_urls, inclusion=_UNLISTED)
        self.generated_by, self._wait = "opsatlas", wait

    @cached_property
    def abs_src_path(self) -> str | None:
        self._wait()
        return super().abs_src_path

    def copy_file(self, dirty: bool = False) -> None:
        # A plugin may have given it other contents or another place.
        if self._content is not None or self.dest_uri != self.src_uri:
            self._wait()
            super().copy_file()


def generated(
    delivery: Delivery, config: MkDocsConfig, mounted: Callable[[str], str]
) -> Iterator[File]:
    """Every file. `mounted` gives its path in the whole site."""
    outline = delivery.outline
    for path, content in (outline.pages | outline.site.files).items():
        yield File.generated(config, mounted(path), content=content, inclusion=_UNLISTED)
    for path in outline.data_paths:
        yield _DataFile(mounted(path), config, delivery.finish)


def remove_unwanted(written: Iterable[str], files: Files, site: Path) -> None:
    """Delete the data files that another plugin has taken out of the site, or moved."""
    wanted = {file.dest_uri for file in files if file.inclusion.is_included()}
    for uri in set(written) - wanted:
        (site / uri).unlink(missing_ok=True)
