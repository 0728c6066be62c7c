"""Bytes to text, for pages and files alike."""

import logging

from bs4 import UnicodeDammit

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def decode(data: bytes, *, html: bool = False) -> str:
    # What is declared as GB2312 is always meant as its superset, in which `·` and `—` are other characters.
    return (
        UnicodeDammit(data, user_encodings=["utf-8"], exclude_encodings=["gb2312"], is_html=html).unicode_markup or ""
    )
