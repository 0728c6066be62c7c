"""The links of an HTML page."""

import re
from collections.abc import Iterator
from functools import lru_cache

from selectolax.lexbor import LexborNode

from caifeng.records import ANCHOR_PLACE, Link
from caifeng.sources.document import Document
from caifeng.text.urls import canonical, origin_of

_NEXT = re.compile(
    r"\W*(下一?[页頁]|后一?页|後一?頁|加载更多|next( page)?|older( posts| entries)?)\W*|[>›»]", re.IGNORECASE
)
_REFRESH = re.compile(r"\s*\d\s*[;,]\s*url\s*=\s*['\"]?([^'\"]+)", re.IGNORECASE)
_FEED_TYPES = ("application/rss+xml", "application/atom+xml")
_CONTEXT = 60


def links_of(document: Document, *, described: bool = False) -> list[Link]:
    """Returns each link once, in page order. Anchors and contexts cost time, and come only if `described`."""
    if not (base := document.base):
        return []
    # The least of the base that a link depends on, by its first character, so that the cache serves across pages.
    bases = {"/": origin_of(base), "?": base, "#": base, "": base}
    folder = base.partition("?")[0].rpartition("/")[0] + "/"
    nodes = document.tree.tags("a") + document.tree.tags("area")
    found = [
        _link_to(href := given.strip(), bases.get(href[:1], folder)) if (given := node.attrs.get("href")) else None
        for node in nodes
    ]
    links = _described(nodes, found) if described else {link.url: link for link in found if link}
    for link in _declared(document, base):
        links[link.url] = link
    links.pop(document.url or "", None)
    return list(links.values())


@lru_cache(2**15)
def _link_to(href: str, base: str) -> Link | None:
    """Resolves a link. It is cached, since a site repeats most of its links on every page."""
    return Link(url) if (url := canonical(href, base)) else None


def _described(nodes: list[LexborNode], found: list[Link | None]) -> dict[str, Link]:
    links: dict[str, Link] = {}
    for node, plain in zip(nodes, found, strict=True):
        if plain:
            link = _describe(plain.url, node)
            if link.role == "next" or link.url not in links or not links[link.url].anchor:
                links[link.url] = link
    return links


def _describe(url: str, node: LexborNode) -> Link:
    anchor = node.text().strip() or node.attrs.get("title") or ""
    if not anchor and (image := node.css_first("img[alt]")):
        anchor = image.attrs["alt"] or ""
    before, after = ((near and near.text_content) or "" for near in (node.prev, node.next))
    context = f"{before[-_CONTEXT:]}{ANCHOR_PLACE}{after[:_CONTEXT]}"
    is_next = len(anchor) < 20 and (_NEXT.fullmatch(anchor) or node.attrs.get("rel") == "next")
    return Link(url, anchor[:200], context, "next" if is_next else "link")


def _declared(document: Document, base: str) -> Iterator[Link]:
    tree = document.tree
    for node in tree.tags("meta") + tree.tags("link") + tree.tags("frame"):
        if (link := _declared_by(node)) and link.url and (url := canonical(link.url, base)):
            yield link._replace(url=url)


def _declared_by(node: LexborNode) -> Link | None:
    given = node.attrs.sget
    match node.tag, given("rel").lower():
        case "meta", _ if given("http-equiv").lower() == "refresh" and (found := _REFRESH.match(given("content"))):
            return Link(found[1], role="redirect")
        case "link", "alternate" if given("type") in _FEED_TYPES:
            return Link(given("href"), given("title"), role="feed")
        case "link", "next":
            return Link(given("href"), role="next")
        case "frame", _:
            return Link(given("src"))
    return None
