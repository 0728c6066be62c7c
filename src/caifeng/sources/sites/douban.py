"""Douban: subjects, short comments, reviews, lists, search and the app's JSON."""

import re
from dataclasses import replace
from html import unescape
from urllib.parse import quote, unquote

from caifeng.records import Film, Outcome, Reading, Record, Review
from caifeng.sources.document import Document
from caifeng.sources.picking import Html, Json, Part, count_in, found, year_in
from caifeng.sources.refusals import refused
from caifeng.sources.sites.site import Site, listing, need, parameter, read_each, reading, specs_in, turned
from caifeng.text.pseudonyms import pseudonym

_SUBJECT_ID = r"(?:movie\.douban\.com|/movie)/subject/(\d+)"
_SHOWS = {"真人秀", "脱口秀"}
_SELECTIONS = {"h": "positive", "m": "neutral", "l": "negative", "time": "newest", "最新": "newest"}


def read(document: Document) -> Reading | None:
    url, page = document.url or "", Html(document.tree)
    if reply := Json.of_reply(document.text):
        return _reply(document, reply)
    if found(r"//(book|music|read)\.douban", url):
        return None
    if page.has(".review-content") and not page.has(".review-item, #info"):
        return _full_review(document, page)
    if "//m.douban" in url:  # the mobile pages have another layout, and schema.org markup
        return None
    if found(r"movie\.douban\.com/subject/\d+/?(?:\?|$)", url) or (
        _subject_id(document, page) and _is_subject(document, page)
    ):
        return _subject(document, page)
    if found(r"/subject/\d+/(comments|reviews)| 短评$|的[影剧]评( \(\d+\))?$", f"{url} {document.title}"):
        return _opinions(document, page)
    return _list(document, page)


def _url(subject: str) -> str:
    return f"https://movie.douban.com/subject/{subject}/"


def _film(subject: str | None, title: str | None) -> Film:
    subject = need(subject, "id")
    return Film(id=subject, site="douban", url=_url(subject), title=need(title, "title"))


def _slashed(text: str | None) -> tuple[str, ...]:
    # A name may hold a slash itself, but never one between spaces.
    return tuple(dict.fromkeys(filter(None, map(str.strip, f" {text or ''} ".split(" / ")))))


def _subject_id(document: Document, page: Html) -> str | None:
    own = "meta[name=mobile-agent]@content", "#mainpic a@href"
    return found(_SUBJECT_ID, " ".join([document.url or "", *(page.text(path) or "" for path in own)]))


def _is_subject(document: Document, page: Html) -> bool:
    return page.has("#info") or (page.has("#mainpic") and (document.title or "").endswith("(豆瓣)"))


