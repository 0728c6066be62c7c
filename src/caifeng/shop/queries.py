"""What a shopper's words ask for."""

import re
from collections.abc import Callable
from decimal import Decimal

from caifeng.errors import UsageError
from caifeng.shop.kinds import BOOK
from caifeng.shop.results import Query
from caifeng.shop.titles import read
from caifeng.shop.vocabulary import LONGEST, Vocabulary, cut, vocabulary
from caifeng.text.normalise import fold

_DIGITS = {numeral: n for n, numeral in enumerate("零一二三四五六七八九")} | {"两": 2}
_POWERS = {"十": 10, "百": 100, "千": 1000, "k": 1000, "万": 10_000, "w": 10_000}
_NUMERAL = "一二两三四五六七八九十百千万"
_SUM = rf"(?:\d{{1,8}}(?:\.\d{{1,2}})?(?:[千万]\d?|[kw](?![a-z]))?|[{_NUMERAL}][{_NUMERAL}零]{{0,8}})"
_START = r"(?<![a-z\d.])(?:预算|价格|价位)?:? ?[¥$]?"
_YUAN = r" ?(?:元|块钱?|rmb|yuan)"
_NO_UNIT = r"(?![a-z\d.寸匹升克斤米岁年英毫])"
_BUDGETS = {
    "between": rf"{_START}({_SUM})(?:{_YUAN})? ?(?:-|~|—|到|至) ?({_SUM})(?:{_YUAN}|{_NO_UNIT})(?:之间|以内)?",
    "most": rf"{_START}({_SUM})(?:{_YUAN})? ?(?:以内|以下|之内|内(?![存置])|封顶|预算)"
    rf"|(?:不超过|不高于|不到|低于|少于|最多|under|below|<=?) ?[¥$]?({_SUM})(?:{_YUAN}|{_NO_UNIT})",
    "least": rf"{_START}({_SUM})(?:{_YUAN})? ?(?:以上|起步)"
    rf"|(?:高于|超过|至少|over|above|>=?) ?({_SUM})(?:{_YUAN}|{_NO_UNIT})",
    "about": rf"{_START}({_SUM})(?:{_YUAN})? ?(?:左右|上下|价位)|{_START}(\d+|[{_NUMERAL}]{{2,5}}){_YUAN}",
    "odd": rf"{_START}({_SUM})(?:多|出头)(?:{_YUAN}|{_NO_UNIT}(?![万亿功]))",
    "budget": rf"预算(?:是|在|为)?:? ?({_SUM})(?:{_YUAN}|{_NO_UNIT})",
}
_ROUGHLY = re.compile(r"(?=一[两二]|[两二]三|三[四五]|四五|五六|六七|七八|八九)(.)(.)([百千万])")
"""As in 两三千."""
_LEEWAY = Decimal("0.2")
_LONGEST_SOUND = 24


def parse(text: str, known: Vocabulary | None = None, in_use: Callable[[str], bool] = lambda _: False) -> Query:
    """`in_use` says whether titles hold a Latin word, which is then not taken for pinyin."""
    if len(text) > LONGEST:
        raise UsageError(f"The query has {len(text):,} characters, and the most is {LONGEST}.")
    known = known or vocabulary()
    text = _ROUGHLY.sub(r"\1\3到\2\3", re.sub(r"(?<=\d),(?=\d{3})", "", fold(text)))
    words, least, most = _budget(re.sub(rf"{_SUM}(?=毫安|mah)", lambda found: str(_value(found[0])), text))

    def characters(found: re.Match[str]) -> str:
        latin = found[0].replace(" ", "")
        familiar = all(word in known.spread or word in known.spellings() or in_use(word) for word in found[0].split())
        return found[0] if familiar else _from_pinyin(latin, known) or found[0]

    # Whole phrases first, for those who type a space after each syllable.
    for pattern in (r"[a-z]+(?: [a-z]+)+(?![a-z\d])", r"[a-z]{4,}"):
        words = re.sub(pattern, characters, words)
    words = " ".join(_with_book(phrase, known) for phrase in words.split())
    title = read(words, known=known, is_query=True)
    if not title.brand:  # beside one, as in Surface Laptop, the English word is a part of the name
        for start, end, role, name in reversed(known.mentions(words)):
            if role == "kind" and name == title.kind and re.fullmatch("[a-z ]{4,}", words[start:end]):
                words = words[:start] + name + words[end:]
    return Query(words, title.brand, title.kind, least, most)


def _with_book(phrase: str, known: Vocabulary) -> str:
    """`书` is too short for the lists, and also ends 电纸书 and 证书."""
    is_book = cut(phrase)[-1:] == ["书"] and not any(own.end == len(phrase) for own in known.mentions(phrase))
    return phrase.removesuffix("书") + BOOK if is_book else phrase


def _budget(text: str) -> tuple[str, Decimal | None, Decimal | None]:
    least = most = None
    for name, pattern in _BUDGETS.items():
        if not (found := re.search(f"(?:{pattern})的?", text)):
            continue
        sums = [_value(group) for group in found.groups() if group]
        if name == "between":
            # 3-5千 shares its unit, and 3590-1842 is a model.
            unit = _POWERS.get(found[2][-1], 1)
            low, high = sums[0] * (unit if sums[0] < 10 else 1), sums[1]
            if not 10 <= low < high or ((low % 10 or high % 10) and not re.search("[元块到至]", found[0])):
                continue
            least, most = low, high
        elif name == "odd":  # 两千多 is short of three thousand
            if sums[0] < 100 or sums[0] % 100:
                continue
            least, most = sums[0], sums[0] + 10 ** (len(digits := str(int(sums[0]))) - len(digits.rstrip("0")))
        elif name == "about":
            least, most = sums[0] * (1 - _LEEWAY), sums[0] * (1 + _LEEWAY)
        else:
            least, most = (sums[0], most) if name == "least" else (least, sums[0])
        text = text.replace(found[0], " ", 1)
    return text, least, most


def _value(text: str) -> Decimal:
    """`3000`, `1.5万`, `3k` or `两千五`."""
    total, unit = Decimal(), 10
    for number, power in re.findall(r"([\d.]+|[一二两三四五六七八九]|)([十百千万kw]|$)", text):
        digit = Decimal(_DIGITS.get(number, number or bool(power)))
        if power:
            unit = _POWERS[power]
            total = (total + digit * bool(number or not total)) * unit if unit == 10_000 else total + digit * unit
        else:
            total += digit * (1 if "零" in text else unit // 10)
    return Decimal(f"{total.normalize():f}")


def _from_pinyin(sounds: str, known: Vocabulary) -> str | None:
    """The fewest known words that spell all of it."""
    best: dict[int, list[str]] = {0: []}
    for end in range(1, len(sounds) + 1):
        starts = (start for start in range(max(0, end - _LONGEST_SOUND), end) if start in best)
        ways = [[*best[start], word] for start in starts if (word := known.pinyin.get(sounds[start:end]))]
        if ways:
            best[end] = min(ways, key=len)
    return "".join(best.get(len(sounds), ())) or None
