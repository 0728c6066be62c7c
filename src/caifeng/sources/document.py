"""A page, decoded and parsed at most once for all the parsers that look at it."""

from functools import cached_property

from selectolax.lexbor import LexborHTMLParser

from caifeng.records import Page
from caifeng.text.decoding import decode
from caifeng.text.normalise import squeeze
from caifeng.text.urls import canonical


class Document:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.url = page.url

    @cached_property
    def text(self) -> str:
        return decode(self.page.body, html=True)

    @cached_property
    def tree(self) -> LexborHTMLParser:
        # As in a browser, the inside of <noscript> is not markup.
        return LexborHTMLParser(self.text, scripting=True)

    @cached_property
    def title(self) -> str | None:
        node = self.tree.css_first("title")
        return squeeze(node.text()) or None if node else None

    @cached_property
    def base(self) -> str | None:
        """What relative links are relative to."""
        node = self.tree.css_first("base[href]")
        return (node and canonical(node.attrs["href"] or "", self.url)) or self.url
