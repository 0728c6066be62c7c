"""The general reader of JSON replies: it finds lists of comments, offers and stories by what their fields mean."""

from caifeng.messages import msg
from caifeng.records import Article, Offer, Reading, Record, Review
from caifeng.sources.document import Document
from caifeng.sources.jsonp import parse
from caifeng.sources.privacy import is_private_reply
from caifeng.sources.replies.comments import CommentColumns
from caifeng.sources.replies.context import Context
from caifeng.sources.replies.keys import vocabulary, words_along
from caifeng.sources.replies.listings import JsonItem, JsonList, listings_in
from caifeng.sources.replies.offers import OfferColumns
from caifeng.sources.replies.private import is_private_list, is_purchase
from caifeng.sources.replies.stories import StoryColumns

PRIVATE = msg("it holds a visitor's own messages, cart or orders, which are never kept")

_ENVELOPE = "code status success ok ret retcode errno errcode error err msg message cursor more api"


def read_json(document: Document) -> Reading:
    """Reads the comments of a reply, or else its offers, or else its stories.

    Returns:
        No records if the reply is broken or holds none. If it holds private lists, its `detail` is `PRIVATE`.
    """
    if is_private_reply(document.url or ""):
        return Reading(detail=PRIVATE)
    reader = _Reader(Context(document.url, document.page.fetched, parse(document.text), document.beside))
    reader.take_envelope()
    for listing in reader.context.listings:
        reader.take(listing)
    for kind in (Review, Offer, Article):
        # Lists overlap, as the hottest comments and the newest do.
        found = {(one.id or place): one for place, one in enumerate(reader.records) if isinstance(one, kind)}
        if found:
            return Reading(records=tuple(found.values()))
    return Reading(detail=PRIVATE if reader.met_private else None)


def is_table(text: str) -> bool:
    """Whether JSON is a user's own table and not a reply: no callback or status wraps it, and its rows are flat."""
    if (opening := text.lstrip("\ufeff \t\r\n")[:1]) == "[":
        return True
    value = parse(text) if opening == "{" else None
    if not isinstance(value, dict) or words_along(tuple(value)) & vocabulary(_ENVELOPE):
        return False
    rows = (item.row for listing in listings_in(value)[:1] for item in listing.items[:20])
    return not any(words_along(path[:-1]) & vocabulary("$person") for row in rows for path in row)


class _Reader:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.records: list[Record] = []
        self.met_private = False
        self._ids: dict[int, str | None] = {}
        self._threads: set[int] = set()
        """Lists of comments, within which only answers are looked for."""
        self._closed: set[int] = set()
        """Lists within which nothing more is looked for."""

    def take_envelope(self) -> None:
        """Reads the reply's outer object as a story, if it is one."""
        whole = JsonList((), None, [JsonItem(self.context.envelope, None)])
        if (story := StoryColumns(whole, self.context)).is_whole_story() and not is_private_list(
            whole, self.context.words
        ):
            self.records += story.read()

    def take(self, listing: JsonList) -> None:
        above = words_along(listing.own_path[-2:])
        is_answer = id(listing.holder) in self._threads
        trimming = above & vocabulary("$trim $picture") and not above & vocabulary("$comment $goods $story")
        if id(listing.holder) in self._closed or trimming or (is_answer and above & _not_answers()):
            self._closed.add(id(listing))
        elif not is_answer and is_private_list(listing, self.context.words):
            self._keep_out(listing)
        elif is_answer:
            self._threads.add(id(listing))
            if (answers := CommentColumns(listing, self.context)).are_likely():
                self._take_comments(answers)
        else:
            self._take_any(listing)

    def _take_any(self, listing: JsonList) -> None:
        comments, offers = CommentColumns(listing, self.context), OfferColumns(listing, self.context)
        are_offers = offers.are_likely()
        if (not are_offers or (comments.named and comments.author)) and comments.are_likely():
            # A page also loads the visitor's chats, which are texts with writers and times too.
            if self.context.beside is None or comments.are_public():
                self._take_comments(comments)
            else:
                self._keep_out(listing)
            return
        if are_offers and is_purchase(listing, self.context.envelope):
            self._keep_out(listing)
        elif (found := offers if are_offers else StoryColumns(listing, self.context)).are_likely():
            self.records += found.read()
            self._closed.add(id(listing))

    def _take_comments(self, comments: CommentColumns) -> None:
        self.records += comments.read(self._ids)
        # What stands under a rated review is mostly the seller's thanks, and no opinion of the goods.
        (self._closed if comments.stars else self._threads).add(id(comments.listing))

    def _keep_out(self, listing: JsonList) -> None:
        self.met_private = True
        self._closed.add(id(listing))


def _not_answers() -> frozenset[str]:
    return vocabulary("$quoted $seller $follow_up $person") - {"root"}
