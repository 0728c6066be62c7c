"""News: topics and their heat."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from caifeng.errors import CaifengError
from caifeng.news.heat import Topic, hot_list
from caifeng.records import Article
from caifeng.store import groups, ledger
from caifeng.workspace.folder import Folder
from caifeng.workspace.grouped import grouped


@dataclass(frozen=True, slots=True)
class Placed:
    """An article in its topic."""

    id: str | None
    topic: str
    title: str | None
    url: str | None


class TopicJobs:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def detect(self, file: str | Path | None = None, *, columns: Mapping[str, str] | None = None) -> list[Placed]:
        """The topic of each article, in the order given. In the workspace, topics keep their ids from run to run."""
        if file is None:
            topics = self._topics()
            placed = {n: (id, article) for id, members in topics.items() for n, article in members.items()}
        else:
            from caifeng.news.detection import detect
            from caifeng.workspace.inputs import read_records

            articles = list(read_records(self._folder, file, Article, columns or {}))
            found = enumerate(detect(articles), 1)
            placed = {n: (ledger.spell("topic", number), articles[n]) for number, places in found for n in places}
        return [Placed(article.id, id, article.title, article.url) for _, (id, article) in sorted(placed.items())]

    def hot(self, *, days: int | None = 7, limit: int | None = 20) -> list[Topic]:
        """The hottest topics of the days up to the newest stored story."""
        return hot_list({id: list(members.values()) for id, members in self._topics().items()}, days)[:limit]

    def get(self, id: str) -> Topic:
        """One topic with all its stories. An id that was merged leads to its successor."""
        topics = self.hot(days=None, limit=None)
        number = ledger.resolve(self._folder.database(), "topic", id)
        if number is None:
            raise CaifengError(f"There is no topic {id}. `caifeng topics hot` lists them.")
        return next(topic for topic in topics if topic.id == ledger.spell("topic", number))

    def rows(self) -> Iterator[Mapping[str, object]]:
        """Every topic as a flat row, hottest first."""
        for topic in self.hot(days=None, limit=None):
            yield asdict(topic) | {"stories": len(topic.stories)}

    def _topics(self) -> dict[str, dict[int, Article]]:
        return grouped(self._folder.database(), "topic", Article, self._regroup)

    def _regroup(self, articles: Mapping[int, Article]) -> list[list[int]]:
        from caifeng.news.detection import detect

        self._folder.progress(f"Finding topics among {len(articles):,} articles")
        order, held = list(articles), groups.numbers(self._folder.database(), "topic")
        known = {place: held[n] for place, n in enumerate(order) if n in held}
        return [[order[place] for place in topic] for topic in detect(list(articles.values()), known)]
