"""A cell as a field's value. Each reader takes a cell of any type and gives `None` if it cannot read it."""

import re
from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

import msgspec

from caifeng.records import BEIJING
from caifeng.sources.site_names import SITE_NAMES
from caifeng.sources.tables.names import NULL
from caifeng.text.amounts import currency_in, parse_count, parse_price, parse_stars
from caifeng.text.dates import in_beijing, parse_date, parse_iso
from caifeng.text.pseudonyms import pseudonym

Reader = Callable[[Any], Any]

DAY_AND_MONTH = re.compile(r"\s*(\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d)(?!\d)(.*)", re.DOTALL)
_ROUNDED = re.compile(r"\d(\.\d+)?[eE]\+\d+")
_EXCEL_DAY = re.compile(r"[2-6]\d{4}(\.\d+)?")
_EXCEL_EPOCH = datetime(1899, 12, 30, tzinfo=BEIJING)
_LONGEST_AMOUNT = 40
_LONGEST_LITERAL = 1_000_000
_YES = {"true", "1", "yes", "y", "是", "有", "有货", "现货", "instock", "in stock"}
_NO = {"false", "0", "no", "n", "否", "无", "无货", "缺货", "售罄", "outofstock", "out of stock"}
_FORMATS = {"film": "film movie 电影", "series": "series tv 电视剧 剧集", "variety": "variety 综艺"}


