"""Decides which of a page's links join the frontier, and how soon each is fetched."""

from __future__ import annotations

from typing import TYPE_CHECKING

from caifeng.crawl.frontier import FIRST, LAST, Frontier
from caifeng.crawl.plan import Plan
from caifeng.crawl.scope import Scope, depth_of
from caifeng.crawl.strategies import strategy_for
from caifeng.crawl.traps import Traps, without_session
from caifeng.crawl.visit import Visit
from caifeng.records import Article, Reading

if TYPE_CHECKING:
    from caifeng.crawl.topic import CrawlTopic

_LINKS_OF_A_LIST = 5


class Router:
    def __init__(self, plan: Plan, scope: Scope, frontier: Frontier, topic: CrawlTopic | None) -> None:
        self.traps = Traps()
        self._scope, self._frontier, self._topic = scope, frontier, topic
        self._strategy = strategy_for(plan, topic)
        self._depth_limit, self._are_rows = plan.depth, plan.rows

    def follow(self, url: str, final: str, reading: Reading) -> tuple[float | None, bool]:
        """Takes in what `url` gave, at its `final` address. Gives the page's relevance, and whether a link was new."""
        depths = self._frontier.depths
        depth = depths[url]
        given = reading.links if self._are_rows else without_session(reading.links)
        if depth == self._depth_limit and not reading.records:
            # A list's links are out of reach here, so its later pages are of use only for their own records.
            given = [link for link in given if link.role != "next"]
        if self._depth_limit:
            # A shorter way to a page brings more of its links within reach.
            unknown = [link for link in given if depth_of(link.role, depth) < depths.get(link.url, depth + 2)]
        else:
            unknown = [link for link in given if link.url not in depths]
        new = self._scope.admitted(unknown, depth)
        links = given
        if len(new) < len(unknown):
            left_out = {link.url for link in unknown}.difference([link.url for link in new])
            links = [link for link in given if link.url not in left_out]
        self.traps.observe(url, reading)
        relevance = self._topic.judge(reading, is_seed=depth == 0) if self._topic else None
        priorities = self._strategy(Visit(url, depth, reading, links, new, relevance or 0))
        for link in new:
            # Replies that differ in a price alone would be taken for a trap.
            priority = (
                FIRST if link.role == "price" else LAST if self.traps.suspects(link.url) else priorities[link.url]
            )
            self._frontier.add(link.url, depth_of(link.role, depth), priority, final)
        self._frontier.reorder(priorities)
        return relevance, bool(new)

    def relevance_of(self, story: Article) -> float | None:
        """Of a story that is known without its page."""
        reading = Reading(title=story.title, text=story.text, records=(story,))
        return self._topic.judge(reading, is_seed=False) if self._topic else None

    def looks_like_list(self, url: str, reading: Reading) -> bool:
        return len(reading.links) >= _LINKS_OF_A_LIST and not any(record.url == url for record in reading.records)
