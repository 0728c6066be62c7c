"""The stored films: merged, tagged and kept up to date, and the ways to name one."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from caifeng.errors import NotFoundError, UsageError
from caifeng.film.merging import merge
from caifeng.film.queries import Query, best_named, keys_of, label, parse_query
from caifeng.film.results import Merged
from caifeng.film.titles import bare, parse_title
from caifeng.records import Film, Review
from caifeng.store import decisions, films, ledger, records, revisions
from caifeng.workspace.film.settings import sources_of, tagger_of
from caifeng.workspace.folder import Folder

if TYPE_CHECKING:
    from caifeng.film.tagging import Tagger, Title

_BATCH = 500
_CANDIDATES = 12
_decode = msgspec.json.Decoder(Merged).decode
_key = lru_cache(maxsize=10_000)(bare)


class _Outdated(NamedTuple):
    id: str
    members: Mapping[int, Film]
    stamp: bytes
    reviewed_as: list[str] | None
    """The titles that only this film bears. None if it has no reviews."""


class Shelf:
    def __init__(self, folder: Folder, *, create: bool = False) -> None:
        """Catches up with what was stored since the last one."""
        self._folder, self.db = folder, folder.database(create=create)
        if not folder.as_is:
            self._catch_up()

    def _catch_up(self) -> None:
        seen, latest = revisions.watermark(self.db, "film cards"), revisions.latest(self.db)
        tagger = zlib.crc32(repr([(file.name, *file.stat()[6:9:2]) for file in sources_of(self._folder)]).encode())
        if tagger != revisions.watermark(self.db, "film tagger") or films.changed_since(self.db, seen):
            self._renew(tagger)
            revisions.set_watermark(self.db, "film tagger", tagger)
        if seen != latest:
            revisions.set_watermark(self.db, "film cards", latest)

    def cards(self, numbers: Iterable[int]) -> Iterator[Merged]:
        return (_decode(body) for number in numbers if (body := films.body(self.db, number)))

    def keyed(self, key: str) -> list[Merged]:
        return list(self.cards(films.keyed(self.db, key)))

    def named(self, query: Query) -> list[Merged]:
        """The films that fit best: one if the query is clear."""
        if number := ledger.resolve(self.db, "film", query.text):
            return list(self.cards([number]))
        if found := next(filter(None, map(self.keyed, query.keys)), None):
            return found
        readings = (best_named(self.keyed(f"name:{t.name}"), t) for t in query.titles)
        return next(filter(None, readings), [])

    def near(self, query: Query) -> list[Merged]:
        """Those whose title holds the query's, the most rated first."""
        name = bare(query.titles[-1].name) if query.titles else ""
        return list(self.cards(films.find(self.db, name=name, order="votes")[:_CANDIDATES])) if name else []

    def one(self, name: str) -> Merged:
        query = parse_query(name)
        found = self.named(query)
        if len(found) == 1:
            return found[0]
        choices = "".join(f"\n  {label(merged)}" for merged in (found or self.near(query))[:_CANDIDATES])
        if found:
            raise UsageError(f"{name} fits {len(found)} films. Give the id of one:{choices}")
        hint = f" These come close:{choices}" if choices else " `caifeng film get` collects one."
        raise NotFoundError(f"There is no film or record {name} in the workspace.{hint}")

    def reviews(self, merged: Merged) -> list[Review]:
        return self._reviews(list(merged.records.values()), self._own_titles(merged))

    def _own_titles(self, merged: Merged) -> list[str]:
        """A review that gives only a title could be about any film of that title."""
        return [
            title
            for title in dict.fromkeys(film.title for film in merged.records.values())
            if not any(
                other.id != merged.id and any(film.title == title for film in other.records.values())
                for other in self.keyed(f"name:{parse_title(title).name}")
            )
        ]

    def stamp(self, merged: Merged) -> str | None:
        """Changes when the film's reviews do. None if it has none."""
        subjects = sorted({subject for film in merged.records.values() for subject in (film.id, film.title) if subject})
        count, newest = films.reviews_of(self.db, subjects)
        return f"{count}-{newest}" if count else None

    def title(self, merged: Merged) -> Title:
        """All that the tagger reads."""
        from caifeng.film.tagging import Title

        own = list(merged.records.values())
        reviewed = any(subject in self._review_counts for film in own for subject in (film.id, film.title))
        texts = [review.text for review in self.reviews(merged)] if reviewed else []
        return Title(merged.film, texts, _in_order(self._corrections, numbers_of(merged)))

    def retagged(self, merged: Merged) -> Merged:
        """One film at once, after a correction. Its card has no stamp, so the next catching up still checks it."""
        members = {number_of(name): film for name, film in merged.records.items()}
        self._corrections = films.corrections(self.db)
        [card] = self._cards(tagger_of(self._folder), [_Outdated(merged.id, members, b"", self._own_titles(merged))])
        films.save(self.db, [card])
        return _decode(card.body)

    @cached_property
    def _review_counts(self) -> dict[str, int]:
        return films.review_counts(self.db)

    @cached_property
    def _corrections(self) -> dict[int, list[films.Correction]]:
        return films.corrections(self.db)

    def _reviews(self, own: Sequence[Film], titles: Collection[str]) -> list[Review]:
        found = {}
        for film in own:
            for n, _, review in records.scan(self.db, Review, subject=film.id) if film.id else ():
                if review.subject_id and _is_about(review, film):
                    found[n] = review
        for title in titles:
            found |= {n: r for n, _, r in records.scan(self.db, Review, subject=title) if not r.subject_id}
        return [review for _, review in sorted(found.items()) if review.domain != "shop"]

    def _renew(self, tagger_stamp: int) -> None:
        groups, held, counts = self._groups(), films.stamps(self.db), self._review_counts
        bearers = Counter(title for members in groups.values() for title in {film.title for film in members.values()})
        outdated = []
        for id, members in groups.items():
            titles = sorted({f.title for f in members.values() if bearers[f.title] == 1 and f.title in counts})
            reviewed = [counts.get(subject or "", 0) for subject in (*titles, *(f.id for f in members.values()))]
            made_from = msgspec.json.encode((tagger_stamp, members, reviewed, _in_order(self._corrections, members)))
            if held.pop(number_of(id), None) != (stamp := blake2b(made_from, digest_size=12).digest()):
                outdated.append(_Outdated(id, members, stamp, titles if any(reviewed) else None))
        tagger = cache(lambda: tagger_of(self._folder))
        for start in range(0, len(outdated), _BATCH):
            self._folder.progress(f"Tagged {start:,} of {len(outdated):,} films")
            films.save(self.db, list(self._cards(tagger(), outdated[start : start + _BATCH])))
        films.remove(self.db, held)

    def _cards(self, tagger: Tagger, batch: Sequence[_Outdated]) -> Iterator[films.Card]:
        from caifeng.film.tagging import Title

        titles = []
        for _, members, _, reviewed_as in batch:
            own = list(members.values())
            texts = [] if reviewed_as is None else [review.text for review in self._reviews(own, reviewed_as)]
            titles.append(Title(merge(own), texts, _in_order(self._corrections, members)))
        for (id, members, stamp, _), (film, _, corrections), tags in zip(
            batch, titles, tagger.tag(titles), strict=True
        ):
            merged = Merged(id, film, tags, {f"r{n}": record for n, record in members.items()})
            findable = [(_key(t.name), t.name, t.facet, t.score) for t in tagger.findable(film, tags, corrections)]
            figures = film.year, film.rating, film.rating_count or 0
            yield films.Card(number_of(id), stamp, *figures, msgspec.json.encode(merged), findable, keys_of(merged))

    def _groups(self) -> dict[str, dict[int, Film]]:
        from caifeng.workspace.grouped import grouped

        def regroup(stored: Mapping[int, Film]) -> Iterable[Sequence[int]]:
            from caifeng import linking
            from caifeng.film.matching import SAME_FILM, profile

            self._folder.progress(f"Merging {len(stored):,} film records")
            profiles = {n: profile(film) for n, film in stored.items()}
            return linking.group(SAME_FILM, profiles, decisions.newest_first(self.db, "film"))

        return grouped(self.db, "film", Film, regroup)


def number_of(id: str) -> int:
    """Of `f3` or `r12`."""
    return int(id[1:])


def numbers_of(merged: Merged) -> list[int]:
    return list(map(number_of, merged.records))


def _in_order(corrections: Mapping[int, list[films.Correction]], members: Iterable[int]) -> list[films.Correction]:
    return sorted(correction for n in members for correction in corrections.get(n, ()))


def _is_about(review: Review, film: Film) -> bool:
    """It bears the film's id, but two sites or two files may use the same number."""
    if review.site and film.site:
        return review.site == film.site
    return bare(review.subject) == bare(film.title) if review.subject else bool(re.search(r"\d{5}", film.id or ""))
