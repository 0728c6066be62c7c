"""One spelling for text that people read as the same."""

import re
from unicodedata import normalize

from opencc import OpenCC

_to_simplified = OpenCC("t2s").convert
_COMMON_MARKS = [(mark, normalize("NFKC", mark)) for mark in "，！：？（）；…～\u3000\xa0"]


def fold(text: str) -> str:
    """Half-width, lower-case and simplified: `ＩＰＨＯＮＥ 電影` becomes `iphone 电影`. The length can change."""
    if text.isascii():
        return text.lower()
    for wide, narrow in _COMMON_MARKS:  # most texts are then normal already, which is ten times as quick to see
        if wide in text:
            text = text.replace(wide, narrow)
    return str(_to_simplified(normalize("NFKC", text).lower().replace("\0", " ")))


def squeeze(text: str) -> str:
    """One space for each run of white space, and none at the ends."""
    return " ".join(text.split())


def separate(*lists: str) -> tuple[str, ...]:
    """The items of lists as people type them, between commas or semicolons of either width."""
    return tuple(item.strip() for listed in lists for item in re.split("[,，、;；]", listed) if item.strip())
