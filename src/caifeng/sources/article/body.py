"""Finds the lines that are the article: the box with much prose and little else, less its furniture."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from caifeng.sources.article.layout import Box, Layout, Line
from caifeng.sources.page_words import any_of, pattern

_FURNITURE, _BODY = pattern("furniture"), pattern("body")
_FURNITURE_TAGS = frozenset(("nav", "aside", "footer", "dialog"))
_OPENING = r"[\s(（\[【〔]*"
_ENDING = re.compile(_OPENING + any_of("endings"), re.IGNORECASE)
_NOTICE = re.compile(_OPENING + any_of("notices"), re.IGNORECASE)
_LABEL = re.compile(
    rf"{any_of('source', 'author', 'published', 'credits')}(?:时间|日期|次数|量|数)?\s*[:：]", re.IGNORECASE
)
_STAMP = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d|\d\d?日\s*\d\d?[:：]\d\d|(?:分钟|小时|天)前$")
_PROSE = re.compile(r"[，。；！？]|[\w\"”)][,.;!?](?:\s|$)|[一-鿿],")
_SENTENCE_END = re.compile(r"[。！？.!?…][”’\"」』）)]?$")


def body_of(layout: Layout, headline: int | None) -> list[int]:
    """The places of its lines."""
    lines = layout.lines
    worth = _worth(layout, headline)
    if not any(worth):
        return []
    furniture = _furniture(layout, worth, headline)
    for n, inside in enumerate(_covered(furniture, len(lines))):
        if inside:
            worth[n] *= 0.1
    box = _best_box(layout, worth)
    inner = [other for other in furniture if box.start <= other.start and other.end <= box.end]
    dropped = _covered([other for other in inner if other.end - other.start < box.end - box.start], len(lines))
    start = headline + 1 if headline is not None and _opens(headline, box, worth) else box.start
    return _trim([n for n in range(start, box.end) if not dropped[n]], lines, worth)


def is_byline(line: Line) -> bool:
    """A line about the article: its date, source or editor."""
    text = line.text
    return (
        len(text) < 120 and "。" not in text and "，" not in text and bool(_LABEL.search(text) or _STAMP.search(text))
    )


def is_prose(line: Line) -> bool:
    return not line.is_link and _PROSE.search(line.text) is not None


def text_of(lines: Sequence[Line]) -> str:
    """A line for each paragraph, and for each row of a table, with tabs between its cells."""
    pieces = [line.text for line in lines[:1]]
    for before, line in pairwise(lines):
        row = _row_of(line)
        pieces += "\t" if row and row is _row_of(before) else "\n", line.text
    return "".join(pieces)


def _row_of(line: Line) -> Box | None:
    for box in (line.box, line.box.parent):
        if box and box.tag in ("td", "th") and box.end - box.start == 1:
            return box.parent
    return None


def _worth(layout: Layout, headline: int | None) -> list[float]:
    """Each line's characters of prose. They count less above the headline, and past a run of links below it."""
    worth = []
    weight = 1.0 if headline is None else 0.15
    for n, line in enumerate(layout.lines):
        size = len(line.text)
        if n == headline:
            size, weight = 0, 1.0
        elif line.is_link:
            if headline is not None and n > headline and size > 8:
                weight = max(weight * 0.95, 0.25)
            size = 0
        elif size > 8 and (_NOTICE.match(line.text) or is_byline(line)):
            size = 0
        worth.append(size and (size - line.linked) * weight * (1 if _PROSE.search(line.text) else 0.25))
    return worth


def _furniture(layout: Layout, worth: Sequence[float], headline: int | None) -> list[Box]:
    """Comments, menus and the like. A name such as `has-sidebar` on a box around the headline means nothing."""
    return [
        box
        for box in layout.boxes
        if (box.end - box.start > 1 or worth[box.start])
        and (box.hidden or box.tag in _FURNITURE_TAGS or _FURNITURE.search(box.name))
        and not (headline is not None and box.start <= headline < box.end)
        and (box.end - box.start) < 0.8 * len(layout.lines)
    ]


