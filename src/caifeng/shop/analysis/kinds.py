"""What kind of thing a title offers."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Sequence
from typing import TYPE_CHECKING

from caifeng.shop.analysis.books import is_book
from caifeng.shop.analysis.measures import MEMORY_PAIR, PHONE
from caifeng.shop.analysis.vocabulary import ListedWord, Vocabulary

if TYPE_CHECKING:
    from caifeng.reader.products import ProductWord

BOOK, _ACCESSORY, _COMPUTER = "图书", "配件", "电脑"
_MEMORY_PAIR = re.compile(MEMORY_PAIR)
_SPECIFIED = re.compile(
    r"i(?<![a-z\d]i)[3579](?![a-z\d])|r(?<![a-z\d]r)[3579](?![a-z\d])|内(?<=\d[gb]内)存|核(?<=[双四六八]核)"
    r"|酷睿|奔腾|赛扬|锐龙|独显|核显|wlan版|a1\dx?芯片"
)
_FITTINGS = tuple("壳套膜包罩垫架盒袋管")
"""After a kind, these make a thing for it."""
_PUBLISHED = re.compile(r"第 ?[\d一二三四五六七八九十]{1,3} ?[版卷]|97[89]\d{10}|出版社|著(?<=[ 编]著)(?!\w)")
_MEASURED = re.compile(r"\d(?:英?寸|键|(?:\dg|gb|tb|ml|mah)(?![a-z]))")
"""No book is sold by these."""
_FITS = re.compile("适用于?|适配|兼容")

# What a vote is worth. They were chosen by how often the kind read from a title alone is that of the shop's shelf.
_BY_ROLE = {"kind": 1.0, "accessory for": 0.1, "gift": 0.05}
_OTHER_ROLE, _UNMARKED, _MODIFIER, _HINT, _UNLISTED = 0.5, 0.4, 0.5, 1.2, 0.5
_SHELVED, _SHELF_ALONE = 2, 1
_BOOKISH, _MANY_HINTS = 20, 5
_SURE_BRAND = 0.9
"""A title that opens with a brand of which the reader is so sure is no book's, however it is worded."""
_TOO_LITTLE = 0.45
"""More than a kind gets for being named only as what the goods fit."""

Spans = Sequence[tuple[int, int]]


def within(place: int, spans: Spans) -> bool:
    return bool(spans) and any(start <= place < end for start, end in spans)


def kinds_in(
    text: str, mentions: Sequence[ListedWord], marks: "Sequence[ProductWord]", category: str, known: Vocabulary
) -> tuple[str, ...]:
    """Returns the likeliest first, and none if the goods are of a kind that no list holds.

    Each mention votes by the part that the reader gives it in `marks`, and repeats count half. `category` is the
    shop's own, folded.
    """
    if _PUBLISHED.search(text):
        return (BOOK,)
    # Only a device has a chip or two sizes of memory.
    device = 6 if _MEMORY_PAIR.search(text) else 3 if _SPECIFIED.search(text) else 1
    cast = _cast(mentions, marks, {own.end() for own in _FITS.finditer(text)}, device, known)
    if device > 3 and not any(known.department.get(kind) == "devices" for kind in cast):
        cast[PHONE].append(3)
    if vote := _vote_for_book(text, marks, hints=len(cast.get(BOOK, ())) * (device == 1)):
        cast[BOOK].append(vote)
    unlisted = {name: (max(own) + sum(own)) / 2 for name, own in cast.items()}
    votes = {kind: unlisted.pop(kind) for kind in cast if kind in known.department}
    if _ACCESSORY in votes:
        _pass_on(votes, _ACCESSORY, [kind for kind in votes if known.department[kind] == "accessories"], 1)
    if _COMPUTER in votes:
        _pass_on(votes, _COMPUTER, [kind for kind in votes if kind in known.families[_COMPUTER]], 0.3)
    for narrow, broad in known.broader.items():
        if narrow in votes:
            votes[narrow] += sum(min(votes.get(kind, 0), votes[narrow]) for kind in broad) * 0.7
    if category:
        _heed(votes, [own.name for own in known.mentions(category) if own.role == "kind"], known)
    ranked = sorted(votes, key=votes.__getitem__, reverse=True)
    # The reader takes the whole name of a book or a cosmetic for its kind, and 配件 stands for any accessory.
    is_named = bool(ranked) and (known.department[ranked[0]] in ("books", "consumables") or ranked[0] == _ACCESSORY)
    if not ranked or (not is_named and max([_TOO_LITTLE, *unlisted.values()]) > votes[ranked[0]]):
        return ()
    return tuple(kind for kind in ranked if votes[kind] >= 0.2 * votes[ranked[0]])


