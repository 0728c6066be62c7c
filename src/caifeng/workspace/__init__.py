"""The jobs that users run. Each group of jobs loads on first use, so that a command pays only for its own."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from caifeng.workspace.folder import Folder

if TYPE_CHECKING:
    from caifeng.workspace.film import FilmJobs
    from caifeng.workspace.reviews import ReviewJobs
    from caifeng.workspace.shop import ShopJobs
    from caifeng.workspace.topics import TopicJobs


class Workspace(Folder):
    """Every job that the commands offer, on one folder of collected data."""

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
