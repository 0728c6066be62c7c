from collections import Counter

import pytest

from caifeng.records import Outcome
from caifeng.store import crawls, outcomes, parts
from caifeng.store.crawls import FoundUrl, Settled


@pytest.fixture
def db(workspace):
    db = workspace.database(create=True)
    urls = [f"https://{host}/{n}" for n in range(6) for host in ("a.example", "b.example:81")]
    for plan in "xy":
        crawls.add(db, crawls.begin(db, plan), [FoundUrl(url, n % 3, 0, None) for n, url in enumerate(urls)])
    for n, url in enumerate(urls[:9]):
        crawls.settle(db, 1, [Settled(url, Outcome.FAILED, f"cause {n}") if n % 3 else Settled(url, Outcome.STORED)])
    return db


@pytest.mark.parametrize(
    "change",
    [
        lambda db: crawls.reopen(db, 1, [Outcome.FAILED]),
        lambda db: crawls.start_over(db, 1),
        lambda db: crawls.carry_over(db, 1, 2),
        lambda db: crawls.carry_over(db, 1, crawls.begin(db, "z")),
        lambda db: crawls.add(db, 1, [FoundUrl("https://a.example/1", 0, 0, None)]),
        parts.drop_results,
    ],
)
def test_the_counts_follow_every_change(db, change):
    change(db)
    due = Counter((url.split("/")[2], outcome) for url, outcome in db.run("SELECT url, outcome FROM urls"))
    assert {(host, outcome): count for host, outcome, count in outcomes.by_host(db)} == due


def test_urls_are_listed_in_the_order_visited_with_the_latest_cause(db):
    assert [one.url[-1] for one in outcomes.of_host(db, None, "a.example", 1, 3)] == ["1", "2", "3"]
    assert [one.detail for one in outcomes.of_host(db, Outcome.FAILED, None, 4, 9)] == ["cause 7", "cause 8"]
    assert outcomes.latest_cause(db, "b.example:81", Outcome.FAILED) == ("https://b.example:81/3", "cause 7")


@pytest.mark.parametrize("host", [None, "a.example"])
def test_every_page_of_the_list_is_a_slice_of_the_whole(db, host):
    whole = outcomes.of_host(db, None, host, 0, 99)
    assert [outcomes.of_host(db, None, host, n, 3) for n in range(12)] == [whole[n : n + 3] for n in range(12)]
