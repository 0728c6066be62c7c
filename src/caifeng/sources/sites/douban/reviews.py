"""Short comments and reviews."""

from dataclasses import replace

from caifeng.records import Reading, Review
from caifeng.sources.document import Document
from caifeng.sources.picking import Html, count_in, found
from caifeng.sources.sites.douban.fields import SUBJECT_ID, subject_id_of, url_of
from caifeng.sources.sites.site import need, parameter, reading
from caifeng.text.pseudonyms import pseudonym

_SELECTIONS = {"h": "positive", "m": "neutral", "l": "negative", "time": "newest", "最新": "newest"}


def read_opinions(document: Document, page: Html) -> Reading | None:
    url = document.url
    subject = subject_id_of(document, page) or found(SUBJECT_ID, page.text(".aside a[href*='/subject/']@href"))
    if not subject:  # a book's or a record's
        return None
    chosen = (
        parameter(url, "percent_type") or page.text(".comment-filter [checked]@value"),
        parameter(url, "sort") or page.text(".Comments-sortby span"),
    )
    about = Review(
        site="douban",
        domain="film",
        subject=found(r"^(.+?) ?(?:的?短评|的[影剧]评)", document.title),
        subject_id=subject,
        total=page.count(".CommentTabs .is-active"),
        selection=next((_SELECTIONS[word] for word in chosen if word in _SELECTIONS), "popular"),
    )
    if stars := count_in(parameter(url, "rating")):
        about = replace(about, selection="positive" if stars > 3 else "neutral" if stars == 3 else "negative")
    if excerpts := [excerpt_of(item, about, document) for item in page.each(".review-item")]:
        need(any(review.text for review in excerpts), "text")
        then = page.text(".paginator .next a@href")
        return reading(document, excerpts, entries=(review.url for review in excerpts), then=then)
    comments = [comment_of(item, about, document) for item in page.each(".comment-item[data-cid]")]
    if comments:
        need(any(review.text for review in comments), "text")
    else:
        need(found("还没有人写过|还没写过|暂无", page.text("#comments, .review-list")), "comments")
    return reading(document, comments, then=page.text("#paginator a.next@href") if comments else None)


def _author(item: Html) -> str | None:
    name = found(r"/people/([^/]+)", item.text("a[href*='/people/']@href"))
    return pseudonym(name) if name else None


def _stars(item: Html) -> int | None:
    return count_in(found(r"allstar([1-5])0", item.text("[class*=allstar]@class")))


def comment_of(item: Html, about: Review, document: Document) -> Review:
    now = document.page.fetched
    return replace(
        about,
        id=item.text("@data-cid"),
        url=about.subject_id and f"{url_of(about.subject_id)}comments",
        text=item.paragraphs(".full") or item.paragraphs(".short") or item.paragraphs(".comment > p") or "",
        stars=_stars(item),
        published=item.date(".comment-time@title", now) or item.date(".comment-time", now),
        author=_author(item),
        likes=item.count(".votes"),
    )


def _review(item: Html, about: Review, number: str | None, text: str | None, document: Document) -> Review:
    heading = item.text(".main-bd h2 a, h1")
    return replace(
        about,
        id=number,
        url=number and f"https://movie.douban.com/review/{number}/",
        text=f"{heading}\n{text}" if heading and text else text or "",
        stars=_stars(item),
        published=item.date(".main-meta", document.page.fetched),
        author=_author(item),
        likes=item.count("[id^=r-useful_count], .useful_count"),
    )


def excerpt_of(item: Html, about: Review, document: Document) -> Review:
    short = (
        (item.paragraphs(".short-content") or "").removeprefix("这篇影评可能有剧透").removeprefix("这篇剧评可能有剧透")
    )
    short = short.removesuffix("(展开)").strip()
    short = short.removesuffix("...") + "…" if short.endswith("...") else short
    return _review(item, about, item.text("@id"), item.paragraphs(".full-content") or short, document)


def read_full_review(document: Document, page: Html) -> Reading | None:
    subject = ".main-hd a[href*='movie.douban.com/subject/']"
    if not page.has(subject) and "//movie." not in (document.url or ""):
        return None
    subject_id = need(found(SUBJECT_ID, page.text(f"{subject}@href")), "subject")
    about = Review(site="douban", domain="film", subject=page.text(subject), subject_id=subject_id)
    number = found(r"/review/(\d+)", document.url or page.text(".review-content@data-url"))
    text = need(page.paragraphs(".review-content"), "text")
    [article, *_] = page.each(".article") or [page]
    return reading(document, [_review(article, about, number, text, document)])
