"""The facts that a headline or a sentence states: figures, levels, places, parties and decisions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from caifeng.news.analysis.vocabulary import vocabulary
from caifeng.text.normalise import fold
from caifeng.text.numerals import parse_quantity

FactKind = Literal["figure", "level", "place", "party", "decision"]

MEASURES = (
    "dead", "injured", "critical", "missing", "trapped", "rescued", "evacuated", "affected", "cases", "arrested",
    "recalled", "fine", "loss", "sentence",
)  # fmt: skip
"""The figures that can be followed from story to story, in the order of a report."""

_ONLY_RISE = frozenset({"dead", "injured", "rescued", "evacuated", "affected", "cases"})
_TELLINGS_OF_A_CORRECTION = 3
_MONEY = "美元|欧元|港元|日元|韩元|英镑|元"
_UNITS_OF = {"recalled": "辆|台|件", "fine": _MONEY, "loss": _MONEY, "sentence": "年"}
_PEOPLE = "人次|人|名|例"
_UNITS = (
    f"%|个百分点|个?基点|{_MONEY}|{_PEOPLE}|辆|台|件|架次?|艘|列|趟|条|支|家|户|间|座|处|份|起|枚|吨|桶|股|倍|公顷|亩"
)
_NUMBER = (
    r"(?<![\d.第a-z])(?:\d{1,12}(?:,\d{3})*(?:\.\d+)?[余多]?(?:万亿|[百千]?万|[千亿])?"
    r"|(?<![数几第零一二两三四五六七八九十百千万])[一二两三四五六七八九十百千][零一二两三四五六七八九十百千万]{0,7})[余多]?"
)
_BEFORE_A_NUMBER = (
    "人数|总数|病例|人员|群众|居民|金额|累计|已经?|共计?|上升|上调|下调|修正|增加|[升增降]|[至到达为约近逾]|超过?|至少"
)
_ROMAN = str.maketrans("ⅠⅡⅢⅣ", "一二三四")
_RANKS = {"一": 1, "二": 2, "三": 3, "四": 4, "i": 1, "ii": 2, "iii": 3, "iv": 4, "红": 1, "橙": 2, "黄": 3, "蓝": 4}
_LEVEL = re.compile(r"(?<![a-z十])(?P<rank>[一二三四]|iv|i{1,3})级|(?P<colour>[红橙黄蓝])色")
_HAS_LEVELS = re.compile("响应|预警|警报|警戒|戒备|应急|风险")
_LONGEST_HEDGE = 24
_NOT_YET = re.compile(
    r"(?:(?:或|(?<!虚)拟|若|(?<!按)计划|可能|考虑|有望|是否|要求|敦促|呼吁|传出|推迟|暂缓|暂停|取消)[^ ,:;!?。]{0,20}"
    r"|将(?![^ ,:;!?。]*(?:响应|预警|级别|等级))[^ ,:;!?。]{0,20}"  # 将 also marks an object: 将响应提升至二级
    r"|[未不].{0,2}|(?<!响)应.{0,2})$"
)


class NewsFact(NamedTuple):
    """One thing that a text states."""

    kind: FactKind
    about: str
    """For a figure, one of `MEASURES`, `magnitude`, or else its unit. For a level, `response` or `warning`. For a
    decision, its line in `data/facts.toml`. For a place or a party, its folded name."""
    value: float | None
    """A figure's number, or a level's rank from 1, the highest, to 4. For a decision, 1 if it was taken, and 0 if it is
    only planned, demanded or denied."""
    text: str
    """The words that state it, such as `51人死亡`."""


def facts(texts: Sequence[str]) -> list[list[NewsFact]]:
    """Returns the facts of all five kinds in each text. It loads the model that reads names, so give it headlines."""
    from caifeng.news.analysis.names import names

    return [
        [
            *figures(text),
            *levels(text),
            *(NewsFact("place", fold(name), None, name) for name in named.places),
            *(NewsFact("party", fold(name), None, name) for name in (*named.people, *named.organisations)),
            *decisions(text),
        ]
        for text, named in zip(texts, names(texts), strict=True)
    ]


@lru_cache(maxsize=4096)  # each new story is set against the same earlier ones
def figures(text: str) -> tuple[NewsFact, ...]:
    """Returns the counts and amounts in a text, in order. Dates, times and ordinals are none."""
    found = []
    for match, words in _matches(_figure_pattern(), text):
        parts = {name.rstrip("_"): part for name, part in match.groupdict().items() if part}
        about = "magnitude" if "quake" in parts else _words("measures").get(parts.get("word", ""), "")
        unit = parts.get("unit", "")
        if about in MEASURES and unit and not re.fullmatch(_UNITS_OF.get(about, _PEOPLE), unit):
            about = ""
        if about or parts["number"][0].isdigit():  # 一名 and 两家 are mostly articles, not counts
            value = float(parse_quantity(re.sub("[,余多]", "", parts["number"])))
            found.append(NewsFact("figure", about or unit, value, words))
    return tuple(found)


def levels(text: str) -> list[NewsFact]:
    """Returns the levels of emergency responses, such as `Ⅲ级`, and of warnings, such as `橙色`."""
    if not _HAS_LEVELS.search(fold(text)):
        return []
    return [
        NewsFact("level", "response" if match["rank"] else "warning", _RANKS[match["rank"] or match["colour"]], words)
        for match, words in _matches(_LEVEL, text)
    ]


def decisions(text: str) -> list[NewsFact]:
    """Returns the steps that a text reports, such as a postponement or a verdict."""
    steps = _words("decisions")
    return [
        NewsFact("decision", steps[match[0]], 0 if _is_unfulfilled(match) else 1, words)
        for match, words in _matches(_decision_pattern(), text)
    ]


def figure_history(texts: Iterable[str]) -> dict[str, list[tuple[int, NewsFact]]]:
    """Returns how each of the `MEASURES` changed over the texts of one event, which must be in order of time.

    Each change comes with the position of the text that first gave it. Late retellings and counts for a part of the
    area are left out: a toll falls only if the text says that it was corrected, or the last three texts agree.
    """
    tellings: defaultdict[str, list[tuple[int, NewsFact, bool]]] = defaultdict(list)
    for position, text in enumerate(texts):
        stated = sorted((fact for fact in figures(text) if fact.about in MEASURES), key=lambda fact: fact.value or 0)
        for about, largest in {fact.about: fact for fact in stated}.items():
            tellings[about].append((position, largest, is_correction(text)))
    return {about: _changes(own, about in _ONLY_RISE) for about, own in tellings.items()}


def latest_figures(texts: Iterable[str]) -> dict[str, NewsFact]:
    """Returns the current value of each of the `MEASURES` in the texts of one event, which must be in order of time."""
    return {about: changes[-1][1] for about, changes in figure_history(texts).items()}


def is_outdated(text: str, latest: dict[str, NewsFact]) -> bool:
    """Returns whether a text gives a figure, but not the value that `latest_figures` found for it."""
    stated = [fact for fact in figures(text) if fact.about in latest]
    return bool({fact.about for fact in stated} - {f.about for f in stated if f.value == latest[f.about].value})


def is_correction(text: str) -> bool:
    """Returns whether a text presents its figures as checked or corrected."""
    return any(word in text for word in vocabulary("facts")["corrections"].split())


def _is_unfulfilled(step: re.Match[str]) -> bool:
    return bool(_NOT_YET.search(step.string, max(step.start() - _LONGEST_HEDGE, 0), step.start()))


def _changes(tellings: Sequence[tuple[int, NewsFact, bool]], only_rises: bool) -> list[tuple[int, NewsFact]]:
    changes: list[tuple[int, NewsFact]] = []
    agreed_from = len(tellings)
    while agreed_from and tellings[agreed_from - 1][1].value == tellings[-1][1].value:
        agreed_from -= 1
    seen: set[float | None] = set()
    for n, (position, fact, corrected) in enumerate(tellings):
        if only_rises and fact.value not in seen and _is_misdated(fact, tellings[n + 1 :], seen):
            continue
        current = changes[-1][1].value if changes else None
        is_stale = (fact.value or 0) < (current or 0) if only_rises else fact.value in seen
        is_settled = n == agreed_from <= len(tellings) - _TELLINGS_OF_A_CORRECTION
        if fact.value != current and (corrected or is_settled or not is_stale):
            changes.append((position, fact))
        seen.add(fact.value)
    return changes


def _is_misdated(toll: NewsFact, later: Sequence[tuple[int, NewsFact, bool]], seen: set[float | None]) -> bool:
    """A page that was updated keeps its first date, so the toll is then seen to climb to its number again."""
    values = [fact.value or 0 for _, fact, _ in later]
    if toll.value not in values:
        return False
    return len({value for value in values[: values.index(toll.value)] if value < toll.value} - seen) > 1


def _matches(pattern: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Searches the folded text. Each match comes with the text's own words, unless folding moved them."""
    folded = fold(text.translate(_ROMAN))
    shown = text if len(text) == len(folded) else folded
    return ((match, shown[match.start() : match.end()]) for match in pattern.finditer(folded))


