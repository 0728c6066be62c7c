"""Dates as pages and spreadsheets spell them. Whatever names no zone is in Beijing time."""

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta, timezone
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from caifeng.records import BEIJING
from caifeng.text.numerals import parse_number


class FoundDate(NamedTuple):
    when: datetime
    start: int
    end: int
    absolute: bool
    """Whether it names its year, and so means the same whenever it is read."""
    timed: bool


def parse_date(text: str, now: datetime) -> datetime | None:
    """Reads the date in a cell or a label.

    Args:
        text: Such as `2024年5月6日`, `昨天 23:10` or a timestamp.
        now: When the text was fetched, which gives `昨天` its meaning.

    Returns:
        The time in Beijing's zone, or `None` if there is none or it is ambiguous.
    """
    if when := parse_iso(text := text.strip()):
        return in_beijing(when)
    text = normalize("NFKC", text)
    if number := _NUMBER.fullmatch(text):
        return _from_number(number[1] or number[2])
    if found_alone := re.fullmatch(_DAY_ALONE, text):
        text = "{}月{}日{}".format(*found_alone.groups())
    found = find_date(text, now)
    return found.when if found else None


def parse_iso(text: str) -> datetime | None:
    """Reads only the spelling that programs write, such as `2024-05-06 23:10:00`, and keeps its zone or lack of one."""
    try:
        if text[4:5] == "-" and text[10:11] in ("", " ", "T") and "W" not in text:
            return datetime.fromisoformat(text)
    except ValueError:
        pass
    return None


def find_date(text: str, now: datetime) -> FoundDate | None:
    """Finds a date in a line, trying the clearest formats first. An impossible or ambiguous one gives None."""
    now = now.astimezone(BEIJING) if now.tzinfo else now.replace(tzinfo=BEIJING)
    for pattern, read, absolute in _spellings():
        if match := pattern.search(text):
            clock = _clock().match(text, match.end())
            try:
                day = read(match, now)
                if isinstance(day, datetime):
                    return FoundDate(day, *match.span(), absolute, timed=True)
                when = in_beijing(datetime.combine(day, _time_of(clock) if clock else time()))
            except (ValueError, OverflowError):
                return None
            return FoundDate(when, match.start(), (clock or match).end(), absolute, bool(clock)) if when else None
    return None


def in_beijing(when: datetime) -> datetime | None:
    """Returns a time in Beijing's zone, or `None` if its year is far from any real one."""
    if not 1800 < when.year < 2200:  # Databases write "no date" as the year 1 or 9999.
        return None
    # `combine` takes a third of the time that `replace` does.
    return when.astimezone(BEIJING) if when.tzinfo else datetime.combine(when, when.time(), BEIJING)


def _from_number(digits: str) -> datetime | None:
    if len(digits) in (10, 13):
        return datetime.fromtimestamp(int(digits[:10]), BEIJING) if digits[0] == "1" else None
    try:
        return in_beijing(datetime.fromisoformat(f"{digits[:8]}T{digits[8:]:0<6}"))
    except ValueError:
        return None


def _time_of(clock: re.Match[str]) -> time:
    hour, half = int(clock["hour"]), (clock["before"] or clock["after"] or "").lower()
    if hour < 12 and (half.startswith(("下", "晚", "傍", "p")) or (half == "中午" and hour < 3)):
        hour += 12
    elif hour == 12 and half.startswith(("凌", "a")):
        hour = 0
    zone = None
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        zone = timezone(-offset if clock["sign"] == "-" else offset)
    elif clock["zone"]:
        zone = timezone(timedelta(hours=_ZONES[clock["zone"].upper()]))
    return time(hour, int(clock["minute"] or clock["fen"] or 0), int(clock["second"] or 0), tzinfo=zone)


def _year_first(match: re.Match[str], _: datetime) -> date:
    year = parse_number(match["year"])
    if year < 200:  # Taiwan counts from 1912.
        year += 1911 if "民" in match[0] or year >= 100 else 2000 if year < 70 else 1900
    return date(year, parse_number(match["month"]), parse_number(match["day"]))


