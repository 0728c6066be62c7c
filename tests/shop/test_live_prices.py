"""Prices that a shop serves apart from its pages, and pages that it refuses."""

from datetime import datetime
from decimal import Decimal
from functools import partialmethod

import pytest

from caifeng.crawl.plan import Plan, Run
from caifeng.crawl.scope import Scope
from caifeng.records import BEIJING, Link, Offer
from caifeng.store import records

CARD = """<div class="product-box"><span class="def-price"></span><div class="title-selling-point">
<a href="//product.suning.com/0000000000/{0}.html">听涛 T{0} 蓝牙耳机</a></div></div>"""
PRODUCT = """<title>听涛 T1 蓝牙耳机-苏宁易购</title><h1 id="itemDisplayName">听涛 T1 蓝牙耳机</h1>
<link rel="canonical" href="https://product.suning.com/0000000000/1.html">"""
REFUSED = 403, {}, ""


def priced(yuan):
    return f'pcData({{"data": {{"price": {{"saleInfo": [{{"netPrice": "{yuan}"}}]}}}}}})'


@pytest.fixture
def suning(serve, monkeypatch):
    monkeypatch.setattr(Run, "__init__", partialmethod(Run.__init__, delay=0))
    monkeypatch.setattr("caifeng.crawl.visitor._REST_AFTER_REFUSAL", 0)
    found = "<title>耳机-苏宁易购</title>" + "".join(map(CARD.format, range(1, 13)))
    return serve({"/%E8%80%B3%E6%9C%BA/": found, "/item": PRODUCT}, priced(459))


def search(workspace, suning):
    answer = workspace.shop.search("耳机", live=True, origins={"suning": suning.origin}, each_offer=True, limit=99)
    return [one.listings[0].offer.price for one in answer.results], answer.asked[0].problem


def test_a_live_search_gets_todays_prices_of_the_first_offers(workspace, suning):
    for yuan in (459, 399):
        suning.otherwise = priced(yuan)
        prices, problem = search(workspace, suning)
        assert (prices.count(yuan), prices.count(None), problem) == (10, 2, None)
    assert len(suning.paths) == 2 * 11


def test_refused_prices_are_named_with_the_page_to_open(workspace, suning):
    suning.otherwise = REFUSED
    prices, problem = search(workspace, suning)
    assert prices == [None] * 12
    assert f"not all of their prices. Open {suning.home}%E8%80%B3%E6%9C%BA/ in your browser" in problem


def test_a_price_on_another_host_belongs_to_its_page():
    scope = Scope(Plan(seeds=("https://product.suning.com/0/1.html",), depth=0))
    price, entry = (Link("https://pas.suning.com/p", role=role) for role in ("price", "entry"))
    assert scope.admitted([price, entry], parent_depth=0) == [price]


@pytest.fixture
def next_round(workspace, suning, db):
    settings = f'[prices.buds]\noffers = "{suning.home}item"\nunder = 400\n[watch]\ndelay = 0\nlanguage = "en"\n'
    (workspace.path / "caifeng.toml").write_text(settings, encoding="utf-8")

    def next_round(reply):
        suning.otherwise = reply
        for change in (
            "urls SET visited = visited",
            "history SET observed = observed",
            "records SET observed = observed",
        ):
            db.run(f"UPDATE {change} - 7 * 3600")
        return workspace.watch.once()

    return next_round


def test_a_watch_asks_for_the_price_in_every_round(next_round):
    rounds = [next_round(priced(yuan)) for yuan in (459, 459, 399)]
    assert [[alert.title for alert in done.alerts] for done in rounds] == [[], [], ["At your price: buds, ¥399"]]
    assert [done.problems for done in rounds] == [()] * 3


@pytest.mark.parametrize("page", [PRODUCT, REFUSED], ids=["price", "page"])
def test_a_refused_watch_offers_its_link_until_the_user_has_opened_it(next_round, workspace, suning, db, page):
    next_round(priced(459))
    suning.pages["/item"] = page
    [problem] = next_round(REFUSED).problems
    assert "status 403" in problem
    assert f"Open {suning.home}item in your browser" in problem
    assert workspace.watch.watched()[0].link == suning.home + "item"
    url = "https://product.suning.com/0000000000/1.html"
    seen = Offer(id="1", site="suning", url=url, title="听涛 T1 蓝牙耳机", price=Decimal(389))
    records.add(db, records.pack([seen], url, datetime.now(BEIJING)))
    assert workspace.watch.watched()[0].link is None
    assert [alert.kind for alert in workspace.watch.once().alerts] == ["under"]
