"""The patterns of page_words.toml."""

import re
import tomllib
from pathlib import Path

_WORDS = tomllib.loads(Path(__file__).with_name("page_words.toml").read_text(encoding="utf-8"))


def any_of(*names: str) -> str:
    return f"(?:{'|'.join(word for name in names for word in _WORDS[name])})"


def pattern(*names: str) -> re.Pattern[str]:
    """For text in lower case, as ignoring case makes a search several times slower."""
    return re.compile(any_of(*names))