@cache
def _words(table: str) -> dict[str, str]:
    return {word: key for key, words in vocabulary("facts")[table].items() for word in words.split()}


def _any_of(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


@cache
def _decision_pattern() -> re.Pattern[str]:
    return re.compile(_any_of(_words("decisions")))


@cache
def _figure_pattern() -> re.Pattern[str]:
    """One scan from the left gives each word to one number, in `4人死亡16人受伤` as in `死亡4人受伤16人`."""
    word = _any_of(word for word in _words("measures") if len(word) > 1)
    between = r"(?:(?<=[名例])[一-鿿]{0,5}?|[已仍被受]?(?:确认|不幸|紧急|因[一-鿿]{1,2})?|(?<=元)[一-鿿]{2,3}?)"
    forms = (
        r"(?P<number>(?<![\d.])\d(?:\.\d)?)级(?:左右)?(?P<quake>[地强余]震)",
        rf"(?P<word>{word})(?:{_BEFORE_A_NUMBER}){{0,5}}(?P<number>{_NUMBER})(?P<unit>{_UNITS}|年)"
        rf"(?!(?:{word})(?!(?:{_BEFORE_A_NUMBER})*\d))",
        rf"(?P<number>{_NUMBER})(?P<unit>{_UNITS}){between}(?P<word>{word})",
        rf"(?P<number>{_NUMBER})人?(?P<word>死|重?伤|失联|失踪)",
        rf"(?P<number>{_NUMBER})(?P<unit>{_UNITS})",
    )
    # A pattern may use a group's name only once.
    return re.compile("|".join(re.sub(r"\(\?P<\w+", rf"\g<0>{'_' * n}", form) for n, form in enumerate(forms)))
