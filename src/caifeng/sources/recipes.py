"""Parsers that users write as a few lines of TOML."""

from typing import NamedTuple


class Recipe(NamedTuple):
    name: str
