"""Reads a list as comments or reviews."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from caifeng.records import RELATIVE_TIME, Review
from caifeng.sources.replies import values
from caifeng.sources.replies.columns import (
    author_column,
    has_counts,
    has_public_words,
    has_words,
    id_column,
    time_column,
)
from caifeng.sources.replies.context import Context
from caifeng.sources.replies.keys import fit, signs, vocabulary, words_along
from caifeng.sources.replies.listings import JsonColumn, JsonItem, JsonList, Scalar, cell, mostly
from caifeng.text.amounts import parse_stars
from caifeng.text.dates import find_date
from caifeng.text.pseudonyms import pseudonym

_SCALES = (5, 10, 50, 100)
_CROWDED = 0.4
_LONG_PAGE = 10
_ANSWERING = re.compile(r"^回复(?:\s*@| )[^:：，。！？\n]{1,40}[:：]\s*")
_NOT_OWN_ID = "$subject"


class CommentColumns:
    """The columns of a list that hold the fields of a comment."""

    def __init__(self, listing: JsonList, context: Context) -> None:
        self.listing, self.context = listing, context
        self.named = self._is_named()
        self.text = listing.best("text", has_public_words) or self._prose()
        self.title = listing.best("title", _has_titles)
        self.time = time_column(listing, context.fetched)
        self.author = author_column(listing)
        self.likes = listing.best("likes", has_counts)
        self.stars = listing.best("stars", self._scale) or next(filter(_has_verdicts, listing.columns), None)
        self.id = id_column(listing, "$comment", never=_NOT_OWN_ID) or id_column(listing, "$comment post")

    def are_likely(self) -> bool:
        """Whether the list holds comments. They need more than a text, which banners and tips have too."""
        marks = sum(column is not None for column in (self.time, self.author, self.likes, self.stars))
        if not self.text or not (self.time or self.author or self.stars):
            return False
        if self.title and len(self.title.values) > len(self.text.values) / 2:
            rated = self.stars and self.author and (self.named or self.stars.name & {"star", "rating"})
            return bool(rated or (self.named and self.author and not self._are_posts()))
        if self.named:
            return marks > 1 or self.id is not None
        if not self.time and self.listing.best("price", has_counts):  # dishes have a name, a text and a rating too
            return False
        return marks > 1 and bool(self.author or self.stars) and not self._are_posts()

    def are_public(self) -> bool:
        """Whether they are no chat: they are rated, or named as comments, or a crowd wrote them under something.

        A group's messages can be liked too, and can name the one that they answer, as in `replyId`.
        """
        listing, asked = self.listing, self.context.words | words_along(self.listing.own_path)
        own = (column.name for column in (self.text, self.id) if column)
        if self.stars or asked.union(*own) & vocabulary("$comment"):
            return True
        if self.named and listing.words & vocabulary("$comment") - signs("answer"):
            return True
        ids = (words for path in self.context.parameters if "id" in (words := words_along(path)))
        is_under_something = bool(asked.union(*ids) & signs("commented"))
        crowd = self.author is not None and len(set(self.author.values)) > 2
        liked = bool(self.likes or "like" in listing.words)
        return crowd and ("floor" in listing.words or (liked and is_under_something))

    def read(self, ids: dict[int, str | None]) -> Iterator[Review]:
        """Yields the comments. `ids` maps the `id()` of each item read so far to its comment's id, and is added to."""
        listing, context = self.listing, self.context
        parents = listing.ranked("parent", self._may_be_parent) + list(filter(_is_quoted_id, listing.columns))
        subject = listing.best("subject_id", self._may_be_subject)
        variant = listing.best("variant", has_public_words)
        follow_up = listing.best("follow_up", _has_follow_ups)
        stars, total = self._stars_reader(), self._total()
        for item in listing.items:
            own = ids[id(item)] = cell(item, self.id, values.as_id)
            text, author = self._text_of(item), cell(item, self.author, lambda name: pseudonym(str(name)))
            published = cell(item, self.time, partial(values.as_time, now=context.fetched))
            if not (text or (published and (own or author))):  # a comment may be only a picture or a rating
                continue
            answered = [cell(item, column, values.as_id) for column in parents] + [ids.get(id(item.holder))]
            given = cell(item, self.stars, stars)
            extra: dict[str, object] = {}
            if published and not own and self._has_relative_time(item):
                extra.update(RELATIVE_TIME)
            if not given and (mark := cell(item, self.stars, values.number)):
                extra["rating_as_given"] = f"{mark:g}"
            yield Review(
                id=own,
                site=context.site,
                subject_id=context.subject_id or cell(item, subject, values.as_id),
                text=text or "",
                stars=given,
                published=published,
                author=author,
                likes=cell(item, self.likes, values.as_count),
                parent=next((parent for parent in answered if parent and parent != own), None),
                variant=cell(item, variant, values.line),
                follow_up=cell(item, follow_up, _said),
                total=total,
                extra=extra,
            )

    def _has_relative_time(self, item: JsonItem) -> bool:
        found = find_date(cell(item, self.time, str) or "", self.context.fetched)
        return bool(found and not found.absolute)

    def _text_of(self, item: JsonItem) -> str | None:
        text = cell(item, self.text, _said)
        title = cell(item, self.title, _said) if self.stars and self.title and len(self.title.path) < 3 else None
        return f"{title}\n{text}" if title and text and self._has_own_titles and title not in text else text

    @property
    def _has_own_titles(self) -> bool:
        """Whether the titles head the reviews themselves, and do not name what is reviewed."""
        title = self.title
        return bool(title and not words_along(title.path) & vocabulary("$subject") and len(set(title.values)) > 1)

    def _is_named(self) -> bool:
        """Whether the request, the list or its main fields are named for comments."""
        comment = vocabulary("$comment")
        if words_along(self.listing.own_path) & comment:
            return True
        main = vocabulary("id content text body")
        if any(column.name & comment and column.name & main for column in self.listing.columns if not column.path[1:]):
            return True
        return bool(self.context.words & comment)

    def _are_posts(self) -> bool:
        """Whether the items are posts: they count reposts or views, or come in a feed."""
        if words_along(self.listing.own_path) & vocabulary("$comment"):
            return False
        counted = (column.name for column in self.listing.columns if has_counts(column))
        spread = any(name & signs("post") and name & vocabulary("$count") for name in counted)
        feed = vocabulary("news article feed timeline status mblog flash")
        return spread or (not self.named and bool((words_along(self.listing.own_path) | self.context.words) & feed))

    def _prose(self) -> JsonColumn | None:
        """Finds the column with the most Chinese, for comments in which no key names the text."""
        other = vocabulary("$trim $seller $quoted $follow_up $subject name nick title time date")
        lengths = {
            sum(len(re.findall("[\u4e00-\u9fff]", str(value))) for value in column.values): column
            for column in self.listing.columns
            if self.named and not column.describes_writer and not words_along(column.path) & other
            if len(set(column.values)) > len(self.listing.items[:50]) / 2
        }
        longest = max(lengths, default=0)
        return lengths[longest] if longest and longest > 6 * len(lengths[longest].values) else None

    def _scale(self, column: JsonColumn) -> int | None:
        """Returns the top mark of a column of ratings: the one that the reply states, or else the least that fits."""
        if words_along(column.path[:-1]) & vocabulary("$person") or column.name == {"user", "star"}:
            return None  # the writer's own standing
        given = [values.number(value) for value in column.values]
        if None in given:
            return 5 if mostly(lambda value: isinstance(value, str) and parse_stars(value))(column) else None
        marks = [mark for mark in given if mark]
        if not marks or any(round(mark, 2) != mark for mark in marks):
            return None
        stated = self._stated_scales(column)
        scale = next((scale for scale in _SCALES if scale >= max(marks) and (not stated or scale in stated)), None)
        return scale if scale and (scale <= 10 or all(mark % 5 == 0 for mark in marks)) else None

    def _stated_scales(self, column: JsonColumn) -> list[float]:
        """Returns the top marks that the reply states, beside each rating or once for all."""
        beside = (other for other in self.listing.columns if other.path[:-1] == column.path[:-1])
        said = [(other.path, other.values[0]) for other in beside] + list(self.context.envelope.items())
        rating = vocabulary("star rating score rate")
        return [
            best
            for path, value in said
            if words_along(path[-1:]) & {"max", "best", "full", "scale"} and words_along(path[-2:]) & rating
            if (best := values.number(value)) in _SCALES and best
        ]

    def _settled_scale(self, column: JsonColumn) -> int | None:
        """Returns the top mark, or None if the marks could as well be the low ones of a longer scale."""
        column = self._across_lists(column)
        scale = self._scale(column)
        marks = [mark for value in column.values if (mark := values.number(value))]
        if not marks or self._stated_scales(column):
            return scale
        named_stars = bool(words_along(column.path) & {"star", "星级"})
        if scale == 5 and not named_stars and self._has_average_above_five():
            return 10
        if scale == 5:
            # Out of 10, marks would not crowd at 5 or reach it in a long page without passing it.
            fives = sum(mark > 4 for mark in marks)
            is_top = fives >= _CROWDED * len(marks) or (fives and len(marks) >= _LONG_PAGE)
            return scale if named_stars or is_top or max(marks) <= 1 else None
        if scale == 10 and named_stars and set(marks) == {10}:  # one star, where 50 is five
            return None
        return None if scale == 50 and all(mark % 20 == 0 for mark in marks) else scale

    def _across_lists(self, column: JsonColumn) -> JsonColumn:
        """Returns the marks of all the reply's lists of such comments. The hottest may show what the newest hide."""
        alike = (listing for listing in self.context.listings if self.text and self.text.path in listing.paths)
        marks = [value for listing in alike if (own := listing.paths.get(column.path)) for value in own.values]
        return column._replace(values=marks)

    def _has_average_above_five(self) -> bool:
        """Whether the reply gives the subject's own score, and that is out of 10."""
        return any(
            (words := words_along(path[-1:])) & {"score", "rating"}
            and words <= {"score", "rating", "avg", "average", "mean", "overall"}
            and not words_along(path[:-1]) & vocabulary("$person $seller")
            and 5 < (values.number(value) or 0) <= 10
            for path, value in self.context.envelope.items()
        )

    def _stars_reader(self) -> Callable[[Scalar], int | None]:
        scale = self._settled_scale(self.stars) if self.stars else None

        def read(value: Scalar) -> int | None:
            mark = values.number(value)
            if mark is None:
                return parse_stars(str(value))
            return max(1, int(mark * 5 / scale + 0.5)) if scale and 0 < mark <= scale else None

        return read

    def _may_be_parent(self, column: JsonColumn) -> bool:
        is_id = column.name & vocabulary("id rpid cid pid") or column.name <= {"parent", "root", "str"}
        return bool(is_id) and column != self.id and any(len(values.as_id(value) or "") > 1 for value in column.values)

    def _may_be_subject(self, column: JsonColumn) -> bool:
        return bool(column.name & {"id", "oid"}) and column != self.id and mostly(values.as_id)(column)

    def _total(self) -> int | None:
        """Returns how many comments the site says it has in all, as distinct from the size of a page."""
        said = [
            (score, total)
            for path, value in self.context.envelope.items()
            if (score := fit("total", path)) and (total := values.as_count(value)) is not None
            if total > len(self.listing.items) or (total == len(self.listing.items) and "total" in words_along(path))
            if "total" in words_along(path) or words_along(path[-1:]) & vocabulary("$comment all acount")
        ]
        return max(said)[1] if said and not self.listing.holder else None


def _is_quoted_id(column: JsonColumn) -> bool:
    """Whether the column is the `id` within a quoted copy of the comment that is answered."""
    around = words_along(column.path[:-1])
    quoted = around & vocabulary("$quoted target") and not around & vocabulary("$person $subject") - {"target"}
    return bool(quoted) and column.name - vocabulary("$comment") == {"id"}


def _has_titles(column: JsonColumn) -> bool:
    """Whether the column holds titles. A forum's `回复: <thread>` above each answer does not count."""
    answers = mostly(lambda value: str(value).startswith(("回复", "Re:", "RE:")))
    return "title" in column.name and has_public_words(column) and not answers(column)


def _has_verdicts(column: JsonColumn) -> bool:
    return not column.describes_writer and all(value in ("好评", "中评", "差评") for value in column.values)


def _has_follow_ups(column: JsonColumn) -> bool:
    return has_words(column) and bool(words_along(column.path) & vocabulary("$follow_up"))


def _said(value: Scalar) -> str | None:
    text = values.text(value if isinstance(value, str) else str(value))
    return _ANSWERING.sub("", text) or None if text else None
