import json

from hypothesis import given
from hypothesis import strategies as st

from caifeng.sources.picking import Html, Json

values = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ab0"), inner),
)


@given(values, st.lists(st.sampled_from("ab0"), max_size=3).map(".".join))
def test_any_path_into_any_json_gives_clean_texts(value, path):
    texts = Json.of_reply(f"callback({json.dumps({'a': value})});").texts(f"a.{path}")
    assert all(text and text == text.strip() for text in texts)


def test_a_list_stands_for_its_items_unless_a_number_picks_one():
    data = Json({"rows": [{"tags": ["a", "b"]}, {"tags": ["c"]}, None]})
    assert data.texts("rows.tags") == data.texts("$.rows[*].tags[]") == ("a", "b", "c")
    assert data.texts("$.rows[1].tags") == ("c",)


def test_json_too_deep_to_read_is_absent():
    assert Json.of_reply("[" * 100_000) is None


def test_items_may_nest_like_replies_but_not_without_end():
    assert len(Html.parse("<div><p>a</p>" * 5).each("div")) == 5
    assert len(Html.parse("<div><span>" * 2000).each("div")) == 30


def test_half_an_emoji_is_dropped():
    assert Json.of_reply('{"a": "好\\ud83d"}').text("a") == "好"


def test_paragraphs_follow_the_markup_and_not_the_source():
    html = Html.parse("<div id=a>一\n<b>二</b><br>三<p>四</p>五<script>x</script></div><p>六</p>")
    assert html.paragraphs("#a") == "一 二\n三\n四\n五"
