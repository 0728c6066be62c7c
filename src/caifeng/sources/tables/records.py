"""Rows as records, of a kind that is given or told from the table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from statistics import median
from typing import Any, get_args

from caifeng.errors import UsageError
from caifeng.messages import Message, Option, msg
from caifeng.records import BEIJING, Kind, Offer
from caifeng.sources.site_names import SITE_NAMES
from caifeng.sources.tables import cells, names
from caifeng.sources.tables.choices import Choices, either
from caifeng.sources.tables.layout import Layout
from caifeng.sources.tables.table import Cells, Faults, Table
from caifeng.text.amounts import currency_in, currency_of_price

CONTENT = {"article": ("text", "title"), "film": ("title",), "review": ("text",), "offer": ("title",)}
"""A table needs a column for one of these."""
_SPECIFICATION = re.compile(r"\d ?(gb?|tb?|ml|l|kg|[cm]m|w|mah|英?寸|[克升匹斤片支袋盒瓶])(?![a-z])", re.IGNORECASE)
_LONGEST_USUAL_REVIEW = 300


def layout_of(table: Table, shape: str | None, choices: Choices, now: datetime, fields: Sequence[str] = ()) -> Layout:
    """Returns the table's layout for this shape, or else for the kind of record that it looks like."""
    chosen = choices.of_sheet(table.sheet).columns
    return Layout(table, shape, chosen, now, fields) if shape else _layout_by_content(table, chosen, now)


def _layout_by_content(table: Table, chosen: Mapping[str, str], now: datetime) -> Layout:
    """Returns the layout of the kind of record that explains the most columns."""
    kinds = [kind for kind in get_args(Kind) if chosen.keys() <= names.usual_names(kind).keys()]
    layouts = [Layout(table, kind, chosen, now) for kind in kinds or ["review"]]
    possible = [layout for layout in layouts if layout.fields.keys() & CONTENT[layout.shape]]
    most = max(map(_evidence, possible), default=-1)
    # If the kind that fits best lacks only its text, asking for that beats settling for another kind.
    nearest = max(layouts, key=lambda layout: (_explained(layout), layout.shape == "review"))
    listing = possible and nearest not in possible and "stars" not in nearest.fields and _one_each(nearest, "subject")
    if _explained(nearest) > most and not listing:
        return nearest
    best = {layout.shape: layout for layout in possible if _evidence(layout) == most}
    if len(best) == 1:
        return best.popitem()[1]
    if "review" in best:
        texts = _texts(best["review"], "text")
        wordy = median(map(len, texts or [""])) > _LONGEST_USUAL_REVIEW
        titled = "article" in best and "title" in best["article"].fields and "stars" not in best["review"].fields
        posts = "article" in best and "id" in best["article"].fields and _one_each(best["review"], "subject_id")
        return best["article" if "article" in best and (wordy or titled or posts) else "review"]
    if "article" in best and "text" in best["article"].fields:
        return best["article"]
    titles = _texts(best["offer"], "title") if "offer" in best else []
    if 3 * sum(bool(_SPECIFICATION.search(title)) for title in titles) > len(titles):
        return best["offer"]
    raise UsageError(
        msg(
            "{table}: its columns suit more than one kind of record. Say which with {options}.",
            table=table.name,
            options=either(Option("kind"), list(best)),
        )
    )


def lacks(shape: str) -> Message:
    """Returns the cause to give for a row without the content that its kind needs."""
    return msg("it has no text") if CONTENT[shape][0] == "text" else msg("it has no title")


def _explained(layout: Layout) -> float:
    """Scores a layout by its number of fields. A field that no header names counts for less.

    A column of prices speaks for offers even if none of its cells can be read.
    """
    has_unread_prices = "price" not in layout.fields and layout.has_header_for("price")
    return len(layout.fields) + has_unread_prices - 0.75 * len(layout.guessed)


