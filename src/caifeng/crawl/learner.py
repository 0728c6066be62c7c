"""The learning strategy: predicts each link's relevance, and corrects itself by the pages that it fetches.

No link is ruled out, so when the good ones run short it tunnels through irrelevant pages.
"""

from array import array
from collections import deque
from collections.abc import Mapping

import numpy as np

from caifeng.crawl.link_evidence import FIRST_WEIGHTS, Parent, evidence
from caifeng.crawl.shapes import shape_of
from caifeng.crawl.topic import PAGES_REMEMBERED, CrawlTopic, JudgedPage
from caifeng.crawl.visit import Visit
from caifeng.learn.characters import Floats
from caifeng.learn.logistic import sigmoid

_LINKS_READ = 500
_STUBBORNNESS = 10.0


class Learner:
    def __init__(self, topic: CrawlTopic) -> None:
        self._topic = topic
        self._ids: dict[str, int] = {}
        self._urls: list[str] = []
        self._shape_ids: dict[str, int] = {}
        self._shapes = array("i")
        self._fetched: set[int] = set()
        self._parents: deque[Parent] = deque(maxlen=PAGES_REMEMBERED)
        self._evidence: Floats = np.zeros((0, len(FIRST_WEIGHTS)))
        self._lessons: deque[tuple[Floats, JudgedPage]] = deque(maxlen=PAGES_REMEMBERED)
        """What was known of each page before it was fetched, and how it turned out."""
        self._widenings = 0
        self._favoured: list[int] = []

    def __call__(self, visit: Visit) -> Mapping[str, float]:
        url, judged, links = self._id(visit.url), self._topic.pages[-1], visit.links[:_LINKS_READ]
        self._fetched.add(url)
        if url < len(self._evidence) and visit.depth:
            self._lessons.append((self._evidence[url].copy(), judged))
        targets = np.array([self._id(link.url) for link in links], np.int32)
        self._parents.append(Parent.of(url, judged, links, targets, self._topic.terms))
        priorities = dict.fromkeys((link.url for link in visit.new), visit.relevance / 2)
        if self._widenings != self._topic.widenings:
            self._widenings = self._topic.widenings
            priorities.update(self._rescore())
        return priorities

    def _id(self, url: str) -> int:
        if (n := self._ids.get(url)) is None:
            n = self._ids[url] = len(self._urls)
            self._urls.append(url)
            self._shapes.append(self._shape_ids.setdefault(shape_of(url), len(self._shape_ids)))
        return n

    def _rescore(self) -> dict[str, float]:
        """Scores every URL, but moves only as many as can be fetched before the next time."""
        self._evidence = evidence(self._parents, np.array(self._shapes), self._topic)
        scores = sigmoid(self._evidence @ self._weights())
        scores[list(self._fetched)] = 0
        dropped, self._favoured = self._favoured, np.argsort(-scores)[: 20 + len(self._parents) // 4].tolist()
        return {self._urls[n]: float(scores[n]) / 2 for n in dropped} | {
            self._urls[n]: 1 + float(scores[n]) for n in self._favoured
        }

    def _weights(self) -> Floats:
        """Logistic regression on the lessons by Newton's method, drawn towards the first weights."""
        weights = first = np.array(list(FIRST_WEIGHTS.values()))
        if not self._lessons:
            return first
        x, y = np.array([row for row, _ in self._lessons]), np.array([page.relevance for _, page in self._lessons])
        pull = _STUBBORNNESS / np.maximum(first**2, 1)
        pull[0] = 0.2
        for _ in range(4):
            p = sigmoid(x @ weights)
            curvature = (x.T * np.maximum(p * (1 - p), 0.1)) @ x + np.diag(pull)
            weights = weights + np.linalg.solve(curvature, x.T @ (y - p) - pull * (weights - first))
        return weights
