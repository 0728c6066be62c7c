"""Reads reviews of any mix of domains, each with the model and the lists that suit it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec

from caifeng.records import Domain, Review
from caifeng.reviews import sentiment
from caifeng.reviews.noise import Noise, flags, is_placeholder, text_of
from caifeng.reviews.shares import stance

if TYPE_CHECKING:
    from caifeng.reviews.aspects import Lexicon, Opinion

T = TypeVar("T")


class Score(msgspec.Struct, frozen=True, gc=False):
    id: str | None
    text: str
    positive: float
    """The probability that the writer is pleased."""
    label: str
    words: tuple[str, ...]
    """Those that decided it."""
    placeholder: bool
    """The writer wrote nothing, whatever the site put there. It scores 0.5."""


class Judged(msgspec.Struct, frozen=True, gc=False):
    """All that is known of one review in a set."""

    place: int
    """In the set, from 1."""
    review: Review
    text: str
    label: str
    """Of the text."""
    stance: str
    """By the stars, else by the text."""
    noise: Noise | None
    opinions: Sequence[Opinion]


class Analyser:
    """`domain` overrides that of each review. `model` is a trained model's file, and `aspects` extends the lists.

    `guess` is shown the first reviews that have no domain, and its answer serves for all such.
    """

    def __init__(
        self,
        domain: Domain | None = None,
        *,
        model: str | Path | None = None,
        aspects: str | Path | None = None,
        guess: Callable[[Sequence[Review]], Domain | None] | None = None,
    ) -> None:
        self._domain, self._guess = domain, None if domain else guess
        self._guessed: Domain | None = None
        self._model = sentiment.load(model) if model else None
        self._aspects = Path(aspects) if aspects else None
        self._lexicons: dict[Domain | None, Lexicon] = {}

    def domain_of(self, review: Review) -> Domain | None:
        return self._domain or review.domain or self._guessed

    def scores(self, reviews: Sequence[Review]) -> list[Score]:
        texts = list(map(text_of, reviews))
        sentiments = self._by_domain(reviews, texts, lambda domain, some: self._model_for(domain).judge(some))
        return [
            Score(review.id, text, 0.5, "neutral", (), True)
            if is_placeholder(text)
            else Score(review.id, text, positive, label, words, False)
            for review, text, (positive, label, words) in zip(reviews, texts, sentiments, strict=True)
        ]

    def positives(self, reviews: Sequence[Review], passages: list[str]) -> list[float]:
        """The probability that each passage, from the review beside it, is praise."""
        return self._by_domain(
            reviews, passages, lambda domain, some: self._model_for(domain).probabilities(some).tolist()
        )

    def judge(self, reviews: Sequence[Review], *, aspects: bool = True) -> list[Judged]:
        """Takes a whole set, since a copy is known only beside its original. Noise is given no opinions."""
        scores = self.scores(reviews)
        noises = flags(reviews, [score.label for score in scores])
        places = [n for n, flag in enumerate(noises) if aspects and not flag]
        found = dict(zip(places, self.opinions([reviews[n] for n in places]), strict=True)) if places else {}
        return [
            Judged(n + 1, review, score.text, score.label, stance(review.stars, score.label), flag, found.get(n, ()))
            for n, (review, score, flag) in enumerate(zip(reviews, scores, noises, strict=True))
        ]

    def opinions(self, reviews: Sequence[Review]) -> list[list[Opinion]]:
        """Aspects outside the lists are discovered from the first reviews of each domain that this is given."""
        from caifeng.reviews.aspects import discover, lexicon, opinions

        def find(domain: Domain | None, texts: list[str]) -> list[list[Opinion]]:
            if domain not in self._lexicons:
                self._lexicons[domain] = discover(texts, lexicon(domain, self._aspects))
            return opinions(texts, self._lexicons[domain])

        texts = ["" if is_placeholder(text) else text for text in map(text_of, reviews)]
        return self._by_domain(reviews, texts, find)

    def english(self, category: str) -> str:
        names = (lexicon.english(category) for lexicon in self._lexicons.values())
        return next((name for name in names if name != category), category)

    def _model_for(self, domain: Domain | None) -> sentiment.Model:
        return self._model or sentiment.bundled(domain)

    def _by_domain(
        self, reviews: Sequence[Review], texts: list[str], read: Callable[[Domain | None, list[str]], Sequence[T]]
    ) -> list[T]:
        if self._guess and (unknown := [review for review in reviews if not review.domain]):
            self._guessed, self._guess = self._guess(unknown), None
        places = defaultdict(list)
        for n, review in enumerate(reviews):
            places[self.domain_of(review)].append(n)
        if len(places) == 1:
            return list(read(next(iter(places)), texts))
        found: dict[int, T] = {}
        for domain, some in places.items():
            found.update(zip(some, read(domain, [texts[n] for n in some]), strict=True))
        return [found[n] for n in range(len(reviews))]
