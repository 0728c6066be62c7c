"""Films and TV: merged records and flat tags."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from caifeng import linking
from caifeng.errors import CaifengError, UsageError
from caifeng.film.library import bundled_library
from caifeng.film.matching import SAME_FILM, profile
from caifeng.film.merging import merge
from caifeng.film.tagging import Tag, tag
from caifeng.records import Film
from caifeng.store import decisions, ledger
from caifeng.store.decisions import Decision
from caifeng.workspace.folder import Folder
from caifeng.workspace.grouped import grouped

Columns = Mapping[str, str] | None


@dataclass(frozen=True, slots=True)
class Matched:
    id: str | None
    title: str
    match: str | None = None
    match_title: str | None = None
    score: float | None = None
    evidence: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Tagged:
    id: str | None
    title: str
    tags: list[Tag]


@dataclass(frozen=True, slots=True)
class Flattened:
    word: str
    tag: str | None
    facet: str | None


@dataclass(frozen=True, slots=True)
class Merged:
    id: str
    film: Film
    tags: list[Tag]
    records: dict[str, Film]
    """Each site's account, by the name that `join` and `split` know it by, such as `r12`."""


class FilmJobs:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def match(self, left: str | Path, right: str | Path, *, columns: Columns = None) -> Iterator[Matched]:
        """For each film of one table, the same film in another, unless there is none or it is unsure."""
        films, candidates = list(self._read(left, columns)), list(self._read(right, columns))
        found = SAME_FILM.matches(map(profile, films), [profile(film) for film in candidates])
        for film, matches in zip(films, found, strict=True):
            if matches:
                twin, comparison = candidates[matches[0].place], matches[0].comparison
                yield Matched(film.id, film.title, twin.id, twin.title, comparison.score, comparison.reasons)
            else:
                yield Matched(film.id, film.title)

    def tag(self, file: str | Path | None = None, *, count: int = 10, columns: Columns = None) -> Iterator[Tagged]:
        """Tags for the films of a table, or for the stored films once merged."""
        if file is None:
            return (Tagged(merged.id, merged.film.title, merged.tags) for merged in self.list(count=count))
        return (Tagged(film.id, film.title, tag(film, bundled_library(), count)) for film in self._read(file, columns))

    def flatten(self, words: Iterable[str]) -> Iterator[Flattened]:
        """The library's tag for each of a site's words."""
        for word in words:
            entry = bundled_library().flatten(word)
            yield Flattened(word, entry.name, entry.facet) if entry else Flattened(word, None, None)

    def list(self, *, count: int = 10) -> Iterator[Merged]:
        """The stored films, each merged from the records that tell of it, with `count` tags."""
        for id, members in self._films().items():
            yield _merged(id, members, count)

    def join(self, first: str, second: str) -> Merged:
        """Rules that two films or records are one. No later run parts them."""
        films = self._films()
        ours, theirs = self._named(first, films), self._named(second, films)
        if ours == theirs:
            raise UsageError(f"{first} and {second} name the same thing. Name two films or records.")
        # The other records of both films come along.
        root, *rest = sorted(n for members in films.values() if members.keys() & (ours | theirs) for n in members)
        return self._decide([Decision("join", root, other) for other in rest], root)

    def split(self, record: str) -> Merged:
        """Rules that a record is not the film that it was merged into. No later run puts it back."""
        films = self._films()
        own, *more = self._named(record, films)
        if more:
            choices = ", ".join(f"r{n}" for n in sorted((own, *more)))
            raise UsageError(f"{record} has several records. Name the one to take out: {choices}.")
        others = [n for members in films.values() if own in members for n in members if n != own]
        if not others:
            raise CaifengError(f"{record} is not merged with any other record.")
        # Joins among the others may have run through this record.
        kept = [Decision("join", others[0], other) for other in others[1:]]
        return self._decide([*kept, *(Decision("split", own, other) for other in others)], own)

    def _decide(self, judged: Iterable[Decision], record: int) -> Merged:
        decisions.add(self._folder.database(), "film", judged)
        return next(_merged(id, members) for id, members in self._films().items() if record in members)

    def _named(self, name: str, films: Mapping[str, Mapping[int, Film]]) -> set[int]:
        """The records that a film's id, a record's name or a URL stands for."""
        if number := ledger.resolve(self._folder.database(), "film", name):
            return set(films[ledger.spell("film", number)])
        found = {n for members in films.values() for n, film in members.items() if name in (f"r{n}", film.url)}
        if len(found) != 1:
            problem = "Several films were read from" if found else "There is no film or record"
            raise CaifengError(f"{problem} {name}. `caifeng film list` shows ids such as f3 and r12.")
        return found

    def _films(self) -> dict[str, dict[int, Film]]:
        db = self._folder.database()

        def regroup(films: Mapping[int, Film]) -> Iterable[Sequence[int]]:
            self._folder.progress(f"Merging {len(films):,} film records")
            profiles = {n: profile(film) for n, film in films.items()}
            return linking.group(SAME_FILM, profiles, decisions.newest_first(db, "film"))

        return grouped(db, "film", Film, regroup)

    def _read(self, file: str | Path, columns: Columns) -> Iterator[Film]:
        from caifeng.workspace.inputs import read_records

        return read_records(self._folder, file, Film, columns or {})


def _merged(id: str, members: Mapping[int, Film], count: int = 10) -> Merged:
    film = merge(list(members.values()))
    return Merged(id, film, tag(film, bundled_library(), count), {f"r{n}": record for n, record in members.items()})