def _evidence(layout: Layout) -> float:
    fields = layout.fields
    if layout.exported or layout.platform:
        return 100
    if layout.shape != "review":
        return _explained(layout)
    header = fields["text"]
    if "review" not in names.meaning(header) and (
        "text" in layout.guessed or names.rank(header, names.usual_names("article")["text"]) is not None
    ):
        return _explained(layout)
    # Reviews may come with many columns about their subject, and a list of films with one review of each.
    return _explained(layout) + bool(_texts(layout, "text")) * (1 if _one_each(layout, "subject") else 10)


def _one_each(layout: Layout, field: str) -> bool:
    """Whether every row has a value of its own."""
    values = _texts(layout, field) if field in layout.fields else []
    return len(set(values)) == len(values) > 0


def _texts(layout: Layout, field: str) -> list[str]:
    return [cells.verbatim(cell) for cell in layout.table.values(layout.fields[field])]


def record_fields(layout: Layout, faults: Faults) -> Iterator[tuple[int, Cells, dict[str, Any]]]:
    """As `Layout.read`, and adds the fields that follow from the whole table or from another cell."""
    if layout.exported:
        yield from layout.read(faults)
        return
    headers = layout.fields
    price, dated = headers.get("price"), headers.get("published") if "observed" in headers else None
    usual = currency_in(price or "")
    for number, row, fields in layout.read(faults, **_common_fields(layout)):
        if price and "currency" not in fields and (currency := currency_of_price(str(row.get(price))) or usual):
            fields["currency"] = currency
        if dated and "observed" in fields and "published" in fields and _is_relative(cell := row.get(dated)):
            fields["published"] = cells.time(cell, now=fields["observed"], order=layout.columns[dated].spelling)
        # Platforms mark a comment that answers the post itself with 0 or with its own id.
        if "parent" in fields and fields["parent"] in ("0", fields.get("id")):
            del fields["parent"]
        if "url" in fields:
            _settle_url(fields, layout)
        yield number, row, fields


def _common_fields(layout: Layout) -> dict[str, object]:
    common = {
        "site": layout.platform and layout.platform.site,
        "domain": layout.shape == "review" and _domain(layout),
    }
    return {field: value for field, value in common.items() if value}


def _settle_url(fields: dict[str, Any], layout: Layout) -> None:
    if layout.platform:
        fields["url"] = fields["url"].partition("?")[0]  # a token of the session, new in every export
        return
    if "?" in fields["url"]:
        from caifeng.sources.addresses import without_secrets

        fields["url"] = without_secrets(fields["url"])
    if "site" not in fields and (site := _site_of(fields["url"])):
        fields["site"] = site


def _is_relative(cell: Any) -> bool:
    """Whether a time may depend on when it was collected, as `昨天` and `5-1` do."""
    return isinstance(cell, str) and not cell[:4].isdecimal()


def _domain(layout: Layout) -> str | None:
    if "stars" in layout.fields and {"力荐", "推荐", "还行"}.intersection(_texts(layout, "stars")):
        return "film"
    return names.domain_of(layout.table.header)


def _site_of(url: str) -> str | None:
    found = re.match(r"https?://(?:[^/?#@]*@)?([\w.-]+)", url)
    if not found:
        return None
    host = found[1].lower()
    return SITE_NAMES.get(host.rpartition(".")[0].rpartition(".")[2], host)


def offers_in(column: Sequence[Any]) -> list[Offer]:
    """Reads cells that each hold a whole offer: an object, the JSON of one, or just a title."""
    as_object, by_header = cells.structure(dict[str, Any]), defaultdict(list)
    for number, cell in enumerate(cell or "" for cell in column):
        row = as_object(cell) or {"title": cell}
        by_header[tuple(row)].append((number, row))
    layouts = (Layout(Table("", iter(rows)), Offer.kind, {}, datetime.now(BEIJING)) for rows in by_header.values())
    found = {number: fields for layout in layouts for number, _, fields in record_fields(layout, Faults())}
    return [Offer(**{"title": "", **found[number]}) for number in range(len(column))]