def _cast(
    mentions: Sequence[ListedWord],
    marks: "Sequence[ProductWord]",
    fitted: Container[int],
    device: float,
    known: Vocabulary,
) -> defaultdict[str, list[float]]:
    """Returns the votes for listed kinds, and for the other words that the reader takes for a kind.

    A device that starts at a place in `fitted` is what the goods fit, whatever the reader says.
    """
    cast: defaultdict[str, list[float]] = defaultdict(list)
    starts = [mark.start for mark in marks]
    heads = {mark.start + len(mark.text): mark for mark in marks if mark.role == "kind"}
    ends = {mention.end for mention in mentions if mention.role == "kind"}
    for start, end, role, word in mentions:
        if not (name := word if role == "kind" else known.hinted_kind.get(word)):
            continue
        before = bisect_left(starts, end) - 1
        mark = marks[before] if before >= 0 and end <= starts[before] + len(marks[before].text) else None
        vote = _BY_ROLE.get(mark.role, _OTHER_ROLE) if mark else _UNMARKED
        if role != "kind":
            vote = _HINT * (1 if not mark or mark.role not in ("accessory for", "gift") else vote)
        elif start in fitted and known.department[name] == "devices":
            vote = _BY_ROLE["accessory for"]
        elif mark and mark.role == "kind" and end not in heads:  # Chinese puts the head of a phrase last
            vote = _MODIFIER * _earliness(start)
        else:
            vote *= _earliness(start)
        is_device = known.department[name] == "devices" or (name in known.with_memory and device > 3 and role == "kind")
        cast[name].append(vote * (device if is_device else 1))
    for end, mark in heads.items():
        if end not in ends and mark.text.endswith(_FITTINGS) and any(mark.start < own < end for own in ends):
            cast[_ACCESSORY].append(_earliness(mark.start))
        elif ends.isdisjoint((end - 1, end, end + 1)):
            cast[mark.text].append(_UNLISTED * mark.confidence * _earliness(mark.start))
    return cast


def _vote_for_book(text: str, marks: "Sequence[ProductWord]", hints: int) -> float:
    """A book outvotes the goods that it names by its wording, or else by several `hints` such as 小说."""
    is_goods = (marks and marks[0].role == "brand" and marks[0].confidence > _SURE_BRAND) or _MEASURED.search(text)
    return _BOOKISH if not is_goods and is_book(text) else _MANY_HINTS * (hints > 2)


def _earliness(start: int) -> float:
    """Sellers put the main thing first."""
    return 1 + 30 / (10 + start)


def _heed(votes: dict[str, float], shelved: Sequence[str], known: Vocabulary) -> None:
    """Shops shelve accessories with their goods, but seldom goods with accessories, or a device under another kind."""
    if not shelved:
        return
    if is_of_accessories := known.department[shelved[-1]] == "accessories":
        shelved = [kind for kind in shelved if known.department[kind] == "accessories"]
    kin = {member for kind in shelved for member in (kind, *known.families.get(kind, ()))}
    for kind in votes:
        if kind in kin or not kin.isdisjoint(known.broader.get(kind, ())) or known.department[kind] == "accessories":
            votes[kind] *= _SHELVED
        elif is_of_accessories or known.department[kind] == "devices":
            votes[kind] /= _SHELVED**2
    if kin.isdisjoint(votes):
        votes[shelved[-1]] = _SHELF_ALONE


def _pass_on(votes: dict[str, float], vague: str, exact: Sequence[str], share: float) -> None:
    """A vague word speaks for the likeliest exact one, if there is any."""
    given = votes.pop(vague) * share
    heir = max((kind for kind in exact if kind != vague), key=votes.__getitem__, default=vague)
    votes[heir] = votes.get(heir, 0) + given
