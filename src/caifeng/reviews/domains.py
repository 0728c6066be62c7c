"""Whether a set of reviews is about films or about goods."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

from caifeng.errors import UsageError
from caifeng.records import Domain
from caifeng.text.normalise import fold

_SAMPLE = 500


def check(domain: str | None) -> None:
    if domain not in (None, "film", "shop"):
        raise UsageError(f"There is no domain {domain!r}. Choose film or shop.")


def domain_of(texts: Sequence[str]) -> Domain | None:
    """None unless many reviews use the words of one, and few those of the other."""
    signs = tomllib.loads((Path(__file__).with_name("data") / "domains.toml").read_text(encoding="utf-8"))
    sample = list(map(fold, texts[:: 1 + len(texts) // _SAMPLE]))
    film, shop = (sum(any(map(text.__contains__, signs[name].split())) for text in sample) for name in ("film", "shop"))
    if max(film, shop) < max(2, len(sample) / 10, 4 * min(film, shop)):
        return None
    return "film" if film > shop else "shop"
