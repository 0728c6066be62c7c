"""What a reply leaves open stays unknown, and what may be the visitor's own is not kept."""

import json
from dataclasses import replace
from datetime import datetime

import pytest

from caifeng.records import BEIJING, Page
from caifeng.sources.captures import Capture, CapturedReply, read_capture
from caifeng.sources.reading import read_page, read_session

NOW = datetime(2026, 1, 1, tzinfo=BEIJING)
SEARCH, PRODUCT = "https://shop.example/search?q=x", "https://shop.example/goods/88001"
API = "https://shop.example/api/data"


def read(reply):
    return read_page(Page(url=API, body=json.dumps(reply).encode(), fetched=NOW)).records


def captured(url, html, reply, api=API):
    return read_capture(Capture(url, html=html, replies=(CapturedReply(api, json.dumps(reply)),)), NOW, None)[1].records


def goods(prices, key="price", **more):
    return [{"goodsId": 500 + n, "title": f"纯银手工茶壶 {n} 号", key: price, **more} for n, price in enumerate(prices)]


@pytest.mark.parametrize(
    ("items", "due"),
    [
        (goods([5900, 3800]), [None, None]),
        (goods([978, 1639]), [None, None]),
        (goods(["968", "1600"]), [None, None]),
        (goods([5900, 3800], "priceFen"), [59, 38]),
        (goods([5900, 38.5]), [5900, 38.5]),
        (goods(["¥5900", "¥3800"]), [5900, 3800]),
        (goods([59, 1290]), [59, 1290]),
        (goods([5900, 3800], marketPrice="69.00"), [59, 38]),
        (goods([5900, 3800], marketPrice="6900.00"), [5900, 3800]),
    ],
)
def test_a_price_is_known_only_with_its_unit(items, due):
    assert [offer.price for offer in read({"items": items})] == due


@pytest.mark.parametrize(
    ("drawn", "due"),
    [
        ("<p><i>¥</i><b>59</b>.00<p>¥38", [59, 38]),
        ("<p>￥5,900<p>3800元", [5900, 3800]),
        ("<p>满¥59包邮", [None, None]),
        ("<p>¥59 ¥38 ¥5900 ¥3800", [None, None]),
    ],
)
def test_the_page_as_drawn_settles_the_unit(drawn, due):
    assert [offer.price for offer in captured(SEARCH, drawn, {"items": goods([5900, 3800])})] == due


@pytest.mark.parametrize(
    ("key", "marks", "envelope", "due"),
    [
        ("score", [2, 4, 4], {}, [None] * 3),
        ("score", [5, 4, 2, 3], {}, [None] * 4),
        ("score", [2, 4, 4], {"maxScore": 10}, [1, 2, 2]),
        ("score", [2, 4, 4], {"maxScore": 5}, [2, 4, 4]),
        ("score", [2, 4, 8], {}, [1, 2, 4]),
        ("score", [5, 5, 2], {}, [5, 5, 2]),
        ("score", [5, 5, 2], {"avgScore": 6.1}, [3, 3, 1]),
        ("score", [5, 5, 2], {"avgScore": 4.8, "scoreCount": 7}, [5, 5, 2]),
        ("score", [5] + [2] * 9, {}, [5] + [2] * 9),
        ("score", [1, 1], {}, [1, 1]),
        ("star", [2, 4], {}, [2, 4]),
        ("star", [10, 10], {}, [None] * 2),
        ("star", [20, 40], {}, [None] * 2),
    ],
)
def test_stars_are_known_only_with_their_scale(key, marks, envelope, due):
    comments = [{"id": n + 1, "content": "剧情拖沓", "nick": "林溪", key: mark} for n, mark in enumerate(marks)]
    assert [review.stars for review in read({"comments": comments, **envelope})] == due


def test_a_dish_is_no_review():
    dish = {"name": "南瓜粥", "price": 10, "description": "甜粥", "rating": 100}
    assert "review" not in {record.kind for record in read({"foods": [dish]})}