def _subject(document: Document, page: Html) -> Reading:
    # The heading runs the Chinese and the original title together, and the page's title holds the first alone.
    both = need(page.text("[property='v:itemreviewed']"), "title")
    title = found(r"^(.+?) ?\(豆瓣\)$", document.title) or both
    facts = specs_in(need(page.paragraphs("#info"), "facts").split("\n"))
    genres, dates = _slashed(facts.get("类型")), _slashed(facts.get("上映日期") or facts.get("首播"))
    serial = '"TVSeries"' in document.text or bool(facts.keys() & {"首播", "集数", "单集片长"})
    shares = [found(r"[\d.]+", share.text()) for share in page.each(".ratings-on-weight .rating_per")]
    film = replace(
        _film(_subject_id(document, page), title),
        original_title=both.removeprefix(title).strip() or None,
        aliases=_slashed(facts.get("又名")),
        format="film" if not serial else "variety" if _SHOWS & set(genres) else "series",
        year=year_in(page.text("h1 .year")) or year_in(min(dates, default=None)),
        season=page.count("#season [selected]") or count_in(found(r"^\d+$", facts.get("季数"))),
        imdb=found(r"tt\d+", facts.get("IMDb") or facts.get("IMDb链接")),
        genres=genres,
        regions=_slashed(facts.get("制片国家/地区")),
        languages=_slashed(facts.get("语言")),
        directors=_slashed(facts.get("导演")),
        writers=_slashed(facts.get("编剧")),
        cast=_slashed(facts.get("主演", "").removesuffix("更多...")),
        release_dates=dates,
        minutes=_minutes(facts.get("片长") or facts.get("单集片长")),
        episodes=count_in(facts.get("集数")),
        rating=page.score("#interest_sectl [property='v:average']"),
        rating_count=page.count("[property='v:votes']"),
        star_shares=tuple(round(float(share or 0) / 100, 4) for share in reversed(shares)),
        synopsis=page.paragraphs("[id^=link-report] .all") or page.paragraphs("[property='v:summary']"),
        poster=_poster(page, "#mainpic img@src", "meta[property='og:image']@content"),
        watch=_watch(document, page),
    )
    # Since 2022 the tags show only in an advert's criteria, among the names of people.
    criteria = re.findall(r"7:([^|']+)", found(r"criteria = '([^']*)", document.text) or "")
    people = {*film.directors, *film.writers, *film.cast}
    film = replace(film, site_tags=page.texts(".tags-body a") or tuple(w for w in criteria if w not in people))
    about = Review(site="douban", domain="film", subject=title, subject_id=film.id, selection="popular")
    total = page.count("#comments-section h2 .pl a")
    comments = [
        _comment(item, replace(about, selection=selection, total=total), document)
        for tab, selection in (("hot", "popular"), ("new", "newest"))
        for item in page.each(f"#{tab}-comments .comment-item[data-cid]")
    ]
    excerpts = [_excerpt(item, about, document) for item in page.each(".review-item")]
    more = [f"{film.url}comments?status=P", f"{film.url}reviews"]
    return reading(document, [film, *(review for review in comments + excerpts if review.text)], entries=more)


def _poster(part: Part, *paths: str) -> str | None:
    """A title without one shows a stock picture, which is not among the photos."""
    return next((url for url in map(part.url, paths) if url and "/view/" in url), None)


def _minutes(text: str | None) -> int | None:
    hours, minutes = found(r"^(\d\d?) ?(?:小时|h)", text), found(r"(\d{1,4}) ?(?:分|min|$)", text)
    return 60 * int(hours or 0) + int(minutes or 0) or None


def _watch(document: Document, page: Html) -> tuple[str, ...]:
    first_episodes = re.findall(r'play_link: "([^"]+)", ep: "1"', document.text)
    links = (*page.texts("a.playBtn@href"), *map(unescape, first_episodes))
    return tuple(dict.fromkeys(parameter(link, "url") or link for link in links if link.startswith("http")))


def _opinions(document: Document, page: Html) -> Reading | None:
    url = document.url
    subject = _subject_id(document, page) or found(_SUBJECT_ID, page.text(".aside a[href*='/subject/']@href"))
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
    if excerpts := [_excerpt(item, about, document) for item in page.each(".review-item")]:
        need(any(review.text for review in excerpts), "text")
        then = page.text(".paginator .next a@href")
        return reading(document, excerpts, entries=(review.url for review in excerpts), then=then)
    comments = [_comment(item, about, document) for item in page.each(".comment-item[data-cid]")]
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


