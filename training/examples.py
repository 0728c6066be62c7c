"""The examples that the bundled sentiment models learn from, each with a target and a weight."""

import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import corpora

from caifeng.reviews.lexicon import Role, entries


class Example(NamedTuple):
    text: str
    target: float
    weight: float = 1.0
    subject: str = ""
    """The film or the product, where known."""

    @property
    def held_out(self) -> bool:
        """A quarter, with all of a subject on one side."""
        return zlib.crc32((self.subject or self.text).encode()) % 4 == 0


_POLARITIES = {"negative": 0.0, "neutral": 0.5, "positive": 1.0}
_STARS = {1: 0.0, 2: 0.05, 3: 0.4, 4: 0.92, 5: 1.0}
_MOST_PER_TITLE = 2500


def films(data: Path) -> list[Example]:
    """Each title's praise weighs about as much as its complaints, so that its names tell nothing."""
    titles = defaultdict(lambda: ([], [], []))
    for row in corpora.reviews(data, "films"):
        if row["stars"]:
            titles[row["film"]][(row["stars"] > 2) + (row["stars"] > 3)].append(row)
    found = []
    for title, (low, middle, high) in titles.items():
        # A title without complaints still has praise to set against its lukewarm comments.
        share = min(len(low) + 0.25 * len(middle) + 0.02 * len(high), _MOST_PER_TITLE)
        for rows, total in (low, _MOST_PER_TITLE), (middle, share / 2), (high, share):
            found += [Example(r["text"], _STARS[r["stars"]], min(1, total / len(rows)), title) for r in rows]
    even = sum(e.weight for e in found if e.target < _STARS[3]) / sum(e.weight for e in found if e.target > _STARS[3])
    return [e._replace(weight=e.weight * even) if e.target > _STARS[3] else e for e in found]


def goods(data: Path, *, without: str | None = None) -> list[Example]:
    """`without` leaves a category out."""
    rows = [row for row in corpora.reviews(data, "shopping") if row["category"] != without]
    rows += corpora.reviews(data, "chnsenticorp")
    distinct = {row["text"]: row for row in rows}.values()
    return [Example(row["text"], _POLARITIES[row["polarity"]], subject=row.get("product") or "") for row in distinct]


def clauses(data: Path) -> list[Example]:
    """Single opinions, since whole reviews alone teach little about a clause."""
    labelled = {r["text"]: r["polarity"] for r in corpora.reviews(data, "aspects_laptop_clauses") if r["polarity"]}
    for row in corpora.reviews(data, "aspects_cosmetics"):
        labelled |= {(o["aspect"] or "") + o["opinion"]: o["polarity"] for o in row["opinions"] if o["opinion"]}
    return [Example(text, _POLARITIES[label], 0.5 if label == "positive" else 1) for text, label in labelled.items()]


def facts(data: Path) -> list[Example]:
    """Text without a verdict: the openings of synopses, names, and the openings of product titles."""
    texts = []
    for row in corpora.titles(data):
        texts += [re.split("[。！？]", row["synopsis"].strip())[0][:60], row["title"], *row["directors"][:1]]
        texts += row["cast"][:2]
    texts += [row["title"][:20] for row in corpora.products(data)]
    return [Example(text, 0.5) for text in dict.fromkeys(texts)]


def patterns() -> Iterator[Example]:
    lines = [line.split() for line in Path(__file__).with_name("patterns.txt").read_text("utf-8").splitlines()]
    *lessons, (_, *nouns) = (line for line in lines if line and line[0] != "#")
    praise, complaints = ([w for w, role in entries().items() if role == r] for r in (Role.PRAISE, Role.COMPLAINT))
    # Long phrases and those that begin with a negation do not take another modifier.
    fillers = {
        letter: [w for w in words if len(w) <= 2 and w[0] not in "不没" and w.isalpha() and not w.isascii()]
        for letter, words in {"P": praise, "C": complaints, "N": nouns}.items()
    }
    choose = random.Random(0).choice
    for target, *templates in lessons:
        for template in templates * 60:
            yield Example(re.sub("[PCN]", lambda letter: choose(fillers[letter[0]]), template), float(target))
    for words, target in (praise, 0.95), (complaints, 0.05):
        yield from (Example(word, target, 5) for word in words)
