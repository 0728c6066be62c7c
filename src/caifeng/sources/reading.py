"""Chooses the parser for a page."""

from collections.abc import Sequence

from caifeng.records import Page, Reading
from caifeng.sources.document import Document
from caifeng.sources.recipes import Recipe
from caifeng.sources.refusals import refusal_of


def read_page(page: Page, recipes: Sequence[Recipe] = ()) -> Reading:
    return read_document(Document(page), recipes)


def read_document(document: Document, recipes: Sequence[Recipe] = ()) -> Reading:
    if refusal := refusal_of(document):
        return refusal
    from caifeng.sources.article import read_article
    from caifeng.sources.markup import read_markup

    if records := read_markup(document):
        return Reading(title=document.title, records=tuple(records))
    return read_article(document)


def pace_of(url: str, recipes: Sequence[Recipe] = ()) -> float | None:
    return None
