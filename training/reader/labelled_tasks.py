"""Examples of opinions and of tone, from the model-labelled rows in `labels/` and the public sets."""

import random
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path

import labels
import numpy as np
import pool
import public_tasks
from fitting import Example
from labels import Opinion, Span
from public_tasks import tagged, width

from caifeng.batches import batched
from caifeng.reader import tone as tone_reader
from caifeng.reader.network import Passage
from caifeng.reader.opinions import CATEGORIES, without_emoticons
from caifeng.reader.spans import LONGEST
from caifeng.reviews.aspects.candidates import overlap

Review = tuple[str, Sequence[Opinion]]

_SHORT, _BRIEF = 50, 16
_PARTY = re.compile(r"\[([^][]+)([-=+])\]")
_BREAK = re.compile(r"[，,。.！!；;~～…\s]")
_CLAUSE = re.compile(r"[^，,。.！!；;~～…\s]+")
_COSMETICS = {"使用体验": "肤感", "新鲜度": "新鲜"}


def opinions(data: Path) -> list[Example]:
    return opinion_examples(reviews(data))


def opinion_examples(labelled: Sequence[Review]) -> list[Example]:
    """Returns one pass: each review, some again with other aspects or run together, and some clauses alone."""
    stock = defaultdict(set)
    for text, some in labelled:
        for one in some:
            if one.aspect:
                stock[one.category].add(text[slice(*one.aspect)])
    words = {category: sorted(some) for category, some in stock.items()}
    named = [review for review in labelled if any(one.aspect for one in review[1]) and len(review[0]) <= _SHORT]
    dishes = [review for review in named if any(one.aspect and one.category == "口味" for one in review[1])]
    brief = [review for review in labelled if len(review[0]) <= _BRIEF]
    chosen = [*random.sample(named, len(named) // 2), *dishes * 4, *brief * 3]
    again = [_with_other_aspects(review, words) for review in chosen]
    random.shuffle(again)
    half = len(again) // 2
    joined = list(map(_joined, batched(again[half:], 3)))
    clauses = list(filter(None, map(_one_clause, labelled)))
    praise, blame = ([one for one in clauses if [said.polarity for said in one[1]] == [side]] for side in "+-")
    joined += [_contrasted(*random.sample(pair, 2)) for pair in zip(praise, blame, strict=False)]
    return [opinion_example(varied(review)) for review in [*labelled, *again[:half], *joined, *clauses]]


def _one_clause(review: Review) -> Review | None:
    """Few labelled reviews are a single clause that judges nothing, yet many real ones are."""
    text, opinions = review
    start, end = random.choice([found.span() for found in _CLAUSE.finditer(text)] or [(0, 0)])
    own = [one for one in opinions if overlap(one.span, (start, end))]
    if end - start < 3 or any(one.span[0] < start or one.span[1] > end for one in own):
        return None
    own = [
        one if one.aspect and start <= one.aspect[0] < one.aspect[1] <= end else one._replace(aspect=None)
        for one in own
    ]
    return text[start:end], _shifted(own, 0, -start)


def _with_other_aspects(review: Review, words: Mapping[str, Sequence[str]]) -> Review:
    """Any noun can be judged, so the model should know an aspect by its place and not by heart."""
    text, opinions = review
    categories = {one.aspect: one.category for one in opinions if one.aspect}
    spans = {*categories, *(one.span for one in opinions)}
    for (start, end), category in sorted(categories.items(), reverse=True):
        if sum(overlap(other, (start, end)) for other in spans) == 1:
            word = random.choice(words[category])
            text, opinions = text[:start] + word + text[end:], _shifted(opinions, end, len(word) - (end - start))
    return text, opinions


def _joined(reviews: Sequence[Review]) -> Review:
    text, opinions, gap = "", [], random.choice(["，", "。", ""])
    for more, some in reviews:
        text, opinions = text + more.removesuffix("。") + gap, [*opinions, *_shifted(some, 0, len(text))]
    return text + "。", opinions


def _contrasted(first: Review, second: Review) -> Review:
    """Without these, the model lets what follows 但是 colour what was conceded before it."""
    opening, turn = (
        random.choice(["虽然", "虽然", "尽管", "", ""]),
        random.choice(["，但是", "，但", "，不过", "，就是", "，"]),
    )
    head = opening + first[0] + turn
    return head + second[0], [*_shifted(first[1], 0, len(opening)), *_shifted(second[1], 0, len(head))]


def _shifted(opinions: Sequence[Opinion], start: int, by: int) -> list[Opinion]:
    def moved(span: Span) -> Span:
        return tuple(offset + by * (offset >= start) for offset in span)

    return [one._replace(aspect=one.aspect and moved(one.aspect), span=moved(one.span)) for one in opinions]


@cache
def reviews(data: Path) -> list[Review]:
    texts = {labels.digest(text): text for text in pool.reviews(data)}
    found = [(text, list(map(Opinion.parse, some))) for _, text, some in labels.examples("opinions", texts)]
    for row in pool.rows(data / "reviews" / "aspects_cosmetics_train.jsonl.gz"):
        if labels.digest(row["text"]) in texts and all(one["opinion"] for one in row["opinions"]):
            found.append((row["text"], list(map(_of_cosmetics, row["opinions"]))))
    return [(without_emoticons(text), some) for text, some in found if len(text) <= LONGEST]


def _of_cosmetics(one: dict) -> Opinion:
    polarity = {"positive": "+", "negative": "-", "neutral": "="}[one["polarity"]]
    aspect, category = one["aspect_span"] and tuple(one["aspect_span"]), one["category"]
    return Opinion(aspect, tuple(one["opinion_span"]), _COSMETICS.get(category, category), polarity)


def varied(review: Review) -> Review:
    """Returns the review as it is, without its punctuation, or with spaces for it, as people also type."""
    text, opinions = review
    if (luck := random.random()) < 0.7:
        return review
    if luck < 0.77:
        return _BREAK.sub(" ", text), opinions
    kept = [not _BREAK.match(character) for character in text]
    moved = [0, *accumulate(kept)]
    opinions = [
        one._replace(aspect=one.aspect and (moved[one.aspect[0]], moved[one.aspect[1]]), span=span)
        for one in opinions
        if (span := (moved[one.span[0]], moved[one.span[1]]))[0] < span[1]
    ]
    return _BREAK.sub("", text), [one for one in opinions if not one.aspect or one.aspect[0] < one.aspect[1]]


def opinion_example(review: Review) -> Example:
    text, opinions = review
    passage = Passage(text)
    size = width(passage)
    edges, polarity = tagged(passage, ((*one.span, "+-=".index(one.polarity)) for one in opinions), 3)
    aspects, _ = tagged(passage, ((*one.aspect, 0) for one in opinions if one.aspect), 1)
    category, pointer = np.zeros((size, len(CATEGORIES)), np.float16), np.zeros((size, size), np.float16)
    for one in opinions:
        start, end = one.aspect or (size - 1, size)
        pointer[slice(*one.span), start:end] += 1 / (end - start)
        for span in filter(None, (one.span, one.aspect)):
            category[slice(*span), CATEGORIES.index(one.category)] += 1
    category, pointer = (shares / np.maximum(shares.sum(1, keepdims=True), 1) for shares in (category, pointer))
    targets = {"edges": edges, "polarity": polarity, "category": category, "aspects": aspects, "pointer": pointer}
    return Example(passage, targets)


def tone(data: Path) -> list[Example]:
    """Returns one pass: the public rows, and each marked party of the written passages, alone and amid another."""
    files = sorted((labels.FOLDER / "tone").glob("*.txt"))
    lines = [line for path in files for line in path.read_text("utf-8").splitlines()[1:]]
    found = public_tasks.tone(data)
    for line in lines:
        text, other = (_PARTY.sub(r"\1", one) for one in (line, random.choice(lines)))
        for name, sign in _PARTY.findall(line):
            story = random.choice([text, text, f"{text}。{other}", f"{other}。{text}"]) if name not in other else text
            found.append(
                Example(tone_reader.passage(story, name), {"tone": np.eye(3, dtype=np.float16)["-=+".index(sign)]})
            )
    return found
