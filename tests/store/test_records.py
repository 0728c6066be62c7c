from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from tempfile import TemporaryDirectory

from hypothesis import given
from hypothesis import strategies as st

from caifeng import Workspace
from caifeng.records import BEIJING, Article, Film, Offer, Record, Review
from caifeng.store import records, revisions
from caifeng.store.records import Added

MONDAY = datetime(2026, 3, 2, 9, tzinfo=BEIJING)
KETTLE = Offer(id="7", url="https://shop.example/7", title="电水壶", price=Decimal("99.90"), brand="青禾")


def add(db, *some, days=0):
    return records.add(db, records.pack(some, "test", MONDAY + timedelta(days)))


def test_a_record_comes_back_whole(db):
    film = Film(title="雾港", year=2020, cast=("甲", "乙"), rating=0.0, extra={"备注": "好"})
    add(db, film, KETTLE)
    assert [s.record for s in records.changed(db, 0, Record)] == [replace(r, observed=MONDAY) for r in (film, KETTLE)]


def test_seeing_a_record_again_changes_nothing_but_its_time(db):
    assert add(db, KETTLE) == Added(new=1)
    revision = revisions.latest(db)
    assert add(db, KETTLE, days=1) == Added(known=1)
    assert revisions.latest(db) == revision
    assert records.get(db, 1).observed == MONDAY + timedelta(1)


def test_a_later_price_is_added_and_nothing_is_erased(db):
    add(db, KETTLE)
    assert add(db, replace(KETTLE, price=Decimal(79), brand=None), days=1) == Added(updated=1)
    offer = records.get(db, 1)
    assert (offer.price, offer.brand) == (79, "青禾")
    assert [value for _, value in records.history(db, 1, "price")] == ["99.90", "79"]


def test_a_price_that_is_not_seen_again_keeps_its_age_and_a_new_one_ends_old_coupons(db):
    add(db, replace(KETTLE, conditional_prices={"coupon": Decimal(89)}))
    add(db, replace(KETTLE, price=None), days=5)
    assert (records.get(db, 1).price, records.get(db, 1).observed) == (KETTLE.price, MONDAY)
    add(db, replace(KETTLE, price=Decimal(120)), days=6)
    assert records.get(db, 1).conditional_prices == {}


def test_two_files_numbered_from_one_do_not_collide(db):
    url = "https://shop.example/7"
    assert add(db, Review(id="1", url=url, text="好用"), Review(id="1", url=url, text="漏水")) == Added(new=2)


def test_reviews_are_found_by_subject(db):
    add(db, Review(text="好看", subject="雾港"), Review(text="难看", subject="晴川"))
    assert [s.record.text for s in records.scan(db, Review, subject="雾港")] == ["好看"]


def test_the_pages_of_a_split_article_are_joined_in_order(db):
    for part in (2, 10, 1, 2):
        add(db, Article(id="a", url="https://news.example/a", text=f"第{part}页", part=part))
    assert [s.record.text for s in records.scan(db, Article)] == ["第1页\n第2页\n第10页"]


@given(st.permutations(range(5)))
def test_the_newest_price_wins_in_any_order_of_arrival(days):
    with TemporaryDirectory() as folder, Workspace(folder) as workspace:
        db = workspace.database(create=True)
        for day in days:
            add(db, replace(KETTLE, price=Decimal(100 + day)), days=day)
        assert records.get(db, 1).price == 104
        assert len(records.history(db, 1, "price")) == 5
