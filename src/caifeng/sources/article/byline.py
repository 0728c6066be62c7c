"""When an article was published, and by whom."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from caifeng.sources.article.layout import Line
from caifeng.sources.article.lines import LABEL
from caifeng.sources.article.scripts import time_in
from caifeng.sources.document import Document
from caifeng.sources.page_words import any_of, pattern
from caifeng.text.dates import FoundDate, find_date, parse_date
from caifeng.text.normalise import squeeze

_PUBLISHED, _OTHER_DATE = pattern("published"), pattern("other_dates")
_WEEKDAY, _HEADER = re.compile("星期|[周週][一二三四五六日]"), re.compile("head|top|banner")
_NAME = r"[^\W\d][^\s|丨/:：()（）\[\]【】，,。；;]{1,29}(?: [A-Z][a-z]+\b)*"
_VALUE = rf"\s*[:：/|丨]\s*(?!\S{{0,4}}{LABEL}\S{{0,2}}\s*[:：])(?P<name>{_NAME})"
_SOURCE = re.compile(rf"(?<!图片)(?<!图)(?<!数据)(?<!资料){any_of('source')}于?{_VALUE}")
_AUTHOR = re.compile(rf"(?:{any_of('author')}|(?<!\w)文(?=\s*[/|丨])){_VALUE}")
_REPORTER = re.compile(r"[(（](?:\w{0,8})[记記]者\s*([一-鿿]{2,3}(?:[、 ][一-鿿]{2,3}(?<!通讯员)(?<!实习生))*)[ )）]")
_RUN_ON = re.compile(rf"(?:责任)?{LABEL}(?:时间|日期)?$|\d{{4}}[-年./].*")
_DATE_NAMES = re.compile(
    r"pub(?:lish(?:ed)?)?[-_]?(?:date|time|at)|date_?published|release_?date|firstpublished|^(?:dc\.)?date(?:\.issued)?$"
)
_IN_URL = re.compile(r"(?<!\d)((?:19|20)\d\d)[-/_]?([01]\d)[-/_]?([0-3]\d)(?!\d)")


class Around(NamedTuple):
    """The lines in which a byline may stand."""

    over: Sequence[Line] = ()
    """Just above the headline, nearest first."""
    under: Sequence[Line] = ()
    """Between the headline and the first paragraph."""
    foot: Sequence[Line] = ()


def published_of(around: Around, stated: Mapping[str, str], document: Document) -> datetime | None:
    """What the byline shows, else what the page tells programs, else a date by the text or in the URL."""
    now = document.page.fetched
    told = next((when for name in stated if _DATE_NAMES.search(name) and (when := _past(stated[name], now))), None)
    shown = max(_shown(around.under, now), key=lambda pair: pair[0], default=(0, None))[1]
    if shown and shown.absolute:
        return told if told and not shown.timed and told.date() == shown.when.date() else shown.when
    # "Yesterday" is wrong on a page that was saved long before it is read, so any full date comes first.
    return (
        told
        or _past(time_in(document) or "", now)
        or (shown and shown.when)
        or next((found.when for line in around.over for found in _over_headline(line, now)), None)
        or next((found.when for rank, found in _shown(around.foot, now) if rank >= 2), None)
        or next((_past("-".join(day), now) for day in _IN_URL.findall(document.url or "")), None)
    )


def _over_headline(line: Line, now: datetime) -> Iterator[FoundDate]:
    """Here the page's header may be showing the day on which it was served."""
    boxes = (box for box in (line.box, line.box.parent) if box and box.size < 30)
    in_header = _WEEKDAY.search(line.text) or any(box.tag == "header" or _HEADER.search(box.name) for box in boxes)
    for rank, found in _shown([line], now):
        today = (
            abs(now - found.when) < timedelta(minutes=10) if found.timed else abs(now - found.when) < timedelta(days=1)
        )
        if rank >= 2 and (_PUBLISHED.search(line.text[: found.start]) or not (in_header or today)):
            yield found


def source_of(lines: Sequence[Line], stated: Mapping[str, str]) -> str | None:
    return _labelled(_SOURCE, lines) or _named(stated, "contentsource", "source", "mediaid")


def author_of(lines: Sequence[Line], text: str, stated: Mapping[str, str]) -> str | None:
    reporter = _REPORTER.search(text[:100]) or _REPORTER.search(text[-60:])
    return _labelled(_AUTHOR, lines) or (reporter and reporter[1]) or _named(stated, "article:author")


def _past(text: str, now: datetime) -> datetime | None:
    when = parse_date(text, now)
    return when if when and _is_possible(when, now) else None


def _is_possible(when: datetime, now: datetime) -> bool:
    """Not after the fetch. Archives often reset a file's time to 1970 or 1980, and then that is unknown."""
    if now.year <= 1980:
        return when.year > 1981
    return when.year > 1970 and when <= now + timedelta(days=1)


def _shown(lines: Sequence[Line], now: datetime) -> Iterator[tuple[int, FoundDate]]:
    """The dates of short lines, each with its rank."""
    label = ""
    for line in lines:
        text = squeeze(" ".join(line.pieces)) if len(line.text) < 150 and "。" not in line.text else ""
        while text and (found := find_date(text, now)):
            label = (label + text[: found.start])[-8:]
            rest = len(line.text) - (found.end - found.start)
            labelled = bool(_PUBLISHED.search(label))
            beside_headline = line.is_link and rest > 10 and not (labelled or found.timed)
            in_sentence = text[found.end : found.end + 1].isalpha() and not found.timed and not labelled
            if not (beside_headline or in_sentence or text[found.end :].startswith("是")) and _is_possible(
                found.when, now
            ):
                yield 0 if _OTHER_DATE.search(label.lower()) else 1 + found.absolute + (labelled or found.timed), found
            label, text = "", text[found.end :]
        label = text if len(text) <= 8 else ""  # In a table, the label has a cell of its own.


def _labelled(label: re.Pattern[str], lines: Sequence[Line]) -> str | None:
    match = label.search(
        " ; ".join(squeeze(" ".join(line.pieces)) for line in lines if len(line.text) < 150).replace("： ;", "：")
    )
    return match and (_RUN_ON.sub("", match["name"]) or None)


def _named(stated: Mapping[str, str], *names: str) -> str | None:
    values = (stated.get(name, "") for name in names)
    return next((value for value in values if 1 < len(value) < 40 and not re.search(r"[/@]|^[\w.-]*\d$", value)), None)
