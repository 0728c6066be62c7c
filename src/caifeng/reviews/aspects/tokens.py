"""A review as clauses of words, each word with its sense and its place in the text as given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import rjieba

from caifeng.learn.characters import EDGE, chunks
from caifeng.reviews.aspects.vocabulary import OTHER, OVERALL, Lexicon, Sense

_NOUN, _ADJECTIVE, _WORD = Sense("noun"), Sense("adjective"), Sense("word")
_UNLISTED = {"n": _NOUN, "nz": _NOUN, "vn": _NOUN, "ng": _NOUN, "a": _ADJECTIVE, "i": _ADJECTIVE, "z": _ADJECTIVE}
_PAUSE, _STOP, _AND = Sense("pause"), Sense("stop"), Sense("and")
_LONGEST_HEADING, _LONGEST_COVERED = 4, 8  # characters
_LONGEST_CLAUSE = 60  # words; pairing within a clause is quadratic
_KIND_VOTES = 2.5
"""What the kind of the whole set counts for, against the words of one review."""


@dataclass(slots=True)
class Token:
    word: str
    start: int
    end: int
    role: str
    sign: int
    category: str | None


def folded(texts: Sequence[str]) -> Iterator[str]:
    """Folded character by character, so that offsets hold."""
    for chunk in chunks(texts):
        joined, bounds = chunk.folded, chunk.bounds.tolist()
        yield from (joined[start + len(EDGE) : end] for start, end in pairwise(bounds))


class Scanner:
    """Takes the longest listed word that starts and ends between jieba's words, so `好` is not found in `刚好`."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._senses = lexicon.senses
        self._prefixes = {word[:n] for word in lexicon.senses for n in range(1, len(word))}
        self._pieces: dict[tuple[str, str], list[tuple[str, tuple[Sense, ...]]]] = {}

    def clauses(self, text: str) -> list[list[Token]]:
        """Of a folded text. An empty clause marks the end of a sentence."""
        words = self._words(text)
        votes = _votes(words)
        if self._lexicon.kind:
            votes[self._lexicon.kind] = votes.get(self._lexicon.kind, 0) + _KIND_VOTES
        most = max(votes.values(), default=0)
        clauses: list[list[Token]] = []
        clause: list[Token] = []
        end = 0
        for word, senses in words:
            start, end = end, end + len(word)
            role, sign, category, kind = senses[0]
            if kind or len(senses) > 1:
                role, sign, category, _ = _suitable(word, senses, votes, most)
            if word == ":" and clause and start - clause[0].start <= _LONGEST_HEADING:
                _as_heading(clause)
            if (role in ("pause", "stop", "joiners", "contrasts") and clause) or len(clause) == _LONGEST_CLAUSE:
                clauses.append(clause)
                clause = []
            if role == "stop":
                clauses.append([])
            elif role != "pause":
                clause.append(Token(word, start, end, role, sign, category))
        return [*clauses, clause]

    def kind(self, text: str) -> str | None:
        votes = _votes(self._words(text))
        return max(votes, key=votes.__getitem__, default=None)

    def _words(self, text: str) -> list[tuple[str, tuple[Sense, ...]]]:
        pieces = []
        for tagged in rjieba.tag(text, False):
            pieces += self._pieces.get(tagged) or self._split(tagged)
        words = []
        at, count = 0, len(pieces)
        while at < count:
            found = pieces[at]
            joined = found[0]
            at = ahead = at + 1
            while joined in self._prefixes and ahead < count:
                joined += pieces[ahead][0]
                ahead += 1
                if joined in self._senses:
                    found, at = (joined, self._senses[joined]), ahead
            words.append(found)
        return words

    def _split(self, tagged: tuple[str, str]) -> list[tuple[str, tuple[Sense, ...]]]:
        """Jieba's dictionary has phrases such as `不太好`. One made only of listed words is taken apart."""
        word, tag = tagged
        if parts := self._cover(word):
            pieces = [(part, self._senses[part]) for part in parts]
        elif word == "、":
            pieces = [(word, (_AND,))]
        elif word[0].isalnum():
            pieces = [(word, self._compound(word) if tag == "n" else (_UNLISTED.get(tag, _WORD),))]
        else:
            pieces = [(word, (_STOP if word[0] in "。!?;\n" else _PAUSE,))]
        self._pieces[tagged] = pieces
        return pieces

    def _compound(self, noun: str) -> tuple[Sense, ...]:
        """`液晶屏幕` is what `屏幕` is."""
        for part in (noun[-2:], noun[:2]):
            senses = self._senses.get(part, (_NOUN,))
            if all(sense.role == "aspect" and sense.category != OVERALL for sense in senses):
                return senses
        return (_NOUN,)

    def _cover(self, word: str) -> list[str]:
        if word in self._senses:
            return [word]
        if not word.isascii() and len(word) <= _LONGEST_COVERED:
            for n in range(len(word) - 1, 0, -1):
                if word[:n] in self._senses and (rest := self._cover(word[n:])):
                    return [word[:n], *rest]
        return []


def _as_heading(clause: list[Token]) -> None:
    """Shops' review forms have headings such as `节能省电：`, which praise nothing."""
    for token in clause:
        if token.role in ("opinion", "trait"):
            named = token.category not in (None, OVERALL)
            token.role, token.sign = "aspect" if named else "word", 1 if token.role == "opinion" else token.sign


def _votes(words: list[tuple[str, tuple[Sense, ...]]]) -> dict[str, float]:
    """A word that only one kind's list holds speaks for that kind."""
    votes: dict[str, float] = {}
    for _, senses in words:
        if len(senses) == 1 and (kind := senses[0].kind):
            votes[kind] = votes.get(kind, 0) + (0.5 if senses[0].role == "opinion" else 1)
    return votes


def _suitable(word: str, senses: tuple[Sense, ...], votes: dict[str, float], most: float) -> Sense:
    """`声音大` praises a phone and faults an air conditioner. A word of another kind of thing loses its category."""
    best = max(senses, key=lambda sense: votes.get(sense.kind, 0) if sense.kind else most / 2)
    if best.kind and votes.get(best.kind, 0) < most / 2:
        if len(word) == 1:
            return _ADJECTIVE if best.role == "opinion" else _NOUN
        return best._replace(category=OTHER if best.role == "aspect" else None)
    return best
