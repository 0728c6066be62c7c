"""What `film get` is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from caifeng.errors import CaifengError
from caifeng.film.queries import Query
from caifeng.film.results import Got
from caifeng.film.titles import first_year
from caifeng.records import Film, Outcome
from caifeng.text.decoding import decode
from caifeng.workspace.files.inputs import read_records
from caifeng.workspace.files.opening import open_file
from caifeng.workspace.film.collecting import FINE, Collector
from caifeng.workspace.film.posters import Posters
from caifeng.workspace.film.shelf import Shelf
from caifeng.workspace.film.showing import shown
from caifeng.workspace.film_collecting import Reach
from caifeng.workspace.folder import Folder

if TYPE_CHECKING:
    from caifeng.output.wording import Language

_LARGEST_LIST = 2**24
_OTHER_WAYS = "Give the URL of its page, or save that page in your browser and `caifeng import` it."


def get(folder: Folder, query: Query, reach: Reach, language: Language) -> Got:
    collector = Collector(folder, reach)
    found, shelf = collector.collect(query), Shelf(folder)
    # Reviews that end at a login, and routes that robots.txt closes, are the sites' rules and no failure of ours.
    expected = (*FINE, Outcome.DISALLOWED, Outcome.LOGIN_NEEDED)
    folder.incomplete |= len(found) != 1 or any(asked.outcome not in expected for asked in collector.asked)
    if len(found) == 1:
        if found[0].film.poster:
            with Posters(folder, reach) as posters:
                try:
                    posters.of(found[0])
                except CaifengError as error:
                    folder.notify(f"No poster: {error}.")
        return Got(query.text, shown(shelf, found[0], language), [], collector.asked, None)
    candidates = found or shelf.near(query)
    if found:
        problem = f"{query.text} fits {len(found)} films. Add the year, or give an id: caifeng film get {found[0].id}"
    elif query.url:
        problem = f"No film could be read from {query.url}. Save the page in your browser and `caifeng import` it."
    else:
        problem = f"No film is known as {query.text}. {'Choose one below by its id. ' * bool(candidates)}{_OTHER_WAYS}"
    return Got(query.text, None, candidates, collector.asked, problem)


def queries_in(folder: Folder, file: Path) -> list[str]:
    if file.suffix.lower() not in (".txt", ".list", ""):
        return list(dict.fromkeys(_rows(folder, file)))
    with open_file(file) as opened:
        data = opened.stream.read(_LARGEST_LIST + 1)
    if len(data) > _LARGEST_LIST:
        raise CaifengError(f"{file} is larger than {_LARGEST_LIST >> 20} MB, the limit for a list of films.")
    lines = (line.strip().strip("\ufeff\x1a") for line in decode(data).splitlines())
    if queries := list(dict.fromkeys(line for line in lines if line and not line.startswith(("# ", "```")))):
        return queries
    raise CaifengError(f"{file} names no film.")


def _rows(folder: Folder, file: Path) -> Iterator[str]:
    for film in read_records(folder, file, Film, None):
        year = first_year(film)
        if query := film.url or (f"{film.title} ({year})" if year and film.title else film.title).strip():
            yield query
