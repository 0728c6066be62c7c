import json
from datetime import datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caifeng.records import BEIJING, Page
from caifeng.sources.document import Document
from caifeng.sources.markup import read_markup
from caifeng.text.pseudonyms import pseudonym

URL = "http://shop.example:8080/p/1"
NAME = "青禾电热水壶 1.5L"
HEAD = f"<title>{NAME} - 青禾商城</title><h1>{NAME}</h1>"
REVIEW = {"@type": "Review", "reviewBody": "很好", "author": {"name": "林溪"}, "datePublished": "2024-05-01"}


def read(markup):
    return read_markup(Document(Page(url=URL, body=markup.encode(), fetched=datetime(2026, 1, 1, tzinfo=BEIJING))))


def json_ld(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def product(name=NAME, price="99.00", **more):
    return {"@type": "Product", "name": name, "offers": {"price": price, "priceCurrency": "CNY"}} | more


def test_a_product_and_its_reviews():
    offers = {"price": 99, "availability": "https://schema.org/InStock", "seller": {"name": "青禾店"}}
    ratings = {"ratingValue": "96", "bestRating": "100", "reviewCount": "2万+"}
    reviews = [REVIEW | {"reviewRating": {"ratingValue": 4}}]
    offer, review = read(
        json_ld({"@graph": [product(offers=offers, brand={"name": "青禾"}, aggregateRating=ratings, review=reviews)]})
    )
    assert (offer.id, offer.url, offer.site, offer.title) == (URL, URL, "shop.example:8080", NAME)
    assert (offer.price, offer.in_stock, offer.seller, offer.brand, offer.rating) == (99, True, "青禾店", "青禾", 4.8)
    assert (review.text, review.stars, review.subject_id, review.domain, review.total) == (
        "很好",
        4,
        URL,
        "shop",
        20_000,
    )
    assert (review.author, review.published.day) == (pseudonym("林溪"), 1)


def test_a_film_and_its_reviews():
    movie = {
        "@type": "Movie",
        "name": "山河远",
        "genre": "剧情, 家庭",
        "director": [{"name": "周舟"}],
        "duration": "PT2H5M",
        "datePublished": "2019-03-22",
        "sameAs": "https://www.imdb.com/title/tt0000001/",
        "aggregateRating": {"ratingValue": 4.1, "bestRating": 5, "ratingCount": 120},
        "review": REVIEW | {"reviewRating": {"ratingValue": 8, "bestRating": 10}},
    }
    film, review = read(json_ld(movie))
    assert (film.title, film.year, film.minutes, film.rating, film.imdb) == ("山河远", 2019, 125, 8.2, "tt0000001")
    assert (film.genres, film.directors, review.stars, review.domain) == (("剧情", "家庭"), ("周舟",), 4, "film")


def test_microdata_keeps_nested_things_apart():
    offer, review = read(
        f"<div itemscope itemtype=https://schema.org/Product><p itemprop=brand itemscope><b itemprop=name>青禾</b></p>"
        f"<h1 itemprop=name>{NAME}</h1><div itemprop=offers itemscope><span itemprop=price>￥5,299.00</span>"
        "<link itemprop=availability href=https://schema.org/OutOfStock></div>"
        "<div itemprop=review itemscope itemtype=https://schema.org/Review><p itemprop=reviewBody>很好</p></div></div>"
    )
    assert (offer.title, offer.brand, offer.price, offer.in_stock, review.text) == (NAME, "青禾", 5299, False, "很好")


def test_a_recommended_product_is_not_the_pages_own():
    (offer,) = read(HEAD + json_ld([product("青禾保温杯", "39", url="/p/2"), product()]))
    assert (offer.title, offer.price) == (NAME, 99)


def test_the_products_of_a_list_have_their_own_addresses():
    items = [{"@type": "ListItem", "url": f"/p/{n}", "item": product(f"水壶{n}")} for n in (2, 3)]
    offers = read(json_ld({"@type": "ItemList", "itemListElement": items}))
    assert [offer.id for offer in offers] == [URL[:-1] + "2", URL[:-1] + "3"]


def test_a_review_on_a_page_of_its_own():
    (review,) = read(json_ld(REVIEW | {"itemReviewed": {"@type": "Movie", "name": "山河远", "url": "/f/7"}}))
    assert (review.subject, review.subject_id, review.url) == ("山河远", "http://shop.example:8080/f/7", URL)


@pytest.mark.parametrize(
    ("price", "due"),
    [("24.990", "24990"), (24.99, "24.99"), ("71,91 € 79,90 €", "71.91"), ("0", None), ("-1.00", None)],
)
def test_prices(price, due):
    assert read(json_ld(product(price=price)))[0].price == (due and Decimal(due))


def test_open_graph():
    tags = {"og:title": NAME, "product:price:amount": "99", "product:price:currency": "TWD"}
    (offer,) = read("".join(f'<meta property="{name}" content="{value}">' for name, value in tags.items()))
    assert (offer.title, offer.price, offer.currency) == (NAME, 99, "TWD")


@pytest.mark.parametrize(
    "rest", ["<button>加入购物车</button>", json_ld(product(price=None)), json_ld(product(price="199"))]
)
def test_the_visible_price_is_the_one_that_anyone_pays(rest):
    prices = "<p>运费：¥8</p><p><del>¥199</del></p><p>会员价 ¥89</p><p><i>¥</i><b>99</b><i>.50</i></p>"
    (offer,) = read(f"<p>购物车 ¥12</p>{HEAD}{prices}{rest}")
    assert (offer.title, offer.price, offer.list_price, offer.currency) == (NAME, Decimal("99.50"), 199, "CNY")


@pytest.mark.parametrize(
    "markup",
    [
        "",
        HEAD + "<p>售价99元。</p>",
        HEAD + "<p>¥99 <button>加入购物车</button></p>" * 6,
        HEAD + "<p>¥9\ue123 <button>加入购物车</button></p>",
        "<title>今日新闻</title>" + json_ld([{"@type": "NewsArticle"}, product()]),
        '<script type="application/ld+json">{"@type": "Product", </script>',
        '<script type="application/ld+json">' + "[" * 100_000 + "</script>",
    ],
    ids=["empty", "no button", "list", "font", "article", "broken", "deep"],
)
def test_nothing_to_find(markup):
    assert read(markup) == []


NAMES = st.sampled_from(
    [
        "@type",
        "name",
        "url",
        "offers",
        "price",
        "review",
        "reviewRating",
        "ratingValue",
        "bestRating",
        "aggregateRating",
        "image",
        "item",
        "duration",
    ]
)
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(["Product", "Movie", "9", "\ud83d", ""]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=4),
    max_leaves=8,
)


@given(st.sampled_from(["Product", "Movie"]), st.dictionaries(NAMES, VALUES))
def test_any_shape_of_value_is_read_or_passed_over(kind, properties):
    assert read(json_ld(properties | {"@type": kind, "name": NAME}))[0].title == NAME
