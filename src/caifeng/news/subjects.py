"""Which articles are about a watched firm, school or word."""

from collections.abc import Iterable

from caifeng.records import Article
from caifeng.text.searching import tokens


class Mentions:
    """One of the names, all that is required and nothing that is excluded. `a|b` stands for either.

    Words are matched as search matches them: in any script or case, and Latin words only whole.
    """

    def __init__(self, names: Iterable[str], required: Iterable[str] = (), excluded: Iterable[str] = ()) -> None:
        self._names, self._excluded = _phrases(names), _phrases(excluded)
        self._required = [_phrases([word]) for word in required]

    def name_in(self, text: str) -> str | None:
        """The name that a text uses, if it is about the subject. The text is as `searchable` gives it."""
        if any(phrase in text for phrase in self._excluded):
            return None
        if not all(any(phrase in text for phrase in choices) for choices in self._required):
            return None
        return self._first(text)

    def named_by(self, sentence: str) -> bool:
        return bool(self._first(_spaced(sentence)))

    def _first(self, text: str) -> str | None:
        return next((name for phrase, name in self._names.items() if phrase in text), None)


def searchable(article: Article) -> str:
    return _spaced(f"{article.title or ''}\n{article.text}")


def _phrases(words: Iterable[str]) -> dict[str, str]:
    return {_spaced(one): one.strip() for word in words for one in word.split("|") if any(map(str.isalnum, one))}


def _spaced(text: str) -> str:
    return f" {tokens(text)} "