def test_a_chat_beside_a_product_is_not_kept():
    said = {"id": 71, "content": "明晚来我家", "user": {"nickname": "林溪"}, "time": 1700000000}
    assert captured(PRODUCT, "<title>水壶</title>", {"list": [said]}) == ()
    for names, kept in ((["林溪"], 0), (["林溪", "阿禾", "林溪"], 0), (["林溪", "阿禾", "老周"], 3)):
        several = [said | {"id": 71 + n, "user": {"nickname": name}} for n, name in enumerate(names)]
        assert captured(PRODUCT, "<title>水壶</title>", {"list": [one | {"canReply": 1} for one in several]}) == ()
        liked = {"list": [one | {"likes": 0} for one in several]}
        assert len(captured(PRODUCT, "<title>水壶</title>", liked, f"{API}?goodsId=88001")) == kept


@pytest.mark.parametrize(
    ("request_", "fields", "kept"),
    [
        ("data", {"likes": 2}, 0),
        ("group/list?groupId=5521", {"likes": 2}, 0),
        ("data?roomId=5521", {"likes": 2, "goodsId": 88001}, 0),
        ("data", {"replyId": 70}, 0),
        ("data", {"replyId": 70, "replyContent": "几点", "likes": 2}, 0),
        ("data?skuId=88001", {"likes": 2}, 3),
        ("thread/list", {"likes": 2}, 3),
        ("data", {"floor": 2}, 3),
        ("data", {"parentCommentId": 70}, 3),
        ("reply/list", {}, 3),
    ],
)
def test_a_group_chat_is_not_kept_though_it_has_likes_and_answers(request_, fields, kept):
    said = [
        {"id": 71 + n, "content": f"明晚{n}点来我家", "user": {"nickname": name}, "time": 1700000000, **fields}
        for n, name in enumerate(["林溪", "阿禾", "老周"])
    ]
    assert len(captured(PRODUCT, "<title>水壶</title>", {"list": said}, f"https://shop.example/api/{request_}")) == kept


def test_one_list_of_a_reply_shows_the_scale_of_another():
    def comments(first, *marks):
        return [{"id": first + n, "content": "剧情拖沓", "nick": "林溪", "score": mark} for n, mark in enumerate(marks)]

    reviews = read({"hotComments": comments(10, 9, 10), "comments": comments(20, 5, 5, 2)})
    assert [review.stars for review in reviews] == [5, 5, 3, 3, 1]


def test_a_figure_without_a_unit_or_a_scale_is_kept_as_given():
    assert [offer.extra for offer in read({"items": goods([5900])})] == [{"price_as_given": "5900.00"}]
    [review] = read({"comments": [{"id": 1, "content": "剧情拖沓", "nick": "林溪", "score": 3}]})
    assert (review.stars, review.extra) == (None, {"rating_as_given": "3"})


def test_the_page_in_a_har_settles_the_unit():
    page = Page(url=SEARCH, body="<title>茶壶</title><p>¥59.00<p>¥38".encode(), fetched=NOW, received_by=SEARCH)
    reply = Page(url=API, body=json.dumps({"items": goods([5900, 3800])}).encode(), fetched=NOW, received_by=SEARCH)
    elsewhere = replace(reply, received_by=SEARCH + "y")
    prices = [[offer.price for offer in reading.records] for _, reading in read_session([page, reply, elsewhere])]
    assert prices == [[], [59, 38], [None, None]]


@pytest.mark.parametrize("name", ["footprints", "browseHistory", "favorites"])
def test_the_visitors_own_goods_beside_a_search_are_not_kept(name):
    assert captured(SEARCH, "<title>搜索</title>", {name: goods(["19.90", "5.00"])}) == ()


def test_an_order_is_known_by_its_layout_or_its_state():
    page = "<title>青禾商城</title><h1>青禾水壶</h1><p>￥99</p><button>加入购物车</button>"
    assert len(captured(PRODUCT, page + "<p>收货人须凭订单号查询实付款。", {})) == 1
    assert captured(PRODUCT, page + "<p>订单编号：81<p>收货人：林溪<p>实付款 ￥99", {}) == ()
    assert read_capture(Capture(PRODUCT, title="待收货", html=page), NOW, None)[1].records == ()
