"""Chooses the parser for a page."""

from caifeng.records import Page, Reading
from caifeng.sources.document import Document
from caifeng.sources.links import links_of


def read_page(page: Page) -> Reading:
    document = Document(page)
    return Reading(title=document.title, links=tuple(links_of(document)))
