"""The flat tag library, and the flattening of any site's words onto it."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from caifeng.film.titles import bare
from caifeng.text.words import words


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    facet: str


class Library:
    def __init__(self, text: str) -> None:
        """`text` is in the form of data/tags.toml."""
        facets: dict[str, Mapping[str, str]] = tomllib.loads(text)
        self._ending = re.compile(f"(?<=.)({'|'.join(facets.pop('cleaning')['endings'].split())})$")
        self._spellings: dict[str, Entry] = {}
        self._cues: dict[str, list[Entry]] = {}
        for facet, tags in facets.items():
            for name, line in tags.items():
                entry, (synonyms, _, cues) = Entry(name, facet), line.partition("|")
                self._spellings.update(dict.fromkeys(map(bare, (name, *synonyms.split())), entry))
                for cue in cues.split():
                    self._cues.setdefault(cue, []).append(entry)
        longest_first = sorted(self._cues, key=len, reverse=True)
        self._cue = re.compile("|".join(map(re.escape, longest_first)))

    def flatten(self, word: str) -> Entry | None:
        """Cleans the word and looks it up, else takes the library's word that makes up most of it, else drops it."""
        cleaned = bare(word)
        stem = self._ending.sub("", cleaned)
        if entry := self._spellings.get(cleaned) or self._spellings.get(stem):
            return entry
        known = [part for part in words(stem) if part in self._spellings and len(part) >= max(2, len(stem) / 2)]
        return self._spellings[max(reversed(known), key=len)] if known else None

    def cued(self, text: str) -> Iterator[tuple[str, Entry]]:
        """Each different cue in a folded text, with a tag that it hints at."""
        for cue in dict.fromkeys(self._cue.findall(text)):
            for entry in self._cues[cue]:
                yield cue, entry


@cache
def bundled_library() -> Library:
    return Library(files("caifeng.film").joinpath("data/tags.toml").read_text(encoding="utf-8"))
