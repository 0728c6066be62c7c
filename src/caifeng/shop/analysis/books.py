"""What tells a book from other goods, and two books of one name apart."""

import re
from collections.abc import Mapping
from functools import cache

from caifeng.shop.analysis.vocabulary import LONGEST, Vocabulary, cut, data_table
from caifeng.text.normalise import fold

BIAS = "*"
"""Stands among the weights of words for the one that every title has."""
_SURE = 2
"""The log-odds from which a title is a book's. Goods that resemble no example score less."""
_PUBLISHER = re.compile(r"([一-鿿]{2})出版社")
_SECTION = re.compile(r"[ (:—-](?:[一-鿿]{0,2}([一-鿿]{2})|([a-z+#]+))篇(?![一-鿿])")
_KIND_OF_EDITION = re.compile(r"\(([^()\d]{2,10})版\)")
_VERSION = re.compile(r"(?<=[a-z#+])\d+(?:\.\d+)?")
_HEAD = 40
"""Further on, a title speaks of other books too."""


def is_book(text: str, weights: Mapping[str, float] | None = None) -> bool:
    """Whether a folded title is surely a book's, whatever goods it names. Many a book's is not."""
    weights = weights or _weights()
    return sum(weights.get(word, 0) for word in dict.fromkeys((BIAS, *cut(text)))) >= _SURE


@cache
def _weights() -> dict[str, float]:
    return {word: float(weight) for word, weight in data_table("books.tsv")}


def unadorned(text: str, known: Vocabulary) -> str:
    """Without what sellers put before a name, or into it: `2本`, `书籍`, `全彩版`."""
    return re.sub(rf"^\W*(?:\d[本册]|书籍)|(?:{known.printings})版", " ", text)


def divisions(text: str, phrase: str, known: Vocabulary) -> dict[str, str]:
    """`text` is the folded title, and `phrase` the name in it."""
    found = {}
    if section := _SECTION.search(text, 0, _HEAD):
        found["section"] = section[1] or section[2]
    if (edition := _KIND_OF_EDITION.search(text, 0, _HEAD)) and not re.search(known.printings, edition[1]):
        found["subject"] = edition[1]
    if version := _VERSION.search(phrase):
        found["version"] = version[0].removesuffix(".0")
    return found


def makers(text: str, author: str, publisher: str) -> dict[str, str]:
    """By their first or last two characters, since shops spell them out differently."""
    found = {}
    if house := _PUBLISHER.search(f"{fold(publisher[:LONGEST])} {text}"):
        found["publisher"] = house[1]
    if writer := re.search(r"[一-鿿]{2}", re.sub(r"[(\[【].*?[)\]】]", "", fold(author[:LONGEST]))):
        found["author"] = writer[0]
    return found
