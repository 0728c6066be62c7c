"""Words as numbers, for the topic and for the strategies that learn."""

import re
from pathlib import Path
from string import punctuation
from typing import Any

import numpy as np
from numpy.typing import NDArray

from caifeng.learn.characters import Floats

Ids = NDArray[np.signedinteger[Any]]

BREAK, IGNORED = 0, 1
_MOST_WORDS = 1_000_000
_HAN = re.compile("[一-鿿]")
_SPACES = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))
_ENDING = re.compile(r"(?<=\w{3})(ies|es|ing|ed|(?<!s)s|e|y)$")
_STOP_WORDS = Path(__file__).with_name("stop_words.txt").read_text(encoding="utf-8").split()


class Terms(dict[str, int]):
    """The id of each word. Forms of one English word share theirs."""

    def __init__(self) -> None:
        super().__init__({"\x01": BREAK} | dict.fromkeys(_STOP_WORDS, IGNORED))
        self._stems: dict[str, int] = {}

    @property
    def count(self) -> int:
        return len(self._stems) + 2

    def __missing__(self, word: str) -> int:
        if len(self) > _MOST_WORDS:
            return IGNORED
        if word.isdigit() or not word[0].isalnum():
            self[word] = IGNORED
        else:
            self[word] = self._stems.setdefault(_ENDING.sub("", word[:30]), self.count)
        return self[word]

    def of(self, text: str) -> Ids:
        ids = self._ids(text)
        return ids[ids > IGNORED]

    def of_each(self, texts: list[str]) -> tuple[Ids, Ids]:
        """The terms of many short texts in one pass, and the number of the text that each is in."""
        ids = self._ids(" \x01 ".join(text.replace("\x01", " ") for text in texts))
        kept = ids > IGNORED
        return ids[kept], np.cumsum(ids == BREAK, dtype=np.int32)[kept]

    def _ids(self, text: str) -> Ids:
        if text.isascii() or not _HAN.search(text):
            words = text.lower().encode().translate(_SPACES).decode().split()
        else:
            from caifeng.text.words import pieces

            words = pieces(text)
        return np.fromiter(map(self.__getitem__, words), np.int32, len(words))


def look_up(table: Floats, ids: Ids, default: float = 0) -> Floats:
    """For a table made before some of these ids were."""
    return np.where(ids < len(table), table.take(ids, mode="clip"), default)
