"""Chinese and English text as words."""

import rjieba

from caifeng.text.normalise import fold


def words(text: str) -> list[str]:
    """The folded words of a text, without punctuation."""
    return [word for word in pieces(text) if word[0].isalnum()]


def pieces(text: str) -> list[str]:
    """The folded words, with the punctuation and the spaces between them."""
    return rjieba.cut(fold(text))
