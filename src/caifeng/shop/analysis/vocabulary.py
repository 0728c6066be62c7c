"""The brands, kinds and other words that titles and queries are read with."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from itertools import compress, count
from operator import add
from string import ascii_lowercase, digits
from typing import Any, Literal, NamedTuple

import rjieba

from caifeng.errors import CaifengError
from caifeng.messages import msg
from caifeng.text.normalise import fold

LONGEST = 300
"""Characters of a title that are read. Shops allow about half as many."""
Role = Literal["brand", "kind", "word", "talk", "choice"]
DEPARTMENTS = "devices", "digital", "parts", "accessories", "appliances", "consumables", "others", "books"
_COMMON = "common.tsv"
_CODED = re.compile(r"[a-z]*[ -]?\d")
_JOINED = frozenset(first + second for signs in (ascii_lowercase, digits) for first in signs for second in signs)
"""No word begins or ends between two such characters."""


class ListedWord(NamedTuple):
    start: int
    end: int
    role: Role
    name: str


class Vocabulary:
    def __init__(self, extra: str = "", spread: Mapping[str, int] | None = None) -> None:
        """`extra` is TOML that adds to the bundled lists. `spread` is how many makers use each word."""
        texts = [_data(f"{name}.toml") for name in ("brands", "kinds", "words")]
        lists = _merged(tomllib.loads("\n".join(texts)), extra)
        self.spread = {word: int(makers) for word, makers, _ in data_table(_COMMON)} if spread is None else spread
        self.weight = lru_cache(2**16)(self._weight)
        self._entries: dict[str, tuple[Role, str]] = {}
        self.brand_of_line = self._add("brand", lists["brands"])
        self.hinted_kind = self._add("kind", (line for name in DEPARTMENTS for line in lists[name]))
        self._add("word", lists["synonyms"])
        self._add("talk", lists["sales_talk"])
        self.brands = frozenset(line.split()[0] for line in lists["brands"])
        self.department = {line.split()[0]: name for name in DEPARTMENTS for line in lists[name]}
        self.families = {line.split()[0]: frozenset(line.split()) for line in lists["families"]}
        self.broader = {line.split()[0]: line.split()[1:] for line in lists["narrower"]}
        self.unbranded = frozenset(lists["unbranded"])
        self.offshoots = {tuple(line.split()) for line in lists["offshoots"]}
        self.only_first, self.sets = frozenset(lists["only_first"]), frozenset(lists["sets"])
        self.with_memory, self.printings = frozenset(lists["with_memory"]), either(lists["printings"])
        self.grades, self.shops = _names(lists["grades"]), _names(lists["shops"])
        self.standards, self.units, self.pieces = (either(lists[name]) for name in ("standards", "units", "pieces"))
        self.variant_units = {line.split()[0]: line.split()[1:] for line in lists["variant_units"]}
        self.measured = re.compile(rf"(?<![大高长])(?:{either(lists['measured'])})$")
        self.aside = re.compile(rf"(?:{either(lists['asides'])})[^ ,;()【】|]*")
        self.divisions = frozenset(lists["divisions"])
        choices = lists["choices"] | lists["divisions"]
        self.always_chosen = tuple(name for name, lines in choices.items() if "" in lines)
        self.choice_of = {line.split()[0]: name for name, lines in choices.items() for line in lines if line}
        self._add("choice", (line for lines in choices.values() for line in lines if line))
        sizes = defaultdict(set)
        for spelling in self._entries:
            sizes[spelling[:2]].add(len(spelling))
        self._sizes = {start: sorted(own, reverse=True) for start, own in sizes.items()}

    def _add(self, role: Role, lines: Iterable[str]) -> dict[str, str]:
        """Gives what each word after a > points to."""
        pointers = {}
        for line in lines:
            spellings, _, hints = (part.split() for part in line.partition(">"))
            for spelling in spellings:
                self._entries[spelling.replace("_", " ")] = role, spellings[0]
            for hint in hints:
                self._entries.setdefault(hint, ("word", hint))
                pointers[hint] = spellings[0]
        return pointers

    def mentions(self, text: str) -> list[ListedWord]:
        """The known words of a folded text, from the left and the longest first."""
        found, free, sizes, entries = [], 0, self._sizes, self._entries
        for start in compress(count(), map(sizes.__contains__, map(add, text, text[1:]))):
            if start < free or (start > free and text[start - 1 : start + 1] in _JOINED):
                continue
            for size in sizes[text[start : start + 2]]:
                if entry := entries.get(spelling := text[start : start + size]):
                    end = start + len(spelling)
                    if text[end - 1 : end + 1] not in _JOINED or self._runs_on(spelling, text[end:]):
                        found.append(ListedWord(start, free := end, *entry))
                        break
        return found

    def _runs_on(self, spelling: str, rest: str) -> bool:
        """Some exports lose their spaces, as in `RedmiNote14`. But so short a brand as Gree also opens `Greepu`."""
        role, name = self._entries[spelling]
        if role == "brand" and len(spelling) == 4:
            return bool(_CODED.match(rest)) or any(rest[:n] in self._entries for n in self._sizes.get(rest[:2], ()))
        return len(spelling) > 3 and (role == "brand" or name in self.brand_of_line)

    def _weight(self, word: str) -> float:
        """Near 1 for a word that names a product, and near 0 for one that anybody describes theirs with."""
        return (0.5 if len(word) == 1 else 1) / (1 + self.spread.get(word, 0) / 12)

    def spellings(self) -> Collection[str]:
        return self._entries

    @cached_property
    def pinyin(self) -> dict[str, str]:
        """Of words that sound alike, a brand or a kind, else the commonest."""
        ranked = sorted(data_table(_COMMON), key=lambda row: (row[0] in self._entries, int(row[1])))
        return {sound: word for word, _, sound in ranked if sound}


def cut(text: str) -> list[str]:
    """The words of a text that is folded already."""
    return [word for word in rjieba.cut(text) if word[0].isalnum()]


def _names(lines: Iterable[str]) -> dict[str, str]:
    return {spelling: line.split()[0] for line in lines for spelling in line.split()}


def _ended(word: str) -> str:
    return re.escape(word) + ("(?![a-z])" if word[-1] in ascii_lowercase else "")


def either(words: Iterable[str], bounded: Callable[[str], str] = _ended) -> str:
    """A pattern for the longest of the words. `bounded` gives that of one; by default, no Latin word runs on."""
    return "|".join(map(bounded, sorted(words, key=len, reverse=True)))


def _merged(lists: dict[str, Any], extra: str) -> dict[str, Any]:
    try:
        added = tomllib.loads(extra)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise CaifengError(msg("it is not valid TOML: {error}", error=error)) from None
    for name, value in added.items():
        if name not in lists:
            raise CaifengError(msg("there is no list called {name}. The lists are {lists}", name=name, lists=[*lists]))
        if isinstance(lists[name], list):
            lists[name] += _lines(name, value)
        elif isinstance(value, dict):
            lists[name] |= {key: lists[name].get(key, []) + _lines(key, lines) for key, lines in value.items()}
        else:
            raise CaifengError(msg("{name} must be a table, which begins with the line [{name}]", name=name))
    return lists


def _lines(name: str, value: object) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(line, str) for line in value):
        raise CaifengError(msg('{name} must be a list of texts, such as ["青岚 qinglan"]', name=name))
    return [line for line in map(fold, value) if line.partition(">")[0].strip()]


def _data(name: str) -> str:
    return files("caifeng.shop").joinpath("data", name).read_text(encoding="utf-8")


def data_table(name: str) -> list[list[str]]:
    """Returns the rows of a bundled table."""
    return [line.split("\t") for line in _data(name).splitlines() if not line.startswith("#")]


@cache
def vocabulary(extra: str = "") -> Vocabulary:
    return Vocabulary(extra)
