"""Chooses the parser for a page: a recipe, a known site's, or those that read any site."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from caifeng.records import Outcome, Page, Reading
from caifeng.sources.document import Document
from caifeng.sources.recipes import Recipe
from caifeng.sources.refusals import refusal_of
from caifeng.sources.sites import SITES, site_at
from caifeng.sources.sites.site import MissingError, Site
from caifeng.text.urls import canonical, origin_of

_OPENING = 4000
"""Characters of a page in which its site's marks are looked for."""


def read_page(page: Page, recipes: Sequence[Recipe] = ()) -> Reading:
    return read_document(Document(page), recipes)


def read_document(document: Document, recipes: Sequence[Recipe] = ()) -> Reading:
    """The records of a page or why it has none, with the links that its parser knows to follow."""
    recipe = next((recipe for recipe in recipes if recipe.matches(document.url)), None)
    site = site_at(document.url)
    if recipe:  # its selectors may be loose enough to find a title on a challenge page
        reading = refusal_of(document) or _guarded(recipe.read, document, f"recipe {recipe.name}")
    else:
        reading = _guarded(site.read, document, site.name) if site else _read_by_marks(document)
        reading = reading or refusal_of(document)
    if reading:
        return reading
    # Loaded here, since a crawl that reads no records needs this module only for the pace.
    from caifeng.sources.article import read_article
    from caifeng.sources.markup import read_markup

    records = read_markup(document)
    if records or (site and site.domain == "shop"):  # a shop's front is no article
        return Reading(title=document.title, records=tuple(records))
    return read_article(document)


def pace_of(url: str, recipes: Sequence[Recipe] = ()) -> float | None:
    """The seconds to leave between requests to a URL's host, where a recipe or a site's file says."""
    if paces := [recipe.pace for recipe in recipes if recipe.pace is not None and recipe.covers(url)]:
        return max(paces)
    site = site_at(url)
    return site.pace if site else None


def _read_by_marks(document: Document) -> Reading | None:
    opening = document.text[:_OPENING]
    sample = f"{document.title} {opening}" if opening.lstrip("\ufeff \r\n\t").startswith("<") else document.text
    for site in SITES.values():
        reading = _guarded(site.read, document, site.name) if _is_named(site, sample) else None
        # Any page may name a site, so its parser's failure counts only under a title that names it too.
        if reading and (reading.refusal is not Outcome.LAYOUT_CHANGED or _is_named(site, document.title or "")):
            return _kept_home(reading, site, document.url)
    return None


def _is_named(site: Site, text: str) -> bool:
    return any(mark in text for mark in site.marks)


def _kept_home(reading: Reading, site: Site, url: str | None) -> Reading:
    """The links of a site's copy, such as a mirror, lead on within the copy."""
    home = canonical(url) if url else None
    if not home:
        return reading
    links = (
        link._replace(url=origin_of(home) + link.url.removeprefix(origin_of(link.url)))
        if site_at(link.url) is site
        else link
        for link in reading.links
    )
    return replace(reading, links=tuple(links))


def _guarded(read: Callable[[Document], Reading | None], document: Document, name: str) -> Reading | None:
    try:
        return read(document)
    except MissingError as missing:
        detail = f"{name}: found no {missing}"
    except (ValueError, ArithmeticError) as error:
        detail = f"{name}: a figure cannot be read ({error})"
    changed = Reading(title=document.title, refusal=Outcome.LAYOUT_CHANGED, detail=detail)
    return refusal_of(document, suspected=True) or changed
