import random
import tracemalloc
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from hypothesis import given
from hypothesis import strategies as st

from caifeng.shop.analysis.advice.history import history_of
from caifeng.shop.analysis.advice.neighbours import needs_words
from caifeng.shop.analysis.advice.personal import suggestions


class Rating(NamedTuple):
    user: str
    item: str
    rating: float | None
    time: datetime | None
    text: str | None = None


def history(rows):
    return history_of(*zip(*rows, strict=True))


def day(n):
    return datetime(2024, 1, 1, tzinfo=UTC) + timedelta(n)


def lists(rows, *users, limit=10):
    return {own.user: own for own in suggestions(history(rows), users, limit)}


def two_crowds():
    pick = random.Random(1)
    return [
        Rating(f"{crowd}-fan{user}", f"{crowd}{item}", 5, day(pick.random() * 100))
        for crowd in ("tea", "saw")
        for user in range(40)
        for item in pick.sample(range(12), 5)
    ]


def test_a_user_gets_what_people_like_them_chose_and_is_told_why():
    rows = two_crowds()
    found = lists(rows, limit=3)["tea-fan0"]
    assert [item[:3] for item in found.items] == ["tea"] * 3
    assert {reason.because_of for reason in found.reasons} <= {row.item for row in rows if row.user == "tea-fan0"}


def test_where_people_keep_to_their_crowds_another_crowds_best_sellers_stay_off_their_lists():
    pick, sales = random.Random(1), [1 / rank for rank in range(1, 21)]
    rows = [
        Rating(f"{crowd}-fan{user}", f"{crowd}{item}", 5, day(pick.random() * 100))
        for crowd in "abcdefghijklmnop"
        for user in range(60)
        for item in pick.choices(range(20), sales, k=8)
    ]
    own_crowds = [item[0] == user[0] for user, found in lists(rows).items() for item in found.items]
    assert sum(own_crowds) / len(own_crowds) > 0.95


def test_what_like_minded_people_disliked_comes_after_what_they_liked():
    given = {"a": {"phone": 5, "bad": 1}, "b": {"phone": 5, "bad": 1, "good": 5}, "c": {"phone": 5}}
    rows = [Rating(user, item, stars, None) for user, own in given.items() for item, stars in own.items()]
    assert lists(rows)["c"].items == ["good", "bad"]


def test_the_order_of_the_rows_does_not_matter():
    assert lists(two_crowds())["tea-fan0"].items == lists(two_crowds()[::-1])["tea-fan0"].items


def test_a_new_user_gets_what_is_liked_lately():
    rows = [
        Rating(f"{item}{n}", item, stars, day(when + n))
        for item, stars, when in (("old", 5, 0), ("good", 5, 300), ("bad", 1, 300))
        for n in range(30)
    ]
    found = lists(rows, "stranger")["stranger"]
    assert (found.new_user, found.items[0], found.reasons[0].ground) == (True, "good", "popular")


def test_review_text_links_items_that_share_no_user():
    texts = {"mine": "龙井 回甘 茶汤", "twin": "龙井 回甘 茶汤", "drill": "扭矩 钻头", "saw": "锯片 木工"}
    rows = [Rating(f"{item}{n}", item, 5, None, text) for item, text in texts.items() for n in range(3)]
    found = lists(rows)["mine0"]
    assert (found.items[0], found.reasons[0].ground, found.reasons[0].because_of) == ("twin", "same_words", "mine")


def test_texts_are_not_read_where_users_link_the_items():
    assert not needs_words(history(row._replace(text="龙井 回甘") for row in two_crowds()))


def test_among_many_items_a_list_is_the_same_whoever_else_is_asked_for():
    rows = two_crowds()
    alone = [Rating(f"lone{n}", f"rare{n}", 5, None) for n in range(3000)]
    whole = lists(rows + alone, limit=3)
    assert {item[:3] for item in whole["tea-fan0"].items} == {"tea"}
    assert lists(rows + alone, "tea-fan0", limit=3)["tea-fan0"] == whole["tea-fan0"]


def test_a_table_with_gaps_is_read_and_its_faults_are_named(workspace, tmp_path):
    lines = ['{"user": "a", "item": "x", "time": "2024-01-01"}'] * 600
    lines += '{"user": "b"}', '{"user": "b", "item": "y", "time": "soon", "rating": 5}'
    (file := tmp_path / "history.jsonl").write_text("\n".join(lines), encoding="utf-8")
    workspace.notify = (notes := []).append
    assert {own.user: own.items for own in workspace.shop.recommend_from(file)} == {"a": ["y"], "b": ["x"]}
    assert "row 602: time gives no time: soon" in notes[1]
    assert "1, from data row 601" in notes[2]


def test_what_a_user_disliked_is_never_the_reason():
    rows = [*two_crowds(), Rating("me", "tea1", 1, day(100)), Rating("me", "saw1", 5, day(100))]
    found = lists(rows, "me")["me"]
    assert found.items[0].startswith("saw")
    assert "tea1" not in {reason.because_of for reason in found.reasons}


def test_memory_does_not_grow_with_the_square_of_the_items():
    large = history(Rating(f"u{n // 4}", f"i{n % 20_000}", 4, day(n / 100)) for n in range(30_000))
    tracemalloc.start()
    [found] = suggestions(large, ["u1"], 10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(found.items) == 10
    assert peak < 100e6  # one dense matrix of items takes 1.6 GB


_ROWS = st.builds(
    Rating,
    st.sampled_from("abcd"),
    st.sampled_from("stuvwxyz"),
    st.none() | st.integers(-1, 10),
    st.none() | st.integers(0, 5).map(day),
    st.none() | st.sampled_from(["", "很好 推荐", "太差 退货"]),
)


@given(st.lists(_ROWS, min_size=1, max_size=25))
def test_lists_are_full_and_hold_nothing_twice_or_already_seen(rows):
    found = lists(rows, limit=3)
    assert set(found) == {row.user for row in rows}
    for user, own in found.items():
        unseen = {row.item for row in rows} - {row.item for row in rows if row.user == user}
        assert set(own.items) <= unseen
        assert len(set(own.items)) == len(own.items) == len(own.reasons) == min(3, len(unseen))
