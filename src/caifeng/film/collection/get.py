"""`film get`: reads a list of queries, collects each film, and says why where that fails."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from caifeng.errors import CaifengError
from caifeng.film.analysis.queries import FilmQuery
from caifeng.film.analysis.titles import first_year
from caifeng.film.cards import current_cards
from caifeng.film.collection.client import Client
from caifeng.film.collection.collector import Collector
from caifeng.film.collection.posters import poster_of
from caifeng.film.collection.site_requests import FINE
from caifeng.film.details import shown
from caifeng.film.reach import Reach
from caifeng.film.results import Got
from caifeng.inputs.files import is_path, open_file
from caifeng.inputs.rows import read_records
from caifeng.messages import joined, msg
from caifeng.records import Film, Outcome
from caifeng.store.folder import Data, Folder
from caifeng.text.charsets import decode

if TYPE_CHECKING:
    from caifeng.locale import Language

_LARGEST_LIST = 2**24
_REFRESHED = 20
_ALL_DOWN = msg("No site gave an answer about {query}.")
_IN_BROWSER = msg("Open one of the links in your own browser, with the extension (`caifeng extension`).")
_OTHER_WAYS = msg("Give the URL of its page, or save that page in your browser and `caifeng import` it.")
_UNREADABLE = msg("No film could be read from {url}. Save the page in your browser and `caifeng import` it.")
_AMBIGUOUS = msg("{query} fits {n} films. Add the year, or give an id: caifeng film get {id}")
_LEFT_STALE = msg("{n:,} older records are still to be refreshed; each run takes {most}.")


def get(folder: Folder, queries: Sequence[FilmQuery], reach: Reach, language: Language) -> Iterator[Got]:
    """Collects each film. A host that fails is not asked again for the later ones."""
    with Client(folder, reach, (query.url for query in queries if query.url)) as client:
        for query in queries:
            yield _get(client, query, language)
        if left := Collector(client).refresh(_REFRESHED):
            folder.notify(_LEFT_STALE.filled(n=left, most=_REFRESHED))


def _get(client: Client, query: FilmQuery, language: Language) -> Got:
    folder, collector = client.folder, Collector(client)
    found, cards = collector.collect(query, guess=True), current_cards(folder)
    answered = (asked.pages or asked.outcome in (*FINE, Outcome.NOT_FOUND) for asked in collector.asked)
    all_down = bool(collector.asked) and not any(answered)
    folder.incomplete |= len(found) != 1 or all_down
    if len(found) == 1:
        if found[0].film.poster and not all_down:
            try:
                poster_of(client, found[0])
            except CaifengError as error:
                folder.notify(msg("No poster: {error}.", error=error))
        stale = msg("No site gave an answer. This is what was stored before.") if all_down else None
        return Got(query.text, shown(cards, found[0], language), [], collector.asked, stale)
    candidates = found or cards.near(query)
    if found:
        problem = _AMBIGUOUS.filled(query=query.text, n=len(found), id=found[0].id)
    elif all_down:
        offline = msg("Check your connection or your proxy, and try again.")
        advice = _IN_BROWSER if any(asked.link for asked in collector.asked) else offline
        problem = joined((_ALL_DOWN.filled(query=query.text), advice))
    elif query.url and not query.imdb:
        problem = _UNREADABLE.filled(url=query.url)
    else:
        choice = candidates and msg("Choose one below by its id.")
        problem = joined((msg("No film is known as {query}.", query=query.text), choice, _OTHER_WAYS))
    return Got(query.text, None, candidates, collector.asked, problem)


def queries_in(folder: Folder, file: Data) -> list[str]:
    if not is_path(file) or Path(file).suffix.lower() not in (".txt", ".list", ""):
        return list(dict.fromkeys(_rows(folder, file)))
    with open_file(file) as opened:
        data = opened.stream.read(_LARGEST_LIST + 1)
    if len(data) > _LARGEST_LIST:
        refusal = msg("{file} is larger than {n} MB, the limit for a list of films.", file=file, n=_LARGEST_LIST >> 20)
        raise CaifengError(refusal)
    lines = (line.strip().strip("\ufeff\x1a") for line in decode(data, opened.name).splitlines())
    if queries := list(dict.fromkeys(line for line in lines if line and not line.startswith(("# ", "```")))):
        return queries
    raise CaifengError(msg("{file} names no film.", file=file))


def _rows(folder: Folder, file: Data) -> Iterator[str]:
    for film in read_records(folder, file, Film, None):
        year = first_year(film)
        if query := film.url or (f"{film.title} ({year})" if year and film.title else film.title).strip():
            yield query