def verbatim(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if type(cell) is int:
        return str(cell)
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    return msgspec.json.encode(cell).decode() if isinstance(cell, (list, dict)) else str(cell)


def prose(cell: Any) -> str | None:
    if not isinstance(cell, str):
        if isinstance(cell, dict) or (isinstance(cell, list) and not all(isinstance(part, str) for part in cell)):
            return None
        cell = "\n".join(cell) if isinstance(cell, list) else verbatim(cell)
    text: str = cell.replace("\0", "").strip().replace("\xa0", " ")
    return text.replace("\r\n", "\n") if "\r" in text else text


def word(cell: Any) -> str | None:
    text = cell.strip() if type(cell) is str and cell.isprintable() else prose(cell)
    return None if text in NULL else text or None


def identifier(cell: Any) -> str | None:
    """Reads an id. One that a spreadsheet has rounded to `1E+12` gives None, as many rows would share it."""
    if type(cell) is int:
        return str(cell)
    text = (cell if type(cell) is str else verbatim(cell)).strip()
    return None if not text or ("+" in text and _ROUNDED.fullmatch(text)) else text


def reference(cell: Any) -> str | None:
    """Reads an id that refers to something else, without the `.0` that pandas adds in a column with gaps."""
    text = identifier(cell)
    return None if not text or text in NULL else text.removesuffix(".0")


def person(cell: Any) -> str | None:
    if isinstance(cell, str) and cell.startswith("{"):
        cell = nested(cell) or cell
    if isinstance(cell, dict):
        cell = next((cell[name] for name in ("id", "uid", "user_id", "name", "nickname") if cell.get(name)), cell)
    name = reference(cell)
    return name and pseudonym(name)


def site(cell: Any) -> str | None:
    name = word(cell)
    return name and SITE_NAMES.get(name.lower(), name)


def address(cell: Any) -> str | None:
    url = word(cell)
    return "https:" + url if url and url.startswith("//") else url


def one_of(*choices: str) -> Reader:
    return lambda cell: cell if cell in choices else None


def film_format(cell: Any) -> str | None:
    name = verbatim(cell).strip().lower()
    return next((format for format, names in _FORMATS.items() if name in names.split()), None)


def flag(cell: Any) -> bool | None:
    text = verbatim(cell).strip().lower()
    return False if text in _NO else text in _YES or text.isdecimal() or None


def _amount(cell: Any) -> str:
    """Returns a cell's text if it is short enough to be an amount, and otherwise an empty string."""
    text = verbatim(cell).strip()
    if "+" in text and _ROUNDED.fullmatch(text):
        return verbatim(float(text))
    return text if len(text) <= _LONGEST_AMOUNT else ""


def count(cell: Any) -> int | None:
    text = _amount(cell)
    if text.isdecimal() and len(text) < 18:
        return int(text)
    return None if isinstance(cell, float) else parse_count(text)


def price(cell: Any) -> Decimal | None:
    return parse_price(_amount(cell))


def price_with_decimal_comma(cell: Any) -> Decimal | None:
    return price(cell.replace(".", "").replace(",", ".") if isinstance(cell, str) else cell)


def currency(cell: Any) -> str | None:
    name = word(cell)
    return name and ("CNY" if name in ("元", "¥", "￥") else currency_in(name) or name)


def number(cell: Any) -> float | None:
    found = re.fullmatch(r"(\d+(?:[.,]\d+)?) ?[分星]?(?:/ ?\d+)?", _amount(cell).replace("．", "."))
    return float(found[1].replace(",", ".")) if found else None


def rating(cell: Any, *, top: int, out_of: int) -> float | None:
    value = number(cell)
    return (value if top == out_of else round(value * top / out_of, 3)) if value and value <= out_of else None


def stars(cell: Any, *, out_of: int) -> int | None:
    return parse_stars(_amount(cell), out_of)


def year(cell: Any) -> int | None:
    found = re.search(r"(?<!\d)(18|19|20)\d\d(?!\d)", _amount(cell))
    return int(found[0]) if found else None


def minutes(cell: Any) -> int | None:
    """Reads `136分钟`, `2小时16分`, `02:16:00` or `45:10` as minutes. Of several running times it takes the first."""
    text = verbatim(cell[0] if isinstance(cell, list) and cell else cell)[:_LONGEST_AMOUNT]
    clock = re.search(r"(?:(\d+):)?(\d+):\d\d", text)
    if found := clock or re.search(r"(\d+) ?(?:小时|h)[a-z ]*(\d*)", text, re.IGNORECASE):
        return int(found[1] or 0) * 60 + int(found[2] or 0)
    return parse_count(text)


def words(cell: Any) -> tuple[str, ...] | None:
    """Reads a list written as JSON, as Python prints it, or with a separator between its items."""
    if isinstance(cell, date):
        cell = cell.isoformat()[:10]
    if not isinstance(cell, list):
        text = word(cell) or ""
        cell = _json(text) or _json(text.replace("'", '"'))
        if not isinstance(cell, list):
            marks = " / ", "|", "、", ";", "；", ",", "，", *([] if re.search(r"://|\d/\d", text) else "/")
            cell = [] if text == "[]" else text.split(next((mark for mark in marks if mark in text), "\n"))
    parts = (word(part.get("name", "") if isinstance(part, dict) else part) for part in cell)
    return tuple(filter(None, parts)) or None


def release_dates(cell: Any, *, now: datetime, order: str | None = None) -> tuple[str, ...] | None:
    """Reads dates as `1994-09-10`, each with its place in brackets if given. A bare year or month is kept."""
    whole = isinstance(cell, str) and re.fullmatch(r"[A-Za-z]+\.? \d\d?, ?\d{4}.{0,20}", cell)
    dates = []
    for part in (cell,) if whole else words(cell) or ():
        place = re.search(r"[(（]([^()（）]+)[)）]|(?<=[\d日]) ?([^\W\d日]{2,8}?)(?:上映|首播)$", part)
        day = time(part, now=now, order=order) if re.search(r"\d{4}|\d\d?\W\d\d?\W\d\d", part) else None
        dates.append(f"{day:%Y-%m-%d}" + (f"({place[1] or place[2]})" if place else "") if day else part)
    return tuple(dates) or None


def structure(kind: Any) -> Reader:
    """Reads a JSON value of this type, or text that holds one."""

    def read(cell: Any) -> Any:
        try:
            return msgspec.convert(_json(cell) if isinstance(cell, str) else cell, kind, strict=False)
        except msgspec.ValidationError:
            return None

    return read


def prices(cell: Any) -> dict[str, Decimal] | None:
    found = structure(dict[str, Any])(cell) or {}
    return {name: value for name in found if (value := price(found[name]))} or None


def nested(text: str) -> Any:
    """The list or object that a text holds, written as JSON or as Python prints it. Else None."""
    if (value := _json(text)) is not None or not text.startswith(("[", "{")) or len(text) > _LONGEST_LITERAL:
        return value
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            return msgspec.json.decode(msgspec.json.encode(ast.literal_eval(text)))
    except (ValueError, SyntaxError, TypeError, OverflowError, RecursionError, MemoryError, msgspec.MsgspecError):
        return None


def _json(text: str) -> Any:
    try:
        return msgspec.json.decode(text) if text.startswith(("[", "{")) else None
    except (msgspec.DecodeError, RecursionError):
        return None


def time(cell: Any, now: datetime, order: str | None = None) -> datetime | None:
    """Reads a time, as Beijing's unless it names a zone. `order` is `dmy`, `mdy` or `ymd`, for dates like 01/02/24."""
    if type(cell) is str and (when := parse_iso(cell)):
        return in_beijing(when)
    text = verbatim(cell).strip()
    if _EXCEL_DAY.fullmatch(text):
        return _EXCEL_EPOCH + timedelta(seconds=round(float(text) * 86_400))
    if order and (found := DAY_AND_MONTH.match(text)):
        parts = dict(zip(order, found.groups(), strict=False))
        century = "" if len(parts["y"]) == 4 else "20" if int(parts["y"]) <= now.year % 100 + 1 else "19"
        text = f"{century}{parts['y']}-{parts['m']:0>2}-{parts['d']:0>2}{found[4]}"
    return parse_date(text, now) if len(text) <= 2 * _LONGEST_AMOUNT else None
