"""The values that pass between layers. All are frozen and picklable; `None` or empty means unknown."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from enum import StrEnum
from typing import ClassVar, Literal, NamedTuple

from caifeng.messages import Message, in_context

BEIJING = timezone(timedelta(hours=8))

Kind = Literal["article", "film", "review", "offer"]
RecordKind = Literal[Kind, "row"]
"""With the kind whose fields are the user's own, which no analysis reads."""
Domain = Literal["film", "shop"]
FilmOrder = Literal["id", "rating", "votes", "year"]
StrategyName = Literal[
    "breadth-first", "depth-first", "best-first", "fish", "shark", "pagerank", "hits", "learning", "targets"
]
RELATIVE_TIME: Mapping[str, object] = {"time_given_as": "relative"}
"""The `extra` of a comment whose time was worked out from the likes of `3小时前`, and so differs at each reading."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    """Something that a site or a file said."""

    kind: ClassVar[RecordKind]
    changing: ClassVar[tuple[str, ...]] = ()
    """The fields whose every value is kept with its time."""

    id: str | None = None
    """As the source gave it."""
    site: str | None = None
    """A site's short name (`douban`, `jd`), else its host."""
    url: str | None = None
    observed: datetime | None = None
    """When it was seen to be so. The store fills it in."""
    extra: Mapping[str, object] = field(default_factory=dict)
    """Columns that we have no name for."""

    def identity(self) -> tuple[object, ...]:
        """Two records of one kind from pages are one thing, seen twice, if their identities are equal.

        Stored keys are digests of this, so it must not change. Rows of tables are matched by `store/identity.py`.
        """
        return (self.id, self.url) if self.id and self.url else (self.id, self.url, self.site, *self._content())

    def _content(self) -> tuple[object, ...]:
        raise NotImplementedError


@dataclass(frozen=True, slots=True, kw_only=True)
class Article(Record):
    """A news story, a notice or a social post."""

    kind: ClassVar[RecordKind] = "article"
    changing: ClassVar[tuple[str, ...]] = ("rank",)

    title: str | None = None
    text: str = ""
    """Paragraphs are separated by line breaks."""
    published: datetime | None = None
    source: str | None = None
    """The publisher that the story credits."""
    author: str | None = None
    likes: int | None = None
    rank: int | None = None
    """Its place on the site's hot list, from 1."""
    part: int | None = None
    """Which page of a split article this is, from 1. The store joins the parts of one identity."""

    def _content(self) -> tuple[object, ...]:
        return self.title, self.text, self.published, self.source


@dataclass(frozen=True, slots=True, kw_only=True)
class Film(Record):
    """One site's account of a film, a series or a show."""

    kind: ClassVar[RecordKind] = "film"
    changing: ClassVar[tuple[str, ...]] = ("rating", "rating_count")

    title: str
    original_title: str | None = None
    aliases: tuple[str, ...] = ()
    format: str | None = None
    """`film`, `series` or `variety`."""
    year: int | None = None
    season: int | None = None
    imdb: str | None = None
    same_as: tuple[str, ...] = ()
    """The URLs of its entries on other sites."""
    genres: tuple[str, ...] = ()
    regions: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    directors: tuple[str, ...] = ()
    writers: tuple[str, ...] = ()
    cast: tuple[str, ...] = ()
    release_dates: tuple[str, ...] = ()
    minutes: int | None = None
    episodes: int | None = None
    rating: float | None = None
    """From 0 to 10."""
    rating_count: int | None = None
    star_shares: tuple[float, ...] = ()
    """The shares of one to five stars."""
    synopsis: str | None = None
    site_tags: tuple[str, ...] = ()
    """The site's own words, noise included."""
    poster: str | None = None
    watch: tuple[str, ...] = ()
    """URLs where it can be seen."""

    def _content(self) -> tuple[object, ...]:
        return self.title, self.year, self.season, self.directors


@dataclass(frozen=True, slots=True, kw_only=True)
class Review(Record):
    """A review of a film or of goods, or a comment under a post."""

    kind: ClassVar[RecordKind] = "review"

    text: str = ""
    stars: int | None = None
    """From 1 to 5."""
    published: datetime | None = None
    subject: str | None = None
    """The title of what is reviewed."""
    subject_id: str | None = None
    """Its `id` on the same site."""
    domain: Domain | None = None
    author: str | None = None
    """A pseudonym, never the name."""
    likes: int | None = None
    parent: str | None = None
    """The `id` of the comment that this one answers."""
    variant: str | None = None
    follow_up: str | None = None
    total: int | None = None
    """How many reviews of the subject the site says that it has."""
    selection: str | None = None
    """How the site chose those that it showed: `popular`, `newest`, `positive`, `neutral` or `negative`."""

    def identity(self) -> tuple[object, ...]:
        if self.url and self.url.endswith(f"/{self.id}/"):
            return self.id, self.url  # it has a page of its own, and lists show only an excerpt
        # Reviews often share their subject's URL, so it cannot tell them apart.
        known = self.id, self.site, self.subject_id or self.subject, self.text, self.stars
        return known if self.id else (*known, self.published, self.author, self.variant, self.extra)


