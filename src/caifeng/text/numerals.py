"""Small numbers in Chinese numerals."""

_DIGITS = str.maketrans(dict(zip("〇○零OΟ一二两兩三四五六七八九", "0000012223456789", strict=True)) | {"廿": "2十"})


def parse_number(spelt: str) -> int:
    """`24`, `二〇二四` or `二十四`. Anything else is a `ValueError`."""
    tens, ten, units = spelt.translate(_DIGITS).partition("十")
    return int(tens or 1) * 10 + int(units or 0) if ten else int(tens)
