"""Shops: one search across them, and the same product side by side."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import TYPE_CHECKING, TypedDict, Unpack, get_args

from caifeng.batches import batched, several
from caifeng.errors import CaifengError, UsageError, check_choice
from caifeng.messages import Option, in_context, joined, msg
from caifeng.shop.results import Answer, Order, Price, PriceChange, Product, Related
from caifeng.store.folder import Columns, Data, File, Folder

if TYPE_CHECKING:
    from caifeng.locale import Language
    from caifeng.shop.analysis.advice.personal import Suggestions
    from caifeng.shop.results.advice import Advice, Comparison
    from caifeng.shop.results.points import ProductPoints
    from caifeng.store.database import Database

MOST_RESULTS = 1000
_PAIRS_AT_ONCE = 500
_MOST_PICKS, _MOST_SUGGESTIONS = 50, 100


class SearchOptions(TypedDict, total=False):
    limit: int
    each_offer: bool
    """Ranks offers, not products."""
    sort: Order
    brand: str | None
    shop: str | None
    """A site or a seller, or a part of its name."""
    least: Decimal | float | None
    most: Decimal | float | None
    """Bounds on the price in yuan. They replace those in the query."""
    opinion: float | None
    """The least, from 0 to 5."""


class ShopJobs:
    """The calls of `ws.shop`."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def match(self, pairs: Data, *, columns: Columns = None) -> Iterator[Related]:
        """Says whether the two offers of each row are the same, variants or different. It stores nothing.

        Args:
            pairs: A table with the columns `left` and `right`, and perhaps `id`.
            columns: Its headers by field, where they differ.

        Returns:
            The relation of each pair, with the evidence.

        Raises:
            CaifengError: The table cannot be read, or lacks a column.
        """
        from caifeng.inputs.rows import read_rows
        from caifeng.shop.analysis.matcher import relate
        from caifeng.shop.analysis.titles import read_offers
        from caifeng.shop.offers import vocabulary_of
        from caifeng.sources.tables.records import offers_in

        known = vocabulary_of(self._folder)
        for rows in batched(read_rows(self._folder, pairs, ("left", "right"), ("id",), columns), _PAIRS_AT_ONCE):
            offers = offers_in([row[side] for row in rows for side in ("left", "right")])
            read = zip(offers, read_offers(offers, known), strict=True)
            for row, (left, ours), (right, theirs) in zip(rows, read, read, strict=True):
                relation, evidence = relate(ours, theirs, known)
                yield Related(row["id"], relation, left.title, right.title, evidence)

    def products(self, *, least_offers: int = 1) -> Iterator[Product]:
        """Lists the stored offers, gathered into products.

        Args:
            least_offers: Leave out products with fewer offers.

        Returns:
            Each product, with its offers by variant.

        Raises:
            CaifengError: There is no workspace.
        """
        from caifeng.shop.search import whole_product
        from caifeng.store import groups

        db = self._current()
        return (whole_product(db, number) for number in groups.with_at_least(db, "product", least_offers))

    def product(self, name: str) -> Product:
        """Looks up one product.

        Args:
            name: Its id (`p3`), or an offer's name (`r12`), URL or id in its shop.

        Returns:
            The product, with all of its offers.

        Raises:
            NotFoundError: Nothing has this name.
            CaifengError: Offers of several products have it.
        """
        from caifeng.shop.search import whole_product

        return whole_product(self._folder.database(), self._named(name)[0])

    def history(self, record: int) -> list[Price]:
        """Gives an offer's price each time that it was seen.

        Args:
            record: The number of the offer, as in `Listing.record`.

        Returns:
            The prices, the oldest first. Those that need a coupon or a membership are left out.

        Raises:
            CaifengError: There is no workspace.
        """
        from caifeng.shop.tables.history import price_history

        return price_history(self._folder.database(), record)

    def price_changes(self, name: str) -> list[PriceChange]:
        """Lists every change in the prices of a product's offers.

        Args:
            name: A name that `product` takes.

        Returns:
            The changes variant by variant, and within a variant the newest first.

        Raises:
            NotFoundError: Nothing has this name.
        """
        from caifeng.shop.analysis.price_changes import changes

        return changes([(own, self.history(own.record)) for own in self.product(name).listings])

    def join(self, first: str, second: str) -> Product:
        """Records that two products are one. No later update parts them.

        Args:
            first: A name that `product` takes.
            second: Another.

        Returns:
            The joined product.

        Raises:
            NotFoundError: A name is unknown.
            UsageError: They are one product already.
        """
        from caifeng.store import decisions, ledger

        (ours, our_offer), (theirs, their_offer) = self._named(first), self._named(second)
        if ours == theirs:
            raise UsageError(msg("{first} and {second} are one product already.", first=first, second=second))
        db = self._folder.database()
        named_by = {ours: our_offer, theirs: their_offer}
        sides = {number: offer or ledger.founder(db, "product", number) for number, offer in named_by.items()}
        decisions.join(db, "product", sides)
        return self.product(f"r{sides[ours]}")

    def split(self, offer: str) -> Product:
        """Takes an offer out of its product. No later update puts it back.

        Args:
            offer: Its name (`r12`), URL or id in its shop.

        Returns:
            The offer's new product.

        Raises:
            NotFoundError: The name is unknown.
            UsageError: It names a product of several offers.
            CaifengError: The offer stands alone already.
        """
        from caifeng.store import decisions, groups

        number, own = self._named(offer)
        db = self._folder.database()
        members = groups.members_of(db, "product", number)
        if len(members) == 1:
            raise CaifengError(msg("{offer} is not with any other offer.", offer=offer))
        if own is None:
            several_offers = msg("{offer} has several offers. Name the one to take out, such as r{record}.")
            raise UsageError(several_offers.filled(offer=offer, record=members[-1]))
        decisions.split(db, "product", number, own)
        return self.product(f"r{own}")

    def search(
        self,
        query: str,
        *,
        live: bool = False,
        origins: Mapping[str, str] | None = None,
        **options: Unpack[SearchOptions],
    ) -> Answer:
        """Finds the stored products that answer a query.

        Args:
            query: Words, perhaps with a budget, as in `3000以内 手机`.
            live: First ask the shops, and store what they give.
            origins: Which shops to ask and where, as in `{"jd": "http://127.0.0.1:8000"}`.
            options: `limit`, `each_offer`, `sort`, `brand`, `shop`, `least`, `most` and `opinion`.

        Returns:
            How the query was read, and the products, each with every shop's offer.

        Raises:
            UsageError: The query has no words, or an option is out of range.
        """
        from caifeng.shop.analysis.queries import parse
        from caifeng.shop.offers import vocabulary_of
        from caifeng.shop.search import answer

        if not any(map(str.isalnum, query)):
            raise UsageError(msg("The query has no words. Try a kind, a brand or a model, as in 3000以内 手机."))
        _check(options)
        known = vocabulary_of(self._folder)
        if not live:
            return answer(self._current(options), known, None, query, options)
        from caifeng.shop.live import ask

        if not (words := parse(query, known).words):
            raise UsageError(msg("The shops need more than a budget. Add a kind, a brand or a model."))
        asked = ask(self._folder, words, origins)
        for shop in asked:
            self._folder.notify(joined([shop.shop, shop.problem or in_context("shop", "read.")], ": "))
        return replace(answer(self._current(options), known, None, query, options), asked=asked)

    def search_file(
        self, queries: Data, *, columns: Columns = None, **options: Unpack[SearchOptions]
    ) -> Iterator[Answer]:
        """Searches the stored products for each row of a table.

        Args:
            queries: A table with the column `query`, and perhaps `id`.
            columns: Its headers by field, where they differ.
            options: Those of `search`.

        Returns:
            An answer for each row.

        Raises:
            CaifengError: The table cannot be read, or a query is too long.
        """
        from caifeng.inputs.files import name_of
        from caifeng.inputs.rows import read_rows
        from caifeng.shop.offers import vocabulary_of
        from caifeng.shop.search import answer

        _check(options)
        known, db = vocabulary_of(self._folder), self._current(options)
        for row in read_rows(self._folder, queries, ("query",), ("id",), columns):
            try:
                yield answer(db, known, row["id"], row["query"] or "", options)
            except UsageError as error:
                fault = msg("{file}, query {id}: {error}", file=name_of(queries), id=row["id"], error=error)
                raise CaifengError(fault) from None

    def compare(self, names: Sequence[str]) -> Comparison:
        """Sets products side by side.

        Args:
            names: Two to eight, each a name that `product` takes or words to search for.

        Returns:
            Their prices, the prices' history, and buyers' opinion by aspect.

        Raises:
            UsageError: There are too few or too many, or two are one product.
            CaifengError: A name fits no product.
        """
        from caifeng.shop.advisor import compare

        return compare(self._folder, names)

    def recommend(
        self, need: str, *, limit: int = 5, least: Decimal | float | None = None, most: Decimal | float | None = None
    ) -> Advice:
        """Advises on a need from what buyers say.

        Args:
            need: Such as `3000以内 拍照好的手机`.
            limit: The most products, up to 50.
            least: The lowest price in yuan, in place of the need's own.
            most: The highest, likewise.

        Returns:
            The best products with the reasons for each, or else why there are none.

        Raises:
            UsageError: The need names no goods, or an option is out of range.
        """
        from caifeng.shop.advisor import recommend

        _check_limit(limit, _MOST_PICKS)
        _check({"least": least, "most": most})
        return recommend(
            self._folder, need, limit, *(None if own is None else Decimal(str(own)) for own in (least, most))
        )

    def points(self, name: str) -> ProductPoints:
        """Ranks what a product's buyers fault and praise.

        Args:
            name: A name that `product` takes, or words. Words also find goods that have reviews and no offer.

        Returns:
            Its commonest faults and strengths, counted by variant, by period and for up to three rivals.

        Raises:
            CaifengError: Nothing has this name, or fits these words.
        """
        from caifeng.shop.points import points

        return points(self._folder, name)

    def evidence(self) -> None:
        """Reads every stored review of goods that advice has not yet read. After a stop it goes on where it was.

        Raises:
            CaifengError: There is no workspace.
        """
        from caifeng.shop.index import EVIDENCE
        from caifeng.store import runner

        runner.update(self._folder, EVIDENCE)

    def recommend_from(
        self, history: Data, *, users: Sequence[str] = (), limit: int = 10, columns: Columns = None
    ) -> Iterator[Suggestions]:
        """Makes a personal list for each user of a table. It stores nothing.

        Args:
            history: A table of `user` and `item`, and perhaps `rating`, `time` and `text`.
            users: Only these, who may be new.
            limit: The length of a list, up to 100.
            columns: The headers by field, where they differ.

        Returns:
            For each user, items that they have not met, with a reason for each.

        Raises:
            CaifengError: The table cannot be read, or has no row with a user and an item.
        """
        from caifeng.shop.history import suggest

        _check_limit(limit, _MOST_SUGGESTIONS)
        return suggest(self._folder, history, several(users), limit, columns)

    def save(self, result: Advice | Comparison, output: File, *, language: Language = "zh") -> None:
        """Writes advice or a comparison as a page that works offline.

        Args:
            result: What `recommend` or `compare` returned.
            output: An `.html` file.
            language: Of the page.

        Raises:
            UsageError: `output` has another ending, or was imported.
            CaifengError: It cannot be written.
        """
        from caifeng.inputs.overwrites import write_page
        from caifeng.shop.views import page

        write_page(self._folder, output, lambda: page(result, language))

    def _current(self, options: SearchOptions | None = None) -> Database:
        """A search for single offers does not wait for them to be gathered into products."""
        from caifeng.shop.index import OFFERS, PRODUCTS
        from caifeng.store import runner

        runner.update(self._folder, OFFERS if options and options.get("each_offer") else PRODUCTS)
        return self._folder.database()

    def _named(self, name: str) -> tuple[int, int | None]:
        from caifeng.shop.products import named

        return named(self._current(), name)


def _check_limit(limit: int, most: int) -> None:
    if not 1 <= limit <= most:
        raise UsageError(msg("{option} must be from 1 to {most:,}.", option=Option("limit"), most=most))


def _check(options: SearchOptions) -> None:
    _check_limit(options.get("limit", 1), MOST_RESULTS)
    check_choice(Option("sort"), options.get("sort", "price"), get_args(Order))
    least, most = options.get("least") or 0, options.get("most")
    if not 0 <= float(least) <= float("inf" if most is None else most):
        bounds = {"least": Option("least", "--min-price"), "most": Option("most", "--max-price")}
        raise UsageError(msg("A price must be 0 or more, and {least} no more than {most}.", **bounds))
