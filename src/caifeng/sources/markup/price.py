"""The price that a visitor sees on a product's page: the first below its name that is not struck out or a fee."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import dropwhile, islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from caifeng.sources.document import Document
from caifeng.sources.markup.values import amount
from caifeng.sources.page_words import any_of, pattern
from caifeng.text.normalise import squeeze

_BUY = re.compile(rf"\W*{any_of('buy')}\W*", re.IGNORECASE)
_LIST_PRICE, _OTHER_AMOUNT = pattern("list_price"), pattern("other_amount")
_CURRENCIES = {
    "NT$": "TWD",
    "HK$": "HKD",
    "US$": "USD",
    "$": None,
    "¥": "CNY",
    "￥": "CNY",
    "元": "CNY",
    "€": "EUR",
    "£": "GBP",
}
_SIGN = "|".join(map(re.escape, _CURRENCIES))
_DIGITS = r"\d[\d.,]*(?: \d{3}\b[\d.,]*)*万?"
_MONEY = re.compile(rf"(?P<before>{_SIGN}) ?{_DIGITS}|{_DIGITS} ?(?P<after>[€元]|(?:{_SIGN})(?! ?\d))")
_BUTTONS = """:is(button, input[type="submit" i], input[type="button" i], a[href*="cart" i], [class*="btn" i],
    [class*="buy" i], [class*="cart" i], [id*="buy" i], [id*="cart" i])"""
_REACH = 1500
"""Nodes below the name."""


class Shown(NamedTuple):
    price: Decimal | None = None
    list_price: Decimal | None = None
    currency: str | None = None


def sells_one_thing(document: Document) -> bool:
    """A list has a button for each of its products, and a page's fixed bar may repeat its own two."""
    if not any(sign in document.text for sign in _CURRENCIES):
        return False
    buttons = document.tree.css(_BUTTONS)
    labels = [_label(node) for node in buttons]
    found = [label for label in labels if _BUY.fullmatch(label)]
    return bool(found) and max(map(found.count, set(found))) <= 2


def shown_price(document: Document, name: LexborNode) -> Shown:
    shown = Shown()
    for price, currency, about in islice(_amounts(document, name), 12):
        if _LIST_PRICE.search(about):
            shown = shown._replace(list_price=shown.list_price or price)
        elif shown.price:
            break
        elif not _OTHER_AMOUNT.search(about):
            shown = shown._replace(price=price, currency=currency)
    return shown if shown.price and (shown.list_price or 0) > shown.price else shown._replace(list_price=None)


def _label(button: LexborNode) -> str:
    words = (node.text_content or "" for node in islice(button.traverse(include_text=True), 8))
    return (button.attrs.get("value") or "" if button.tag == "input" else "".join(words)).strip()


def _amounts(document: Document, name: LexborNode) -> Iterator[tuple[Decimal, str | None, str]]:
    """Each sum of money, with its currency, and the words and class names that tell what it is."""
    nodes = document.tree.root.traverse(include_text=True) if document.tree.root else ()
    below = islice(dropwhile(lambda node: node.mem_id != name.mem_id, nodes), _REACH)
    pieces = [
        (piece, node)
        for node in below
        if (piece := squeeze(node.text_content or ""))
        and node.parent
        and node.parent.tag not in ("script", "style", "noscript", "option", "h1")
    ]
    # A sign, its digits and their decimals are often separate elements.
    text = ""
    owners: list[LexborNode] = []
    for piece, node in pieces:
        joined = (
            piece[:80] if piece[0] in ".," or not (text[-1:].isdigit() and piece[0].isdigit()) else f"|{piece[:80]}"
        )
        text += joined
        owners += [node] * len(joined)
    end = 0
    for money in _MONEY.finditer(text):
        label, end = re.split(r"\d", text[end : money.start()])[-1][-8:], money.end()
        digits = owners[money.end("before") if money["before"] else money.start()]
        hidden = "\ue000" <= text[end : end + 1] <= "\uf8ff" or text[end : end + 1] in ("?", "*")
        if not hidden and (price := amount(money[0])):
            yield price, _CURRENCIES[money["before"] or money["after"]], f"{label} {_styling(digits)}".lower()


def _styling(node: LexborNode) -> str:
    names = []
    above = node.parent
    for _ in range(2):
        if above is not None:
            attributes = above.attributes
            names += ["strike"] * (above.tag in ("del", "s", "strike"))
            names += [attributes.get(name) or "" for name in ("class", "id", "style")]
            above = above.parent
    return " ".join(names)