def _english(match: re.Match[str], _: datetime) -> date:
    year = int(match["year"])
    return date(year + 2000 * (year < 100), _MONTHS.index(match["month"].lower()) + 1, int(match["day"]))


def _ctime(match: re.Match[str], now: datetime) -> datetime:
    clock = _clock().match(match["clock"])
    when = clock and in_beijing(datetime.combine(_english(match, now), _time_of(clock)))
    if not when:
        raise ValueError(match[0])
    return when


def _only_order(match: re.Match[str], now: datetime) -> date:
    """Reads a date such as `30/5/2022` or `22-5-30`, if only one order of its numbers is possible."""
    first, second, last = int(match[1]), int(match[3]), int(match[4])
    year = last if last > 99 else 2000 + last
    orders = [(year, first, second), (year, second, first)]
    if last <= 99 and len(match[1]) == 2:
        orders.append((2000 + first, second, last))
    days = {day for order in orders if (day := _possible(*order)) and (last > 99 or day <= now.date())}
    (only,) = days
    return only


def _possible(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _latest(match: re.Match[str], now: datetime) -> date:
    """Reads a date without a year as its latest occurrence, allowing one day ahead for other time zones."""
    month, day = parse_number(match["month"]), parse_number(match["day"])
    days = (_possible(year, month, day) for year in range(now.year, now.year - 8, -1))
    return max(day for day in days if day and (day - now.date()).days <= 1)


def _named_day(match: re.Match[str], now: datetime) -> date:
    return now.date() - timedelta(days=_DAYS_BACK[match[0].lower()[0]])


def _named_year(match: re.Match[str], now: datetime) -> date:
    return date(now.year - "今去前".index(match[0][0]), parse_number(match["month"]), parse_number(match["day"]))


def _weekday(match: re.Match[str], now: datetime) -> date:
    """Reads `周三` as the latest Wednesday, and `上周三` as the Wednesday of the week before this one."""
    back = now.weekday() - min("一二三四五六日天".index(match["day"]), 6)
    return now.date() - timedelta(days=back + 7 if match["last"] else back % 7)


def _ago(match: re.Match[str], now: datetime) -> datetime:
    count = 0.5 if match["count"] == "半" else 1 if match["count"][0] == "a" else parse_number(match["count"])
    return now - timedelta(seconds=count * _SECONDS[match["unit"]])


_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAYS_BACK = {"今": 0, "t": 0, "昨": 1, "y": 1, "前": 2, "大": 3}
_SECONDS = {
    unit: seconds
    for units, seconds in (
        ("秒 sec", 1),
        ("分 min", 60),
        ("小时 小時 hour", 3600),
        ("天 day", 86400),
        ("周 週 星期 week", 7 * 86400),
        ("月 month", 30 * 86400),
        ("年 year", 365 * 86400),
    )
    for unit in units.split()
}
# CST is China's here, as Java and JavaScript print it, although mail gives those letters to Chicago.
_ZONES = {
    "Z": 0,
    "UT": 0,
    "UTC": 0,
    "GMT": 0,
    "CST": 8,
    "HKT": 8,
    "EST": -5,
    "EDT": -4,
    "CDT": -5,
    "PST": -8,
    "PDT": -7,
}

_NUMBER = re.compile(r"(\d{8}|\d{10}|\d{12,14})(?:\.\d+)?|/Date\((\d{13})(?:[+-]\d{4})?\)/", re.ASCII)
# In running text 5-1 is a score or a range. As a whole label, with at most a clock and a place after it, it is a day.
_DAY_ALONE = r"(?:\w{2}[于於]:? ?)?(\d\d?)[-/](\d\d?)((?: +\d\d?:[\d:]+)?(?:[ ·]*[^\W\d][^\d]{1,12})?)"
_CLOCK = (
    r"[\s,T_]{0,9}(?:\(?(?:星期|周|週)[一二三四五六日天]\)?|at)?\s{0,9}(?P<before>凌晨|早上|上午|中午|下午|傍晚|晚上)?\s?"
    r"(?P<hour>[01]?\d|2[0-3])(?:[:：](?P<minute>[0-5]?\d)(?:[:：](?P<second>[0-5]?\d)(?:\.\d+)?)?"
    r"|[时時点點](?:(?P<fen>[0-5]?\d)分?)?)(?:\s?(?P<after>[AaPp]\.?[Mm]\b|[上下]午))?"
    rf"(?:\s?(?:GMT|UTC)?(?P<sign>\+|-(?=\d{{4}})|(?<=:\d\d:\d\d)-|(?<=\.\d{{3}})-)(?P<hours>1[0-4]|0?\d):?(?P<minutes>[034][05])?"
    rf"(?![\d:])|\s?(?P<zone>{'|'.join(_ZONES)})\b)?"
)
_SMALL = r"(?:\d{1,2}|[一二三四五六七八九十廿]{1,3})"
_MONTH_DAY = rf"(?P<month>{_SMALL})\s?月\s?(?P<day>{_SMALL})(?:\s?[日号號]|(?![\d%万亿]))"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_Reader = Callable[[re.Match[str], datetime], date]
_ABSOLUTE: dict[str, _Reader] = {
    # The hour can touch the day, where two elements ran together: 2019-08-2610:30.
    r"(?<!\d)(?P<year>\d{4}) ?[-/.] ?(?P<month>\d\d?) ?[-/.] ?(?P<day>\d\d?)(?=\D|$|\d\d:)": _year_first,
    rf"(?:民[国國]\s?)?(?P<year>\d{{2,4}}|[〇○零OΟ一二三四五六七八九]{{4}})\s?年\s?{_MONTH_DAY}": _year_first,
    rf"(?i)\b{_MONTH} +{_DAY} (?P<clock>\d\d:[\d:]+(?: [-+\w:]+)?) (?P<year>\d{{4}})\b": _ctime,
    rf"(?i)\b{_MONTH}[ -]{_DAY}(?:, ?|[ -])(?P<year>\d{{4}})": _english,
    rf"(?i)\b{_DAY}[ -]{_MONTH},?[ -](?P<year>\d{{4}}|\d\d(?![:\d]))": _english,
    r"(?<![\d./-])(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d?)(?![\d.])": _only_order,
}
_RELATIVE: dict[str, _Reader] = {
    rf"[今去前]年\s?{_MONTH_DAY}": _named_year,
    _MONTH_DAY: _latest,
    r"(?a)(?<![\w:./-])(?P<month>\d\d(?=-\d\d)|\d\d?(?=-\d\d? \d\d?:))-(?P<day>\d\d?)(?![\w/.:-])": _latest,
    rf"(?P<count>\d{{1,4}}|[一二两兩三四五六七八九十]{{1,3}}|半|\ban?)\s?[个個]?(?P<unit>{'|'.join(_SECONDS)})"
    r"(?:[钟鐘]?[以之]?前|[a-z]{0,4} ago)": _ago,
    r"[今昨][天日]|大?前天|\b[Tt]oday|\b[Yy]esterday": _named_day,
    r"^(?P<last>上)?(?:星期|周|週)(?P<day>[一二三四五六日天])(?=$| ?\d\d?:)": _weekday,
    r"刚刚|剛剛|刚才|[Jj]ust now": lambda _, now: now,
}


@cache
def _spellings() -> list[tuple[re.Pattern[str], _Reader, bool]]:
    """Compiles the date formats on first use, since ISO dates need none of them."""
    return [(re.compile(pattern), read, pattern in _ABSOLUTE) for pattern, read in (_ABSOLUTE | _RELATIVE).items()]


@cache
def _clock() -> re.Pattern[str]:
    return re.compile(_CLOCK)
