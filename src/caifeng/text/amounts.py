"""Prices, counts and stars as sites and people write them. `None` means unknown."""

import re
from decimal import Decimal
from unicodedata import normalize

# Digits drawn in a site's own font, or masked as in `¥2?99`.
_HIDDEN = re.compile(
    r"[\ue000-\uf8ff\U000f0000-\U0010ffff]|&#x[ef][0-9a-f]{3}|\d[?*]+[\d.]|[?*]\d|\d[?*]{2}", re.IGNORECASE
)
_NUMBER = (
    r"(?P<digits>\d{1,3}(?:[ '’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![^\W\d])\.\d+)(?:e(?P<power>[+-]\d\d?))?"
    r" ?(?P<unit>[十百千]?万|[千亿萬億]|[wk](?![a-z]))?"
)
_AMOUNT = re.compile(rf"(?P<minus>(?<![a-z\d])[-−] ?[¥$€£]?)?{_NUMBER}", re.IGNORECASE)
_MONEY = re.compile(rf"(?P<minus>(?<![\w ])[-−])?[¥$€£] ?{_NUMBER}", re.IGNORECASE)
_POWERS = {"k": 3, "千": 3, "w": 4, "万": 4, "萬": 4, "十万": 5, "百万": 6, "千万": 7, "亿": 8, "億": 8}
_LONGEST = 18

_STAR_WORDS = {"很差": 1, "较差": 2, "还行": 3, "推荐": 4, "力荐": 5, "較差": 2, "還行": 3, "推薦": 4, "力薦": 5}
_NUMERALS = str.maketrans("一二两三四五", "122345")
_STARS = re.compile(r"(\d+(?:[.,]\d+)?) ?(?:颗?星级?|分|stars?|(?:/|out of) ?(5|10)(?:\.0)?(?: stars)?)?")
_STAR_CLASS = re.compile(r"(?:all)?star[-_]?([1-5])([05]?)(?!\d)")


def parse_price(text: str) -> Decimal | None:
    """`￥5,299.00`, `1.299,00 €`, or the low end of a range. Shops write zero and `-1.00` for "no price"."""
    found = _find(text, _MONEY, _AMOUNT)
    price = _value(found) if found else None
    if not price:
        return None
    # One spelling for each price, so that `139` and `139.0` are no change in its history.
    return cents if (cents := round(price, 2)) == price else price.normalize()


def parse_count(text: str) -> int | None:
    """`1,234`, `7700+评价` or `1.2亿`. Of `2万+` it gives the least that it can be."""
    found = _find(text, _AMOUNT)
    value = _value(found, whole=True) if found else None
    return int(value) if value is not None and value == int(value) else None


def parse_stars(text: str, out_of: int = 5) -> int | None:
    """One to five, from `4`, `4星`, `四星`, `8/10`, `★★★★☆`, `推荐` or `allstar40`. Half a star rounds up."""
    text = normalize("NFKC", text).strip().lower()
    if text in _STAR_WORDS:
        return _STAR_WORDS[text]
    if found := _STARS.fullmatch(text.translate(_NUMERALS)):
        stars = float(found[1].replace(",", ".")) * 5 / int(found[2] or out_of)
    elif found := _STAR_CLASS.search(text):
        stars = float(f"{found[1]}.{found[2]}")
    else:
        stars = 0 if text.strip("★☆⭐\ufe0f ") else text.count("★") + text.count("⭐")
    return int(stars + 0.5) if 0.5 <= stars <= 5 else None


def _find(text: str, *patterns: re.Pattern[str]) -> re.Match[str] | None:
    text = " ".join(normalize("NFKC", text).split())
    if not _HIDDEN.search(text):
        for pattern in patterns:
            if found := pattern.search(text):
                return found
    return None


def _value(found: re.Match[str], *, whole: bool = False) -> Decimal | None:
    digits = re.sub("[ '’]", "", found["digits"])
    power = int(found["power"] or 0) + _POWERS.get((found["unit"] or "").lower(), 0)
    if found["minus"] or len(digits) + power > _LONGEST:
        return None
    *groups, last = re.split("[.,]", digits)
    marks = re.findall("[.,]", digits)
    # One mark before three digits parts thousands if it is a comma, or if there can be no fraction.
    lone = len(marks) == 1 and (len(last) != 3 or not groups[0].strip("0") or (marks == ["."] and (power or not whole)))
    fraction = last if lone or (len(marks) > 1 and marks[-1] != marks[-2]) else ""
    if not fraction:
        groups.append(last)
    if any(len(group) not in (3, 4) for group in groups[1:][-1:]):
        return None
    return Decimal("".join(groups) + "." + fraction).scaleb(power)
