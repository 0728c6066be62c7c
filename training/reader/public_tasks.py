"""Examples of names, emotions and tone, from the train rows of public sets."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
from fitting import Example
from pool import corpora, rows

from caifeng.reader import names as name_reader
from caifeng.reader import tone as tone_reader
from caifeng.reader.emotions import EMOTIONS
from caifeng.reader.network import Passage, encode
from caifeng.reader.spans import LONGEST

_KINDS = dict.fromkeys(["name", "PER"], 0) | dict.fromkeys(["address", "scene", "LOC"], 2)
_KINDS |= dict.fromkeys(["company", "government", "organization", "ORG"], 1)


def width(passage: Passage) -> int:
    return encode([passage])[0].shape[1]


def tagged(passage: Passage, spans: Iterable[tuple[int, int, int]], classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns the targets that `caifeng.reader.spans.decode` reads back as these spans."""
    edges, labels = np.zeros((width(passage), 3), np.float16), np.zeros((width(passage), classes), np.float16)
    edges[:, 0] = 1
    for start, end, label in spans:
        edges[start], edges[start + 1 : end] = (0, 1, 0), (0, 0, 1)
        labels[start:end] = np.eye(classes)[label]
    return edges, labels


def plain_names(data: Path) -> list[Example]:
    return [_names_example(row, {}, 0) for row in _sentences(data)]


def names(data: Path) -> list[Example]:
    """Returns one pass: each row, and many again with other names in them, most of them from the smaller corpus."""
    sentences, stock = _sentences(data), defaultdict(list)
    for row in sentences:
        for one in row["entities"]:
            stock[one["type"]].append(one["text"])
    stock = {kind: sorted(set(some)) for kind, some in stock.items()}
    stock["name"] = stock["PER"] = sorted({*stock["name"], *stock["PER"], *_cast(data)})
    named = [row for row in sentences if row["entities"]]
    again = [row for row in named if row["source"] != "cluener"] * 2 + random.sample(named, len(named) // 2)
    return [*plain_names(data), *(_names_example(row, stock, 0.6) for row in again)]


@cache
def _sentences(data: Path) -> list[dict]:
    return [row for row in rows(data / "reading" / "names_train.jsonl.gz") if len(row["text"]) <= LONGEST]


@cache
def _cast(data: Path) -> list[str]:
    people = {name for row in corpora.titles(data) for name in row.get("cast") or ()}
    return random.Random(0).sample(sorted(filter(re.compile("[一-鿿·]{2,9}").fullmatch, people)), 8000)


def _names_example(row: dict, stock: Mapping[str, Sequence[str]], swapped: float) -> Example:
    text, spans, done = "", [], 0
    for one in sorted((one for one in row["entities"] if one["type"] in _KINDS), key=lambda one: one["span"]):
        text += row["text"][done : one["span"][0]]
        name = one["text"]
        if len(name) > 1 and random.random() < swapped:  # one character is a surname or a country's short form
            name = next(other for other in iter(partial(random.choice, stock[one["type"]]), None) if len(other) > 1)
        spans.append((len(text), len(text) + len(name), _KINDS[one["type"]]))
        text, done = text + name, one["span"][1]
    passage = name_reader.passage(text + row["text"][done:])
    return Example(passage, dict(zip(("edges", "kind"), tagged(passage, spans, 3), strict=True)))


def emotions(data: Path) -> list[Example]:
    """In `ewect`, happiness includes liking and anger includes disgust."""
    wider = {"happiness": {"happiness": 0.7, "like": 0.3}, "anger": {"anger": 0.75, "disgust": 0.25}}
    found = []
    for row in rows(data / "reading" / "emotions_train.jsonl.gz"):
        shares = (row["source"] == "ewect" and wider.get(row["emotion"])) or {row["emotion"]: 1}
        target = np.array([shares.get(emotion, 0) for emotion in EMOTIONS], np.float16)
        found.append(Example(Passage(row["text"].strip()[:LONGEST]), {"emotion": target}))
    return found


def tone(data: Path) -> list[Example]:
    """`bdci2019` does not say whether what is not negative is neutral or positive."""
    shares = {"negative": (1, 0, 0), "neutral": (0, 1, 0), "positive": (0, 0, 1), "other": (0, 0.9, 0.1)}
    return [
        Example(tone_reader.passage(row["text"], row["subject"]), {"tone": np.array(shares[row["tone"]], np.float16)})
        for row in rows(data / "reading" / "tone_train.jsonl.gz")
    ]
