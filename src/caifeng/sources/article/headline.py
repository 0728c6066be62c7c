"""The headline: the line of the page that its titles repeat."""

from collections.abc import Sequence

from caifeng.sources.article.layout import Line
from caifeng.sources.head import key_of, without_site
from caifeng.sources.page_words import pattern

_HEADLINE = pattern("headline")
_RANK = {"h1": 2.0, "h2": 1.5, "h3": 1.3, "h4": 1.2}
LONGEST = 200


def echo_of(titles: Sequence[str], lines: Sequence[Line]) -> int | None:
    """The place of the line that best repeats one of the titles."""
    keys = [key_of(title) for title in titles]
    joined = "\n".join(keys)
    best, place = 0.0, None
    for n, line in enumerate(lines):
        if not 2 <= len(line.text) <= LONGEST or (key := key_of(line.text)) not in joined or not key:
            continue
        rank = _rank(line)
        # A site's name comes last in a title, and is short.
        if any(whole.startswith(key) for whole in keys):
            rank *= 2 if rank > 1 or len(key) * 2 >= len(key_of(without_site(titles[0]))) else 0
        elif len(key) < 8 and not any(key == key_of(without_site(title)) for title in titles):
            continue
        if (score := len(key) * rank * (0.6 if line.is_link else 1)) > best:
            best, place = score, n
    return place


def heading_above(start: int, lines: Sequence[Line]) -> int | None:
    """For a page whose title is only its site's name: the best heading just above its text."""
    near = range(min(start + 1, len(lines) - 1), max(start - 25, -1), -1)
    scores = {
        n: (_rank(line) - 1) * min(len(line.text), 12) * (0.4 if line.is_link else 1) * 0.93 ** abs(start - n)
        for n in near
        if 2 <= len((line := lines[n]).text) <= LONGEST and not line.text.endswith("。")
    }
    return max((n for n in scores if scores[n] > 0.7), key=scores.__getitem__, default=None)


def _rank(line: Line) -> float:
    box = line.box
    for holder in (box, box.parent):
        if holder and holder.tag in _RANK and holder.end - holder.start <= 3:
            return _RANK[holder.tag] * (0.5 if holder.hidden else 1)
    return 1.25 if box.end - box.start <= 2 and _HEADLINE.search(box.name) else 1
