"""The learning strategy: predicts each link's relevance, and corrects itself by the pages that it fetches."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np

from caifeng.crawl.shapes import shape_of
from caifeng.crawl.terms import Floats, Ids
from caifeng.crawl.topic import PAGES_REMEMBERED, Judged, Topic, logit, look_up, sigmoid
from caifeng.crawl.visit import Visit

PRIOR = None
C = dict(stiff=10.0)
_MOST_LINKS = 500


@dataclass(slots=True)
class _Source:
    url: int
    judged: Judged
    targets: Ids
    anchor_terms: Ids
    anchor_links: Ids
    context_terms: Ids
    context_links: Ids
    proper: Floats


class Learner:
    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        self._ids: dict[str, int] = {}
        self._urls: list[str] = []
        self._shape_ids: dict[str, int] = {}
        self._shapes: list[int] = []
        self._fetched: set[int] = set()
        self._sources: deque[_Source] = deque(maxlen=PAGES_REMEMBERED)
        self._features = np.zeros((0, 0))
        self._lessons: deque[tuple[Floats, Judged]] = deque(maxlen=PAGES_REMEMBERED)
        self._widenings = 0
        self._favoured: list[int] = []

    def __call__(self, visit: Visit) -> Mapping[str, float]:
        page, judged, links = self._id(visit.url), self._topic.pages[-1], visit.links[:_MOST_LINKS]
        self._fetched.add(page)
        if page < len(self._features) and visit.depth:
            self._lessons.append((self._features[page].copy(), judged))
        terms = self._topic.terms
        self._sources.append(
            _Source(
                page,
                judged,
                np.array([self._id(link.url) for link in links], np.int32),
                *terms.of_each([link.anchor for link in links]),
                *terms.of_each([link.context for link in links]),
                np.array([link.anchor[:1].isupper() for link in links], float),
            )
        )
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
        self._features = self._describe()
        scores = sigmoid(self._features @ self._fit())
        scores[list(self._fetched)] = 0
        best = np.argsort(-scores)[: 20 + len(self._sources) // 8].tolist()
        priorities = {self._urls[n]: scores[n] / 2 for n in self._favoured} | {
            self._urls[n]: 1 + scores[n] for n in best
        }
        self._favoured = best
        return priorities

    def _fit(self) -> Floats:
        weights = prior = np.array(PRIOR)
        if self._lessons:
            x, y = np.array([f for f, _ in self._lessons]), np.array([page.relevance for _, page in self._lessons])
            stiffness = np.full(len(prior), C["stiff"])
            stiffness[0] = 0.5
            for _ in range(3):
                p = sigmoid(x @ weights)
                slope = x.T @ (y - p) - stiffness * (weights - prior)
                weights = weights + np.linalg.solve(
                    (x.T * np.maximum(p * (1 - p), 0.1)) @ x + np.diag(stiffness), slope
                )
        return weights

    def _describe(self) -> Floats:
        sources, topic, size = self._sources, self._topic, len(self._urls)
        degrees = np.array([len(s.targets) for s in sources])
        starts = np.cumsum(degrees) - degrees
        source, target = np.repeat(np.arange(len(sources)), degrees), np.concatenate([s.targets for s in sources])
        links = len(target)
        place = np.arange(links) - starts[source]
        relevance = np.array([s.judged.relevance for s in sources])
        base = (relevance.sum() + 1) / (len(sources) + 2)
        known, surprise = np.zeros(size), np.zeros(size)
        known[[s.url for s in sources]] = 1
        surprise[[s.url for s in sources]] = relevance - base
        r = relevance[source]
        inlinks = np.bincount(target, minlength=size)

        def total(x):
            return np.bincount(target, x, size)

        def mean(x, shrink=0.5):
            return total(x) / (inlinks + shrink)

        def best(x):
            out = np.full(size, x.min(initial=0))
            np.maximum.at(out, target, x)
            return out

        def yield_by(group, outcome, tried, n, shrink):
            return np.bincount(group, outcome, n) / (np.bincount(group, tried, n) + shrink)

        columns = {"bias": np.ones(size)}
        columns["rel_parents"] = np.log1p(total(r))
        columns["irr_parents"] = np.log1p(total(1 - r))
        columns["inlinks"] = np.log1p(inlinks)
        columns["mean_parent"] = mean(r - base)
        columns["best_parent"] = best(r)
        columns["share"] = np.log(total(r / (degrees[source] + 5)) + 0.01) + 3
        columns["early"] = mean(r / np.sqrt(1 + place))
        columns["late"] = mean(place / degrees[source] - 0.5)
        columns["degree"] = mean(np.log(degrees[source] / 30))
        columns["proper"] = mean(np.concatenate([s.proper for s in sources]) - 0.5, 0.01)
        sib = yield_by(source, surprise[target], known[target], len(sources), 2)[source]
        columns["siblings"] = 3 * mean(sib)
        columns["best_siblings"] = 3 * best(sib)
        near, nk = np.zeros(links), np.zeros(links)
        for step in (1, 2, 3):
            same = (source[step:] == source[:-step]) / step
            near[step:] += same * surprise[target[:-step]]
            near[:-step] += same * surprise[target[step:]]
            nk[step:] += same * known[target[:-step]]
            nk[:-step] += same * known[target[step:]]
        columns["near"] = 3 * total(near) / (total(nk) + 1)
        columns["near_tried"] = mean(nk)
        shapes = np.array(self._shapes)
        columns["shape"] = 3 * yield_by(shapes, surprise, known, len(self._shape_ids), 3)[shapes]
        for name in ("anchor", "context"):
            terms = np.concatenate([getattr(s, name + "_terms") for s in sources])
            link = np.concatenate([getattr(s, name + "_links") + start for s, start in zip(sources, starts)])
            to = target[link]
            n = np.bincount(to, minlength=size)

            def average(x, shrink):
                return np.bincount(to, x, size) / (n + shrink)

            shrink = 0.2 if name == "anchor" else 5
            columns[name + "_odds"] = average(look_up(topic.odds, terms), shrink) * (1 if name == "anchor" else 3)
            columns[name + "_dir"] = np.arcsinh(3 * average(look_up(topic._direction, terms), shrink))
            columns[name + "_kw"] = np.sqrt(average(np.isin(terms, topic.keywords, kind="table"), shrink)) * 2
            w = known[to] / inlinks[to]
            columns[name + "_yield"] = (3 if name == "anchor" else 10) * average(
                yield_by(terms, w * surprise[to], w, topic.terms.count, 1)[terms], shrink
            )
            columns[name + "_len"] = np.log1p(n / np.maximum(inlinks, 1)) - 1
        self.names = list(columns)
        return np.stack(list(columns.values()), 1)
