import re
from pkgutil import resolve_name

import pytest

from manual import text_of

ROWS = re.findall(r"^\| (?!What \|)(.*) \| (.*) \|$", text_of("limits.md"), re.MULTILINE)
UNITS = {"": [1], "million": [10**6], "MB": [1, 10**6, 2**20], "GB": [10**9, 2**30]}


@pytest.mark.parametrize(("what", "limit"), ROWS, ids=[what for what, _ in ROWS])
def test_a_stated_limit_is_that_of_the_code(what, limit):
    stated, names = re.fullmatch(r"(.*)<!--(.*)-->", limit).groups()
    constants = [resolve_name(f"caifeng.{name}") for name in names.split()]
    values = [v for c in constants for v in (dict.fromkeys(c.values()) if isinstance(c, dict) else [c])]
    figures = re.findall(r"(\d[\d,]*) ?(million|MB|GB|)", stated)
    for value, (number, unit) in zip(values, figures, strict=True):
        assert value in [int(number.replace(",", "")) * size for size in UNITS[unit]]
