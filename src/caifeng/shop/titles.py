"""What an offer's title, or a query, says about the product."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from caifeng.text.normalise import fold
from caifeng.text.words import words

_CODE = re.compile(r"[a-z\d]+(?:\.\d+[a-z]*)?")
_BRACKETED = re.compile(r"【[^】]*】")
_MEMORY = re.compile(
    r"(?<![a-z\d.])(\d{1,4})(?:(g|t)b?(?:ssd)?(?![a-z\d]| ?(?:手机|全网|双|版|网|智能))|(?=\+\d+[gt]))"
)
_SCREEN = re.compile(r"(?<![\d.])(\d{1,3}(?:\.\d+)?) ?英?寸")
_VOLUME = re.compile(r"(?<![a-z\d.])(\d{1,5}(?:\.\d+)?) ?(ml|毫升|l|升(?!级))(?![a-z])")
_PACK = re.compile(r"(?<!\d)(\d{1,4}|[两二三四五六])[个只支件瓶盒包台副]装|[*×](\d{1,2})(?![\d.a-z])")
_PROCESSOR = re.compile(r"(?<![a-z\d])([ir][3579])(?:[- ]?\d{4,5}[a-z\d]{0,2})?(?![a-z\d])")
_PACK_SIZES = {"两": "2", "二": "2", "三": "3", "四": "4", "五": "5", "六": "6"}


class Product(NamedTuple):
    brand: str | None
    kind: str | None
    accessory: str | None
    """What it is, if it is made for another product."""
    models: tuple[str, ...]
    """Codes such as `k845`, in the title's order."""
    grades: frozenset[str]
    screen: float | None
    configuration: frozenset[tuple[str, frozenset[str]]]
    """Memory, volume, pack size and the like, each with the values named."""
    words: frozenset[str]


class _Names:
    """Finds any spelling in a text. A Latin one must not lie inside a longer word."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._names = {spelling: line.split()[0] for line in lines for spelling in line.split()}
        spellings = (
            f"(?<![a-z]){re.escape(spelling)}(?![a-z])" if spelling.isascii() else re.escape(spelling)
            for spelling in sorted(self._names, key=len, reverse=True)
        )
        starts = re.escape("".join({spelling[0] for spelling in self._names}))
        self.pattern = re.compile(f"(?=[{starts}])(?:{'|'.join(spellings)})")

    def all(self, text: str) -> list[str]:
        return [self._names[spelling] for spelling in self.pattern.findall(text)]

    def first(self, text: str) -> str | None:
        found = self.pattern.search(text)
        return self._names[found[0]] if found else None


class Vocabulary:
    def __init__(self, text: str) -> None:
        """`text` is in the form of data/goods.toml."""
        lists = tomllib.loads(text)
        self.brands, self.kinds = _Names(lists["brands"]), _Names(lists["kinds"])
        self._accessories, self._extras = _Names(lists["accessories"]), _Names(lists["extras"])
        self._grades, self._sales_talk = _Names(lists["grades"]), _Names(lists["sales_talk"])
        self._editions = {"/".join(choices): _Names(choices) for choices in lists["editions"]}
        self._measure = re.compile(rf"[\d.]+({'|'.join(lists['units'])})")

    def read(self, title: str, brand: str | None = None) -> Product:
        """`brand` is the shop's own word for it, which serves when the title names none that we know."""
        whole = fold(title)
        text = self._sales_talk.pattern.sub(" ", _BRACKETED.sub(" ", whole).strip() or whole)
        own = self._extras.pattern.split(text, maxsplit=1)[0]
        screen = _SCREEN.search(text)
        spelled = _MEMORY.sub(r" \1 ", text)  # 8G, 8GB and the 8 of 8+256GB are one word
        named, kinds = words(brand or ""), self.kinds.all(text)
        return Product(
            brand=self.brands.first(text) or self.brands.first(" ".join(named)) or next(iter(named), None),
            kind=max(kinds, key=kinds.count, default=None),
            accessory=self._accessories.first(own),
            models=self._models(text),
            grades=frozenset(self._grades.all(text)),
            screen=float(screen[1]) if screen else None,
            configuration=self._configuration(whole),
            words=frozenset((*words(spelled), *self.brands.all(text), *kinds)),
        )

    def _models(self, text: str) -> tuple[str, ...]:
        for pattern in (_MEMORY, _SCREEN, _VOLUME, _PACK, _PROCESSOR, self._grades.pattern):
            text = pattern.sub(" ", text)
        codes = (
            found[0]
            for found in _CODE.finditer(text)
            if not found[0].isalpha() and "." not in found[0] and not self._measure.fullmatch(found[0])
            # A bare number that a Chinese word follows counts something: 4800万, 104键, 2019款.
            if not (found[0].isdigit() and text[found.end() : found.end() + 1].isalpha())
        )
        return tuple(dict.fromkeys(codes))

    def _configuration(self, text: str) -> frozenset[tuple[str, frozenset[str]]]:
        found = {
            "memory": [f"{int(n) * 1024 if unit == 't' else n}GB" for n, unit in _MEMORY.findall(text)],
            "volume": [f"{float(n) * (1000 if unit in 'l升' else 1):g}ml" for n, unit in _VOLUME.findall(text)],
            "pack": [_PACK_SIZES.get(n, n or times) for n, times in _PACK.findall(text)][-1:] or ["1"],
            "processor": _PROCESSOR.findall(text),
        } | {name: choices.all(text)[-1:] for name, choices in self._editions.items()}
        return frozenset((name, frozenset(values)) for name, values in found.items() if values)


@cache
def bundled_vocabulary() -> Vocabulary:
    return Vocabulary(files("caifeng.shop").joinpath("data/goods.toml").read_text(encoding="utf-8"))
