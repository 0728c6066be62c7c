"""What pages and reports say, in Chinese and English. The phrases lie in `phrases/`, one file for each subject."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

Language = Literal["zh", "en"]


class Wording:
    """`Wording("en")("reviews.count", n=3)` gives the phrase `count` of `phrases/reviews.toml`, filled in."""

    def __init__(self, language: Language) -> None:
        self.language = language

    def __call__(self, key: str, /, **values: object) -> str:
        subject, _, name = key.partition(".")
        phrase = _phrases(subject)[name]
        singular = phrase.get(f"{self.language}_one") if values.get("n") == 1 else None
        return (singular or phrase[self.language]).format(**values)


@cache
def _phrases(subject: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((Path(__file__).with_name("phrases") / f"{subject}.toml").read_text(encoding="utf-8"))
