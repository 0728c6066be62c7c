"""What a reply's address and envelope say about the lists in it."""

import re
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from urllib.parse import parse_qsl

from caifeng.sources.privacy import route_of
from caifeng.sources.replies import values
from caifeng.sources.replies.keys import Path, fit, vocabulary, words_along
from caifeng.sources.replies.listings import JsonList, Row, listings_in, row_of
from caifeng.sources.replies.prices import amounts_shown
from caifeng.sources.subjects import id_in_path, site_name

_MOST_LISTS = 2000
_OTHER_IDS = (
    "$person $trim $comment $quoted a f web session request client channel category city page last next max min"
)


@dataclass
class Context:
    url: str | None
    fetched: datetime
    reply: object
    beside: str | None = None
    """As in `Document`."""

    @cached_property
    def amounts_shown(self) -> frozenset[Decimal]:
        return amounts_shown(self.beside or "")

    @cached_property
    def site(self) -> str | None:
        return site_name(self.url) if self.url else None

    @cached_property
    def words(self) -> frozenset[str]:
        """The words in the request's route."""
        return words_along(tuple(route_of(self.url or "")))

    @cached_property
    def parameters(self) -> Row:
        """Those of the request, and the fields of any that is JSON."""
        return row_of(dict(parse_qsl((self.url or "").partition("?")[2])))

    @cached_property
    def listings(self) -> list[JsonList]:
        return listings_in(self.reply)[:_MOST_LISTS]

    @cached_property
    def envelope(self) -> Row:
        return row_of(self.reply) if isinstance(self.reply, dict) else {}

    @cached_property
    def subject_id(self) -> str | None:
        """The id of what the request asks about: in a parameter, perhaps within JSON, or else in the path."""
        named = [
            (score, str(value))
            for path, value in self.parameters.items()
            if values.as_id(value) and (score := _names(path))
        ]
        named = [(score, value) for score, value in named if re.search(r"\d", value) and len(value) > 2]
        if in_path := id_in_path(self.url or ""):
            named.append((3, in_path))
        return max(named, key=lambda pair: pair[0])[1] if named else None


def _names(path: Path) -> float:
    words = words_along(path[-1:])
    if words & vocabulary("app biz") or not words & vocabulary("id oid tid sku"):  # `appid` is mostly the caller's own
        return 0.5 * (words == {"app", "id"})
    return fit("subject_id", path[-1:]) or 2 * (words == {"id"}) or 1.5 * (not words & vocabulary(_OTHER_IDS))