def _comment(item: Html, about: Review, document: Document) -> Review:
    now = document.page.fetched
    return replace(
        about,
        id=item.text("@data-cid"),
        url=about.subject_id and f"{_url(about.subject_id)}comments",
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


def _excerpt(item: Html, about: Review, document: Document) -> Review:
    short = (
        (item.paragraphs(".short-content") or "").removeprefix("这篇影评可能有剧透").removeprefix("这篇剧评可能有剧透")
    )
    short = short.removesuffix("(展开)").strip()
    short = short.removesuffix("...") + "…" if short.endswith("...") else short
    return _review(item, about, item.text("@id"), item.paragraphs(".full-content") or short, document)


def _full_review(document: Document, page: Html) -> Reading | None:
    subject = ".main-hd a[href*='movie.douban.com/subject/']"
    if not page.has(subject) and "//movie." not in (document.url or ""):
        return None
    subject_id = need(found(_SUBJECT_ID, page.text(f"{subject}@href")), "subject")
    about = Review(site="douban", domain="film", subject=page.text(subject), subject_id=subject_id)
    number = found(r"/review/(\d+)", document.url or page.text(".review-content@data-url"))
    text = need(page.paragraphs(".review-content"), "text")
    [article, *_] = page.each(".article") or [page]
    return reading(document, [_review(article, about, number, text, document)])


def _list(document: Document, page: Html) -> Reading | None:
    url, then = document.url, page.text(".paginator .next a@href")
    if data := Json.in_script(document.text, "window.__DATA__"):
        items = [item for item in data.each("items") if found(_SUBJECT_ID, item.text("url"))]
        return listing(document, items, _found_film, then=turned(url, "start", first=0, step=15))
    need('window.__DATA__ = "' not in document.text, "results but encrypted ones")
    for selector, read_item in ((".grid_view .item", _ranked), (".doulist-item", _listed), (".result", _result)):
        if items_of_page := [item for item in page.each(selector) if _linked(item)]:
            return listing(document, items_of_page, read_item, then=then)
    need(not found(r"movie\.douban\.com/top250|/subject_search", url), "films")
    return None


def _linked(item: Html) -> str | None:
    return found(_SUBJECT_ID, unquote(" ".join(item.texts("a@href"))))


def _rated(item: Html, title: str | None) -> Film:
    return replace(
        _film(_linked(item), title),
        rating=item.score(".rating_num, .rating_nums"),
        rating_count=count_in(found(r"(\d{1,10})人评价", item.paragraphs())),
        poster=_poster(item, ".pic img, .post img@src"),
    )


def _ranked(item: Html) -> Film:
    """Of Top 250, and of a member's own lists, where all the titles stand in one element."""
    title, *originals = _slashed(" ".join(item.texts(".title em") or item.texts(".title"))) or [None]
    people, _, facts = (item.paragraphs(".bd p") or "").partition("\n")
    *years, regions, genres = ("", "", *_slashed(facts))
    # Each name is in two scripts, and the line is cut short at any point.
    names = _slashed(found(r"导演: (.+?)(?: 主演?:?.*| ?主?\.\.\.)?$", people))
    return replace(
        _rated(item, title),
        original_title=originals[0] if originals else None,
        aliases=_slashed(item.text(".other")),
        year=year_in(" ".join(years)),
        regions=tuple(regions.split()),
        genres=tuple(genres.split()),
        directors=tuple(filter(None, (found(r"^([^ ]*[一-鿿][^ ]*) ", name) for name in names))),
    )


def _listed(item: Html) -> Film:
    facts = specs_in((item.paragraphs(".abstract") or "").split("\n"))
    title, original = _two_titles(item.text(".title a"))
    return replace(
        _rated(item, title),
        original_title=original,
        year=year_in(facts.get("年份")),
        directors=_slashed(facts.get("导演")),
        cast=_slashed(facts.get("主演")),
        genres=_slashed(facts.get("类型")),
        regions=_slashed(facts.get("制片国家/地区")),
    )


def _two_titles(both: str | None) -> tuple[str | None, str | None]:
    """`老友记 第一季 Friends Season 1`. Only a season or a part goes on with the Chinese title after a space."""
    split = re.fullmatch(r"(\S*[一-鿿]\S*(?: (?:第.{1,3}[季部]|\S{1,8}[篇版]|\d{1,2})(?= |$))*)(?: (.+))?", both or "")
    return (split[1], split[2]) if split else (both, None)


def _result(item: Html) -> Film:
    title, facts = item.text("h3 a"), _slashed(item.text(".subject-cast"))
    original = facts[0].removeprefix("原名:") if facts else None
    people = [fact for fact in facts[1:] if not fact.isdecimal()]
    return replace(
        _rated(item, title),
        original_title=original if original != title else None,
        year=year_in(found(r"^\d{4}$", facts[-1])) if facts else None,
        # A lone name may be the director's or an actor's.
        directors=tuple(people[:1]) if len(people) > 1 else (),
        cast=tuple(people[1:]),
    )


def _found_film(item: Json) -> Film:
    """Of the search page's script and of the suggestions."""
    named = (item.text("title") or "").replace("\u200e", "")
    title, original = _two_titles(re.sub(r" ?\(\d{4}\)$", "", named))
    return replace(
        _film(found(_SUBJECT_ID, item.text("url")), title),
        original_title=original,
        year=year_in(item.text("year") or found(r"\(\d{4}\)$", named)),
        directors=_slashed(item.text("abstract_2"))[:1],
        rating=item.score("rating.value"),
        rating_count=item.count("rating.count") or None,
        poster=_poster(item, "cover_url", "img"),
    )


def _reply(document: Document, reply: Json) -> Reading | None:
    if reply.has("localized_message") or (reply.has("msg") and reply.has("request")):
        outcomes = {"404": Outcome.NOT_FOUND, "103": Outcome.LOGIN_NEEDED, "1000": Outcome.LOGIN_NEEDED}
        said = reply.text("localized_message") or reply.text("msg") or ""
        return refused(document, outcomes.get(reply.text("code") or "", Outcome.BLOCKED), said)
    if _kind(reply) in ("movie", "tv") and reply.has("title"):
        return reading(document, [_app_film(reply)])
    if reply.has("interests"):
        return _app_comments(document, reply)
    if number := found(r"/j/review/(\d+)/full", document.url):
        text = need(Html.parse(reply.text("html") or "").paragraphs(), "text")
        url = f"https://movie.douban.com/review/{number}/"
        return reading(document, [Review(id=number, site="douban", url=url, domain="film", text=text)])
    hits = [*reply.each("subjects.items"), *reply.each("items")]
    films = [film for hit in hits if hit.text("target_type") in ("movie", "tv") for film in hit.each("target")]
    if films := films or reply.each("subject_collection_items"):
        return listing(document, films, _app_film)
    cards = reply.each("cards") or reply.each("subjects") or reply.each("")
    if cards := [card for card in cards if found(_SUBJECT_ID, card.text("url"))]:
        return listing(document, cards, _found_film)
    need(not found(r"/api/v2/(movie|tv)/\d+/?(?:\?|$)", document.url), "title")
    return None


def _kind(item: Json) -> str:
    return item.text("type") or item.text("subtype") or ""


def _app_film(item: Json) -> Film:
    formats = {"movie": "film", "tv": "variety" if item.text("is_show") == "True" else "series"}
    return replace(
        _film(item.text("id"), item.text("title")),
        original_title=item.text("original_title"),
        aliases=item.texts("aka"),
        format=formats.get(_kind(item)),
        year=year_in(item.text("year")),
        genres=item.texts("genres"),
        regions=item.texts("countries"),
        languages=item.texts("languages"),
        directors=item.texts("directors.name"),
        cast=item.texts("actors.name") or item.texts("casts.name"),
        release_dates=item.texts("pubdate"),
        minutes=_minutes(item.text("durations")),
        episodes=item.count("episodes_count") or None,
        rating=item.score("rating.value") or item.score("rating.average"),
        rating_count=item.count("rating.count") or item.count("ratings_count") or None,
        synopsis=item.paragraphs("intro") or item.paragraphs("summary"),
        site_tags=item.texts("tags.name"),
        poster=_poster(item, "pic.large", "cover_url", "images.large"),
        watch=tuple(url for url in item.texts("vendors.url") if url.startswith("http")),
    )


def _app_comments(document: Document, reply: Json) -> Reading | None:
    subject = found(r"/(?:movie|tv)/(\d+)/", document.url)

    def comment(item: Json) -> Record:
        return Review(
            id=item.text("id"),
            site="douban",
            url=subject and f"{_url(subject)}comments",
            domain="film",
            subject_id=subject,
            text=need(item.paragraphs("comment"), "text"),
            stars=item.stars("rating.value"),
            published=item.date("create_time", document.page.fetched),
            author=item.author("user.uid"),
            likes=item.count("vote_count"),
            total=reply.count("total"),
            selection="newest" if parameter(document.url, "order_by") == "latest" else "popular",
        )

    return reading(document, read_each(reply.each("interests"), comment)) if subject else None


SITE = Site(
    name="douban",
    domain="film",
    hosts=("douban.com",),
    marks=("豆瓣", "doubanio.com", "douban.com", "localized_message"),
    pace=6,
    search_url=lambda words: f"https://search.douban.com/movie/subject_search?search_text={quote(words)}",
    read=read,
)
