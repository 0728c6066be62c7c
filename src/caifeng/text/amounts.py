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
_YUAN = re.compile(
    rf"(?P<minus>(?<![a-z\d])[-−] ?)?(?<![\d.]){_NUMBER}(?: ?[-~至到] ?[\d.,]+万?)? ?[元块]", re.IGNORECASE
)
_SUM = r"[¥$€£]? ?(?<![\d.,])\d[\d.,]*+万?元?"
# Discounts, instalments, prices for several, fees, and numbers of things.
_NO_PRICE = re.compile(
    rf"满 ?{_SUM}件? ?(?:[减返送享打-] ?{_SUM}折?)?"
    rf"|(?:[减省降返]|运费|邮费|月供|定金|订金):? ?{_SUM}|{_SUM}(?:优惠)?券(?!后)"
    rf"|(?<![\d.])\d++ ?期 ?[x×*] ?{_SUM}|{_SUM} ?(?:[x×*] ?\d+ ?|/)期|第?(?<![\d.])\d++件{_SUM.replace(' ?', '')}折?"
    r"|(?<![\d.¥$€£])(?<![¥$€£] )\d[\d.]*+ ?万?\+?"
    r"(?:[件期个只瓶盒袋包箱片支人条天年月折克斤升寸%](?!邮)|(?:[kg]?g|gb|ml)(?![a-z]))",
    re.IGNORECASE,
)
_FORMER = re.compile(rf"(?:(?:原|定|市场|吊牌|划线)[价價]|was|list price):? ?{_SUM}", re.IGNORECASE)
_CURRENT = re.compile(r"(?:[现現售特]|促销|活动|秒杀)[价價]|\bnow\b", re.IGNORECASE)
_RANGE = re.compile(r"[元块]? ?[-~–—至到]")
_PLAIN = re.compile(r"[¥$€£]?[\d.,]*")
_POWERS = {"k": 3, "千": 3, "w": 4, "万": 4, "萬": 4, "十万": 5, "百万": 6, "千万": 7, "亿": 8, "億": 8}
_LONGEST = 18
_LONGEST_TEXT = 1000

_STAR_WORDS = {"很差": 1, "较差": 2, "还行": 3, "推荐": 4, "力荐": 5, "較差": 2, "還行": 3, "推薦": 4, "力薦": 5}
_NUMERALS = str.maketrans("一二两三四五", "122345")
_STARS = re.compile(r"(\d+(?:[.,]\d+)?) ?(?:颗?星级?|分|stars?|(?:/|out of) ?(5|10)(?:\.0)?(?: stars)?)?")
_STAR_CLASS = re.compile(r"(?:all)?star[-_]?([1-5])([05]?)(?!\d)")


def parse_price(text: str) -> Decimal | None:
    """`￥5,299.00`, `1.299,00 €`, or the low end of a range. Shops write zero and `-1.00` for "no price".

    `原价199 现价99` is 99, and `满199减50` or `12期x299` is unknown.
    """
    found = _price_in(_tidy(text))
    price = _value(found) if found else None
    if not price:
        return None
    # One spelling for each price, so that `139` and `139.0` are no change in its history.
    return cents if (cents := round(price, 2)) == price else price.normalize()


def parse_count(text: str) -> int | None:
    """`1,234`, `7700+评价` or `1.2亿`. Of `2万+` it gives the least that it can be."""
    found = _AMOUNT.search(_tidy(text))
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


def _tidy(text: str) -> str:
    text = " ".join(normalize("NFKC", text[:_LONGEST_TEXT]).split())
    return "" if _HIDDEN.search(text) else text


def _price_in(text: str) -> re.Match[str] | None:
    if _PLAIN.fullmatch(text):
        return _AMOUNT.search(text)
    text = _NO_PRICE.sub(";", text)
    for rest in (_CURRENT.split(text, 1)[-1], text):
        if re.search(r"\d", rest := _FORMER.sub(";", rest)):
            text = rest
            break
    if found := _MONEY.search(text) or _YUAN.search(text):
        return found
    # Of several bare numbers, any might be the price.
    found = _AMOUNT.search(text)
    return found if found and (_RANGE.match(text, found.end()) or not _AMOUNT.search(text, found.end())) else None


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
