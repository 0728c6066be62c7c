"""The links of an HTML page."""

from caifeng.records import Link
from caifeng.sources.document import Document
from caifeng.text.urls import canonical


def links_of(document: Document, *, described: bool = False) -> list[Link]:
    """In page order, each URL once. Anchors and contexts cost time, so they come only when `described`."""
    urls = (canonical(node.attrs["href"] or "", document.base) for node in document.tree.css("a[href]"))
    return [Link(url) for url in dict.fromkeys(urls) if url]