@dataclass(frozen=True, slots=True, kw_only=True)
class Offer(Record):
    """One shop's listing of a product."""

    kind: ClassVar[RecordKind] = "offer"
    changing: ClassVar[tuple[str, ...]] = ("price", "list_price", "rating")

    title: str
    price: Decimal | None = None
    """What anyone pays."""
    list_price: Decimal | None = None
    conditional_prices: Mapping[str, Decimal] = field(default_factory=dict)
    """By condition: `coupon`, `member`, `subsidy` or `deposit`."""
    currency: str | None = None
    in_stock: bool | None = None
    seller: str | None = None
    brand: str | None = None
    category: str | None = None
    specs: Mapping[str, str] = field(default_factory=dict)
    rating: float | None = None
    """From 0 to 5."""
    review_count: int | None = None
    review_tags: Mapping[str, int] = field(default_factory=dict)
    """The shop's own digest of its reviews: phrases and their counts."""
    sales: int | None = None
    image: str | None = None

    def _content(self) -> tuple[object, ...]:
        return self.title, self.seller


@dataclass(frozen=True, slots=True, kw_only=True)
class Row(Record):
    """An item of any list or table, such as a job posting, with fields that the user or the page named."""

    kind: ClassVar[RecordKind] = "row"

    table: str
    """The name of its recipe, or else of its list's address."""
    key: str
    """What tells it from the table's other rows: a digest of its id, its link or else its fields."""
    fields: Mapping[str, object] = field(default_factory=dict)
    """Texts and lists of texts, or the values of JSON. Those of its detail page are added to those of the list."""

    @property
    def title(self) -> str | None:
        """Its field `title`, `标题` or `name`, or else its first text."""
        values = *map(self.fields.get, ("title", "标题", "name")), *self.fields.values()
        return next((value for value in values if isinstance(value, str) and not value.isdecimal()), None)

    def identity(self) -> tuple[object, ...]:
        return self.table, self.key


RECORD_TYPES: Mapping[RecordKind, type[Record]] = {cls.kind: cls for cls in (Article, Film, Review, Offer, Row)}


class Outcome(StrEnum):
    """What became of a URL."""

    STORED = "stored"
    UNCHANGED = "unchanged"
    REPEAT = "repeat"
    REDIRECTED = "redirected"
    SKIPPED = "skipped"
    DISALLOWED = "disallowed"
    BLOCKED = "blocked"
    LOGIN_NEEDED = "login needed"
    NOT_FOUND = "not found"
    LAYOUT_CHANGED = "layout changed"
    FAILED = "failed"

    @property
    def label(self) -> Message:
        """The outcome's name, open to translation."""
        return _OUTCOME_LABELS[self]


_OUTCOME_LABELS: dict[str, Message] = {
    label: label
    for label in (
        in_context("outcome", "stored"),
        in_context("outcome", "unchanged"),
        in_context("outcome", "repeat"),
        in_context("outcome", "redirected"),
        in_context("outcome", "skipped"),
        in_context("outcome", "disallowed"),
        in_context("outcome", "blocked"),
        in_context("outcome", "login needed"),
        in_context("outcome", "not found"),
        in_context("outcome", "layout changed"),
        in_context("outcome", "failed"),
    )
}

GAVE_A_PAGE = Outcome.STORED, Outcome.UNCHANGED, Outcome.REPEAT


@dataclass(frozen=True, slots=True, kw_only=True)
class Page:
    """A reply as it was fetched or saved."""

    url: str | None
    """Unknown for some saved files."""
    body: bytes
    fetched: datetime
    content_type: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    signed_in: bool = False
    received_by: str | None = None
    """The address of the page that was open when this came, where a HAR tells."""


ANCHOR_PLACE = "\x1f"
"""Stands for the anchor in a link's context. Words are split at it, as at a space."""


class Link(NamedTuple):
    """A tuple, because a crawl makes millions."""

    url: str
    anchor: str = ""
    context: str = ""
    role: Literal["link", "next", "part", "entry", "feed", "redirect", "price"] = "link"
    """`next` goes on with a list and `part` with an article; a feed or a sitemap gives each `entry`.

    A `price` is the reply that holds the price of an offer on the page.
    """

    def __reduce__(self) -> tuple[object, ...]:
        """Unpickles without a call of Python code, which a cluster's coordinator would make for every link."""
        return tuple.__new__, (Link, tuple(self))


class FeedEntry(NamedTuple):
    """What a feed says of a story. The story's text is often only a summary."""

    guid: str | None
    story: Article


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    """All that a parser made of a page."""

    title: str | None = None
    text: str = ""
    """What a visitor sees, a line for each run of text. Filled only in a crawl."""
    is_feed: bool = False
    """A feed or a sitemap."""
    entries: tuple[FeedEntry, ...] = ()
    records: tuple[Record, ...] = ()
    links: tuple[Link, ...] = ()
    refusal: Outcome | None = None
    """Why it gave no record, when it is not the page that was asked for."""
    detail: str | None = None
    recipe: str | None = None
    """The name of the one that read it."""
    total: int | None = None
    """How many items the whole list says that it has."""
    gaps: tuple[Message, ...] = ()
    """Where that recipe does not fit the page. They matter if they hold for every page."""
    notes: tuple[Message, ...] = ()


@dataclass(frozen=True, slots=True)
class Visited:
    """What became of a crawled URL."""

    url: str
    outcome: Outcome
    detail: str | None
    found_on: str | None
    time: datetime


class Decision(NamedTuple):
    """The user's word that two records are the same, or are not."""

    verdict: Literal["join", "split"]
    record: int
    other: int
