"""The jobs that users run. Each group of jobs loads on first use, so that a command pays only for its own."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from caifeng.workspace.folder import Folder

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from pathlib import Path

    from caifeng.records import Kind
    from caifeng.workspace.extracting import Extracted
    from caifeng.workspace.film import FilmJobs
    from caifeng.workspace.importing import Imported
    from caifeng.workspace.reviews import ReviewJobs
    from caifeng.workspace.shop import ShopJobs
    from caifeng.workspace.topics import TopicJobs
    from caifeng.workspace.vectors import VectorJobs


class Workspace(Folder):
    """Every job that the commands offer, on one folder of collected data."""

    def import_file(
        self, file: str | Path, *, kind: Kind | None = None, columns: Mapping[str, str] | None = None
    ) -> Imported:
        """Stores a table or saved pages. `columns` gives headers by field, where the usual names do not serve."""
        from caifeng.workspace.importing import import_file

        return import_file(self, file, kind=kind, columns=columns or {})

    def export(self, what: str) -> Iterator[Mapping[str, object]]:
        """The rows of `pages`, `articles`, `films`, `reviews`, `offers` or `topics`."""
        from caifeng.workspace.exporting import rows

        return rows(self, what)

    def export_file(self, what: str, file: str | Path) -> int:
        """Writes those rows in the format that the file's name asks for, and counts them."""
        from caifeng.workspace.exporting import export_file

        return export_file(self, what, file)

    def extract(self, file: str | Path, *, url: str | None = None) -> Iterator[Extracted]:
        """Reads saved pages, and stores nothing."""
        from caifeng.workspace.extracting import extract

        return extract(self, file, url=url)

    @cached_property
    def film(self) -> FilmJobs:
        from caifeng.workspace.film import FilmJobs

        return FilmJobs(self)

    @cached_property
    def reviews(self) -> ReviewJobs:
        from caifeng.workspace.reviews import ReviewJobs

        return ReviewJobs(self)

    @cached_property
    def topics(self) -> TopicJobs:
        from caifeng.workspace.topics import TopicJobs

        return TopicJobs(self)

    @cached_property
    def shop(self) -> ShopJobs:
        from caifeng.workspace.shop import ShopJobs

        return ShopJobs(self)

    @cached_property
    def vectors(self) -> VectorJobs:
        from caifeng.workspace.vectors import VectorJobs

        return VectorJobs(self)
