"""Which words of a need name the goods."""

import re

import rjieba

from caifeng.shop.analysis.advice import terms
from caifeng.shop.analysis.advice.needs.wording import SURE, Wording, span_of
from caifeng.shop.analysis.vocabulary import ListedWord


def find_goods(wording: Wording) -> ListedWord:
    """Of the kinds that are named, the one that the reader takes for the goods; then the head of a phrase."""
    text, mentions = wording.text, wording.known.mentions(wording.text)
    listed = [own for own in mentions if own.role == "kind" and not _is_chance(own, wording)]
    marked = _unlisted(wording, listed)
    unlisted = [own for own in marked if not terms.is_about_aspects(own.name)]
    kinds = [own for own in listed if not any(_modifies(own, whole, wording) for whole in unlisted)] + unlisted
    # A 装订机 sounds like an aspect of books, and is the goods all the same if no listed word is there.
    kinds = kinds or [own for own in marked if not (wording.is_wish(own.start, own.end) or mentions)]

    def likelihood(own: ListedWord) -> float:
        mark, after = wording.mark_at(own.end - 1), text[own.end : own.end + 1]
        is_head = re.search(r"的[^ ,;的]{0,6}$", text[: own.start]) and not after.isalnum()
        return (
            2 * (mark.confidence if mark and mark.role == "kind" else 0)
            - 1.5 * wording.is_beside(own)
            + 2 * (own.name in wording.known.department)
            + 2 * bool(is_head)
            - 4 * wording.is_judged(own.end)
            + (not after.isalnum())
            + own.end / 1000
        )

    hinted = (wording.known.hinted_kind.get(own.name) for own in mentions if own.name in wording.known.brand_of_line)
    return max(kinds, key=likelihood, default=ListedWord(0, 0, "kind", next(filter(None, hinted), "")))


def _is_chance(kind: ListedWord, wording: Wording) -> bool:
    """Whether a kind's characters only happen to meet in the name of other goods, as 台灯 does in 舞台灯.

    They do if the kind leaves a stray character before it, which makes a word with the kind's first. The segmenter's
    cut of the whole is no guide, since it prefers the commoner word: 登/机箱.
    """
    mark = wording.mark_at(kind.start)
    if not mark or mark.role != "kind" or mark.start == kind.start or _is_word(mark.text):
        return False
    if kind.end - kind.start > 2:  # so many characters seldom meet by chance
        return False
    before, tag = rjieba.tag(wording.text[mark.start : kind.start], False)[-1]
    is_stray = len(before) == 1 and not tag.startswith(("a", "b"))  # an adjective is at home there: 小风扇
    return is_stray and _is_word(before + wording.text[kind.start])


def _is_word(text: str) -> bool:
    """Whether the segmenter's dictionary holds it."""
    return len(rjieba.cut(text, False)) == 1


def _unlisted(wording: Wording, listed: list[ListedWord]) -> list[ListedWord]:
    """What the reader takes for goods and no list holds. Among Chinese words, that may be `MP4` or `UPS`."""
    marked = (ListedWord(*span_of(own), "kind", own.text) for own in wording.marks if own.role == "kind")
    return [
        own
        for own in marked
        if not any(kind.start < own.end <= kind.end for kind in listed)
        and not own.name.endswith("套装")
        and not (own.name.isascii() and (wording.text.isascii() or wording.known.mentions(own.name)))
    ]


def _modifies(kind: ListedWord, whole: ListedWord, wording: Wording) -> bool:
    """A `相机包` is a bag, though only the camera is listed."""
    if not whole.start <= kind.start < kind.end < whole.end:
        return False
    mark, (_, tag) = wording.mark_at(kind.start), rjieba.tag(whole.name)[-1]
    is_idle = wording.text[kind.end : whole.end] in terms.listed("fillers") | terms.listed("idle")
    return bool(mark and mark.confidence >= SURE) and not is_idle and not tag.startswith("a")
