"""RSS, Atom and sitemaps: lists of a site's pages."""

import html
import re
import zlib
from collections.abc import Iterable
from dataclasses import replace

from caifeng.errors import CaifengError
from caifeng.records import Link, Outcome, Reading
from caifeng.sources.document import Document
from caifeng.text.urls import canonical

_LARGEST_SITEMAP = 50 * 2**20  # the protocol's own limit
_ROOT = re.compile(
    r"(?:\s|<\?[^>]*>|<!--.*?-->|<!DOCTYPE[^>]*>)*+<(rss|feed|rdf:RDF|urlset|sitemapindex)[\s>]", re.DOTALL
)
_LOCATION = re.compile(r"<loc>\s*(?:<!\[CDATA\[)?([^<\]]+)")


def read_feed(document: Document) -> Reading | None:
    """`None` for any other kind of page."""
    if document.page.body.startswith(b"\x1f\x8b"):
        document = Document(replace(document.page, body=_unzip(document.page.body)))
    if not (root := _ROOT.match(document.text, 0, 2000)):
        return None
    if root[1] in ("urlset", "sitemapindex"):
        urls = (html.unescape(url) for url in _LOCATION.findall(document.text))
        return _listing(document, None, (Link(url, role="entry" if root[1] == "urlset" else "feed") for url in urls))

    import fastfeedparser

    try:
        # From the root on, since the declared encoding no longer holds.
        feed = fastfeedparser.parse(document.text[root.start(1) - 1 :], include_tags=False, include_media=False)
    except Exception:  # it lets lxml's errors and others through
        return Reading(refusal=Outcome.LAYOUT_CHANGED, detail="the feed is malformed")
    entries = (
        Link(entry.get("link") or "", entry.get("title") or "", (entry.get("description") or "")[:200], "entry")
        for entry in feed["entries"]
    )
    return _listing(document, feed["feed"].get("title"), entries)


def _listing(document: Document, title: str | None, links: Iterable[Link]) -> Reading:
    absolute = {
        url: link._replace(url=url) for link in links if link.url and (url := canonical(link.url, document.url))
    }
    text = "\n".join(link.anchor or link.url for link in absolute.values())
    return Reading(title=title, text=text, links=tuple(absolute.values()), is_feed=True)


def _unzip(body: bytes) -> bytes:
    try:
        unzipped = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(body, _LARGEST_SITEMAP + 1)
    except zlib.error:
        raise CaifengError("a damaged gzip file") from None
    if len(unzipped) > _LARGEST_SITEMAP:
        raise CaifengError(f"it unpacks to more than {_LARGEST_SITEMAP >> 20} MB")
    return unzipped
