"""The article on a page of any site."""

from collections.abc import Sequence
from dataclasses import replace

from caifeng.records import Article, Link, Reading
from caifeng.sources.article import byline, scripts
from caifeng.sources.article.body import body_of, is_prose, text_of
from caifeng.sources.article.headline import echo_of, heading_above
from caifeng.sources.article.layout import Line, lay_out
from caifeng.sources.article.parts import parts_of, without_part
from caifeng.sources.document import Document
from caifeng.sources.head import address_of, json_ld_of, meta_of, site_of, things, without_site
from caifeng.sources.page_words import pattern

_ERROR = pattern("errors")
_TITLES = ("articletitle", "headline", "og:title", "twitter:title")
_SHORT = 200
"""Characters, below which a text needs other signs of being an article."""


def read_article(document: Document) -> Reading:
    """No record comes of a list, an error page or an empty one."""
    stated = _stated(document)
    article = _shown(document, stated)
    if article is None or len(article.text) < _SHORT:
        scripted = _scripted(document, stated)
        if scripted and len(scripted.text) > 2 * len(article.text if article else ""):
            article = scripted
    if article is None:
        return Reading(title=document.title)
    links: tuple[Link, ...] = ()
    if url := address_of(document, stated):
        if parts := parts_of(document, url):
            url, links = parts.first, tuple(Link(other, role="part") for other in parts.others)
            article = replace(article, title=article.title and without_part(article.title), part=parts.number)
        published = article.published or byline.date_in_url(url, document.page.fetched)
        article = replace(article, id=url, url=url, site=site_of(url), published=published)
    return Reading(title=document.title, records=(article,), links=links)


def _stated(document: Document) -> dict[str, str]:
    """The meta tags, and what JSON-LD adds to them."""
    stated = meta_of(document)
    for thing in json_ld_of(document):
        authors = "、".join(str(author.get("name") or "") for author in things(thing.get("author")))
        for name, value in (thing | {"author": authors or thing.get("author")}).items():
            if name in ("headline", "datePublished", "pubDate", "author") and isinstance(value, str) and value:
                stated.setdefault(name.lower(), value)
    return stated


def _titles(document: Document, stated: dict[str, str]) -> list[str]:
    return [title[:300] for title in (*map(stated.get, _TITLES), document.title) if title]


def _shown(document: Document, stated: dict[str, str]) -> Article | None:
    layout = lay_out(document.tree)
    lines, titles = layout.lines, _titles(document, stated)
    headline = echo_of(titles, lines)
    places = body_of(layout, headline)
    if not places:
        return None
    start, end = places[0], places[-1] + 1
    if headline is None or headline >= end or start - headline > 40:
        heading = heading_above(start, lines)
        headline = headline if heading is None else heading
        places = [n for n in places if n != headline]
    if headline is not None and headline < start:
        above = lines[headline + 1 : start][:25] + _just_above(headline, lines)
    else:
        above = lines[max(start - 6, 0) : start + 2]
    title = lines[headline].text if headline is not None else without_site(titles[0]) if titles else None
    body = [lines[n] for n in places]
    article = _article(document, stated, title, body, above, lines[max(end - 3, start) : end + 8])
    return article if _is_article(article, body, lines[start:end], headed=headline is not None) else None


def _just_above(headline: int, lines: Sequence[Line]) -> list[Line]:
    """A date can stand over the headline, in the same box. Further up it is the page header's, and today's."""
    box = lines[headline].box
    while box.parent and box.end - box.start == 1:
        box = box.parent
    return [] if box.parent is None else list(reversed(lines[max(box.start, headline - 3) : headline]))


def _scripted(document: Document, stated: dict[str, str]) -> Article | None:
    found = scripts.article_in(document, scripts.script_of(document))
    if found is None:
        return None
    tree, beside = found
    lines, titles = lay_out(tree).lines, _titles(document, stated)
    own = beside.get("headline")
    title = own if own and (not titles or any(own in title for title in titles) or len(titles[0]) < len(own)) else None
    title = title or (without_site(titles[0]) if titles else None)
    article = _article(document, beside | stated, title, lines, [], [])
    return article if title and _is_article(article, lines, lines, headed=title == own) else None


def _article(
    document: Document,
    stated: dict[str, str],
    title: str | None,
    body: list[Line],
    above: list[Line],
    below: list[Line],
) -> Article:
    text, now = text_of(body), document.page.fetched
    published = byline.published_of(above, below, stated, now)
    if published is None and (written := scripts.time_in(scripts.script_of(document))):
        published = byline.published_of([], [], {"pubdate": written}, now)
    return Article(
        title=title,
        text=text,
        published=published,
        source=byline.source_of(above + below, stated),
        author=byline.author_of(above + below, text, stated),
    )


def _is_article(article: Article, body: Sequence[Line], span: Sequence[Line], *, headed: bool) -> bool:
    """`span` is the body with the lines that were dropped from within it."""
    prose = [line for line in body if is_prose(line)]
    size = sum(len(line.text) for line in prose)
    if size < _SHORT and _ERROR.search(f"{article.title} {article.text[:_SHORT]}") and not article.source:
        return False
    teasers = sum(line.is_link and len(line.text) >= 10 for line in span)
    cut_short = sum(line.text.rstrip("[]【】详细全文> ").endswith(("...", "…")) for line in prose)
    if (teasers >= 4 and size < 200 * teasers and teasers * 2 > len(prose)) or (
        cut_short >= 3 and cut_short * 2 > len(prose)
    ):
        return False
    if headed and article.published:
        return len(article.text) >= 15
    return size >= (60 if headed or article.published else _SHORT)
