"""Reads the labels that users give their reviews."""

import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from caifeng.errors import CaifengError
from caifeng.reviews.lexicon import DATA
from caifeng.reviews.sentiment import Label
from caifeng.text.normalise import fold


@cache
def _names() -> dict[str, Any]:
    return tomllib.loads((DATA / "labels.toml").read_text("utf-8"))


def label_header(headers: Iterable[str]) -> str | None:
    known = _names()["headers"].split()
    return next((header for header in headers if fold(header).strip() in known), None)


def read_labels(cells: Sequence[object], where: str) -> list[Label | None]:
    """An empty cell has none. 0 is negative beside 1 alone, and neutral when -1 occurs too."""
    meanings = {"": None} | {word: label for label, words in _names()["labels"].items() for word in words.split()}
    spelt = ["" if cell is None else fold(str(cell)).strip().removesuffix(".0") for cell in cells]
    if "-1" in spelt:
        meanings["0"] = "neutral"
    for number, word in enumerate(spelt, 1):
        if word not in meanings:
            raise CaifengError(
                f"{where}, review {number:,}: {word[:30]!r} is no label. Use positive, neutral and negative; "
                "好评, 中评 and 差评; 1 and 0; or 1, 0 and -1. For stars, give --column stars=HEADER."
            )
    return [meanings[word] for word in spelt]
