"""What all of Douban's pages and replies write alike."""

from caifeng.records import Film
from caifeng.sources.document import Document
from caifeng.sources.picking import Html, Part, found
from caifeng.sources.sites.site import need

SUBJECT_ID = r"(?:movie\.douban\.com|/movie)/subject/(\d+)"


def url_of(subject: str) -> str:
    return f"https://movie.douban.com/subject/{subject}/"


def film_of(subject: str | None, title: str | None) -> Film:
    subject = need(subject, "id")
    return Film(id=subject, site="douban", url=url_of(subject), title=need(title, "title"))


def slashed(text: str | None) -> tuple[str, ...]:
    # A name may hold a slash itself, but never one between spaces.
    return tuple(dict.fromkeys(filter(None, map(str.strip, f" {text or ''} ".split(" / ")))))


def subject_id_of(document: Document, page: Html) -> str | None:
    own = "meta[name=mobile-agent]@content", "#mainpic a@href"
    return found(SUBJECT_ID, " ".join([document.url or "", *(page.text(path) or "" for path in own)]))


def poster_in(part: Part, *paths: str) -> str | None:
    """A title without one shows a stock picture, which is not among the photos."""
    return next((url for url in map(part.url, paths) if url and "/view/" in url), None)


def minutes_in(text: str | None) -> int | None:
    hours, minutes = found(r"^(\d\d?) ?(?:小时|h)", text), found(r"(\d{1,4}) ?(?:分|min|$)", text)
    return 60 * int(hours or 0) + int(minutes or 0) or None