def _covered(boxes: Sequence[Box], count: int) -> list[int]:
    """How many of the boxes each line is in."""
    steps = [0] * (count + 1)
    for box in boxes:
        steps[box.start] += 1
        steps[box.end] -= 1
    return list(accumulate(steps[:-1]))


def _best_box(layout: Layout, worth: Sequence[float]) -> Box:
    good = [0.0, *accumulate(worth)]
    bad = [
        0.0,
        *accumulate(max(len(line.text) * 0.5 - w, line.linked) for line, w in zip(layout.lines, worth, strict=True)),
    ]

    def prose(box: Box) -> float:
        return good[box.end] - good[box.start]

    def score(box: Box) -> float:
        held = prose(box)
        return held and held * held / (held + 2 * (bad[box.end] - bad[box.start]))

    best = max(layout.boxes, key=score)
    # A box that has nearly all the prose has all the article, unless it is just one long paragraph or table of it.
    for box in layout.boxes:
        if best.start <= box.start and box.end <= best.end and (share := prose(box) / prose(best)) > 0.6:
            if box.tag not in ("div", "article", "section", "main", "td"):
                continue
            named = box.tag == "article" or _BODY.search(box.name)
            if named or (share > 0.85 and box.end - box.start > 1 and not _has_paragraphs_beside(box, best, layout)):
                return box
    return best


def _has_paragraphs_beside(inner: Box, outer: Box, layout: Layout) -> bool:
    beside = layout.lines[outer.start : inner.start] + layout.lines[inner.end : outer.end]
    return any(
        (line.box.parent is outer or line.box.tag == "p")
        and len(line.text) > 20
        and _SENTENCE_END.search(line.text)
        and not line.is_link
        and not _NOTICE.match(line.text)
        for line in beside
    )


def _opens(headline: int, box: Box, worth: Sequence[float]) -> bool:
    return box.start <= headline < box.end and sum(worth[box.start : headline]) * 2 < sum(worth[headline : box.end])


def _trim(places: list[int], lines: Sequence[Line], worth: Sequence[float]) -> list[int]:
    total, seen = sum(worth[n] for n in places), 0.0
    kept: list[int] = []
    for n in places:
        line = lines[n]
        if _ENDING.match(line.text):
            if seen > 0.6 * total:
                break
        elif not _NOTICE.match(line.text) and not _in_list_of_links(n, lines):
            kept.append(n)
        seen += worth[n]
    prose = [at for at, n in enumerate(kept) if worth[n] and is_prose(lines[n])]
    first, last = (prose[0], prose[-1]) if prose else (min(len(kept), 5), len(kept))
    above = [at for at in range(first) if is_byline(lines[kept[at]]) or lines[kept[at]].is_link]
    below = [n for n in kept[last + 1 :] if not _is_credit(lines[n], lines[kept[last]])]
    return kept[above[-1] + 1 if above else 0 : last + 1] + below


def _is_credit(line: Line, paragraph: Line) -> bool:
    """After the last paragraph come signatures and attachments, which stay, and credits and buttons."""
    if line.is_link:
        return not re.search(r"(?i)\.(?:docx?|xlsx?|pdf|zip|rar|wps|pptx?)\b|^附件", line.text)
    return (
        is_byline(line) and (line.box.parent is not paragraph.box.parent or "编辑" in line.text) and not _row_of(line)
    )


def _in_list_of_links(n: int, lines: Sequence[Line]) -> bool:
    line = lines[n]
    if not line.is_link or line.text.startswith(("http", "附件")) or _row_of(line):
        return False
    return line.box.tag == "li" or any(other.is_link for other in (*lines[max(n - 1, 0) : n], *lines[n + 1 : n + 2]))
