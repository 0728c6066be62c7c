"""A folded text as the words that a lexicon knows, and those between them."""

from itertools import chain

import rjieba
from msgspec import Struct

from caifeng.reviews.aspects.vocabulary import OVERALL, Lexicon, Sense

NOUN, ADJECTIVE, _WORD = Sense("noun"), Sense("adjective"), Sense("word")
_UNLISTED = {"n": NOUN, "nz": NOUN, "vn": NOUN, "ng": NOUN, "a": ADJECTIVE, "i": ADJECTIVE, "z": ADJECTIVE}
_PAUSE, _STOP, _AND = Sense("pause"), Sense("stop"), Sense("and")
_LONGEST_COVERED = 8  # characters
_MOST_REMEMBERED = 60_000


class Word(Struct, gc=False):
    """What is the same wherever it stands."""

    text: str
    senses: tuple[Sense, ...]
    only: Sense | None
    """Its sense, unless that depends on what is reviewed."""
    votes_for: str | None
    """A word that only one kind's list holds speaks for that kind."""
    opens: bool
    """Whether a longer listed word starts with it."""


class Dictionary(dict[str, tuple[Word, ...]]):
    """What each of jieba's words is made of, worked out when it is first met."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._senses = lexicon.senses
        self._prefixes = {word[:n] for word in lexicon.senses for n in range(1, len(word))}

    def words(self, text: str) -> list[Word]:
        """Takes the longest listed word that starts and ends between jieba's, so `好` is not found in `刚好`."""
        pieces = list(chain.from_iterable(map(self.__getitem__, rjieba.cut(text, False))))
        senses, prefixes = self._senses, self._prefixes
        words = []
        at, count = 0, len(pieces)
        while at < count:
            found = pieces[at]
            at += 1
            if found.opens:
                joined, ahead = found.text, at
                while ahead < count:
                    joined += pieces[ahead].text
                    ahead += 1
                    if joined in senses:
                        found, at = self[joined][0], ahead
                    if joined not in prefixes:
                        break
            words.append(found)
        return words

    def __missing__(self, word: str) -> tuple[Word, ...]:
        """Jieba's dictionary has phrases such as `不太好`. One made only of listed words is taken apart."""
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        parts = tuple(self._word(part, self._senses[part]) for part in self._cover(word))
        self[word] = parts = parts or (self._word(word, self._unlisted(word)),)
        return parts

    def _word(self, text: str, senses: tuple[Sense, ...]) -> Word:
        first = senses[0] if len(senses) == 1 else None
        kind = first.kind if first else None
        return Word(text, senses, None if kind else first, kind, text in self._prefixes)

    def _unlisted(self, word: str) -> tuple[Sense, ...]:
        if not word[0].isalnum():
            return (_AND if word == "、" else _STOP if word[0] in "。!?;\n" else _PAUSE,)
        tag = rjieba.tag(word, False)[0][1]
        return self._compound(word) if tag == "n" else (_UNLISTED.get(tag, _WORD),)

    def _compound(self, noun: str) -> tuple[Sense, ...]:
        """`液晶屏幕` is what `屏幕` is."""
        for part in (noun[-2:], noun[:2]):
            senses = self._senses.get(part)
            if senses and all(sense.role == "aspect" and sense.category != OVERALL for sense in senses):
                return senses
        return (NOUN,)

    def _cover(self, word: str) -> list[str]:
        if word in self._senses:
            return [word]
        if not word.isascii() and len(word) <= _LONGEST_COVERED:
            for n in range(len(word) - 1, 0, -1):
                if word[:n] in self._senses and (rest := self._cover(word[n:])):
                    return [word[:n], *rest]
        return []
