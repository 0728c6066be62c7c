"""What a topic is about: its key words, people and places, and a summary in the stories' own sentences."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import ceil, log, sqrt
from typing import NamedTuple

import numpy as np

from caifeng.news.analysis.names import names
from caifeng.news.analysis.publishers import publisher
from caifeng.news.analysis.space import Rarity
from caifeng.news.analysis.stories import body, headline, lead, sentences
from caifeng.news.analysis.terms import tagged, term
from caifeng.news.results import Quote
from caifeng.records import Article
from caifeng.text.normalise import fold

_SENTENCES = 3
_SHORTEST, _LONGEST = 15, 160
_READ_FOR_NAMES, _OPENING = 30, 120
"""So many stories, and so many characters of each, keep a topic's page quick."""


class Gist(NamedTuple):
    keywords: tuple[str, ...]
    who: tuple[str, ...]
    where: tuple[str, ...]
    summary: tuple[Quote, ...]


def about(stories: Sequence[Article], rarity: Rarity) -> Gist:
    """Describes a topic from its stories, in order of time. A word weighs by its use here and its rarity elsewhere."""
    counts: Counter[tuple[str, str]] = Counter()
    for own in map(lead, stories):
        counts.update([*set(tagged(own.title))] * 2 + [*set(tagged(own.text))])
    terms = {token: found for token in counts if token[0][0].isalpha() and (found := term(*token))[1]}
    rare = rarity.of(np.array([key for key, _ in terms.values()], int)).tolist()
    weights = {token: counts[token] * terms[token][1] * idf for token, idf in zip(terms, rare, strict=True)}
    ranked = sorted(weights, key=lambda token: (-weights[token], token))
    return Gist(
        _distinct((word for word, _ in ranked), 8),
        *_who_and_where(stories),
        _summary(stories, {word: weights[word, tag] for word, tag in ranked[:40]}),
    )


def _who_and_where(stories: Sequence[Article]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Ranks names by the headlines and openings that hold them. Each is of the kind that it is most often read as."""
    read = stories[:: ceil(len(stories) / _READ_FOR_NAMES)]
    texts = [text for story in read for text in (headline(story), body(story)[:_OPENING])]
    found = names(texts)
    as_who = Counter(name for one in found for name in (*one.people, *one.organisations))
    as_where = Counter(name for one in found for name in one.places)
    uses = {name: sum(name in text for text in texts) for name in as_who + as_where}
    publishers = {story.source for story in read}
    usual = [
        name
        for name in sorted(uses, key=lambda name: (-uses[name], -len(name)))  # a whole name before a piece of it
        if as_who[name] + as_where[name] >= log(len(read)) and name not in publishers and term(fold(name), "nr")[1]
    ]
    return (
        _distinct((name for name in usual if as_who[name] >= as_where[name]), 5),
        _distinct((name for name in usual if as_who[name] < as_where[name]), 4),
    )


def _distinct(words: Iterable[str], most: int) -> tuple[str, ...]:
    chosen: list[str] = []
    for word in words:
        if not any(word in other or other in word for other in chosen):
            chosen.append(word)
        if len(chosen) == most:
            break
    return tuple(chosen)


def _summary(stories: Sequence[Article], weights: dict[str, float]) -> tuple[Quote, ...]:
    """Opening sentences with the most key words. Words count for less once said, so the sentences differ."""
    candidates = [
        (
            Quote(sentence.removeprefix('"' * 3), publisher(story), story.url),
            place,
            {word for word in weights if word in folded},
        )
        for story in stories
        for place, sentence in enumerate(sentences(body(story)[:600])[:3])
        if _SHORTEST <= len(sentence) <= _LONGEST and sentence[-1] in "。！？.!?”" and (folded := fold(sentence))
    ]
    said: set[str] = set()
    chosen: list[int] = []

    def worth(n: int) -> float:
        quote, place, words = candidates[n]
        news = sum(weights[word] * (0.1 if word in said else 1) for word in sorted(words))
        return news / sqrt(len(quote.text) + 60) / (1 + place / 2) if len(words - said) > len(words) / 4 else 0

    while candidates and len(chosen) < _SENTENCES and worth(best := max(range(len(candidates)), key=worth)):
        chosen.append(best)
        said |= candidates[best][2]
    first = stories[0]
    return tuple(candidates[n][0] for n in sorted(chosen)) or (Quote(headline(first), publisher(first), first.url),)
