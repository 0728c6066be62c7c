from collections import namedtuple
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from caifeng import Article, CaifengError, Offer, Review, UsageError, Workspace
from caifeng.inputs.rows import read_records
from caifeng.records import BEIJING

TEXTS = ["屏幕很好，但是电池不行", None, "华为在深圳发布新手机，非常满意"]
IDS = ["1", "2", "3"]
Said = namedtuple("Said", "text")


def read(data, cls=Review, columns=None):
    return list(read_records(Workspace("nowhere"), data, cls, columns))


@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        iter,
        np.array,
        pd.Series,
        pl.Series,
        lambda texts: pd.Series(texts, index=[9, 4, 4], name=0, dtype="string"),
        lambda texts: pd.DataFrame({"评论内容": texts, 0: [1, 2, 3]}, index=[9, 4, 4]),
        lambda texts: pd.DataFrame(texts),
        lambda texts: pl.DataFrame({"评论内容": texts}),
        lambda texts: pl.LazyFrame({"text": texts}),
        lambda texts: {"text": texts},
        lambda texts: [{"comment": text} for text in texts],
        lambda texts: map(Said, texts),
        lambda texts: [Review(text=text or "") for text in texts],
    ],
)
def test_every_form_gives_the_same_rows(form):
    assert [(one.id, one.text) for one in read(form(TEXTS))] == [
        (id, t or "") for id, t in zip(IDS, TEXTS, strict=True)
    ]


@given(st.lists(st.none() | st.text([*'好a1 "{[\\\n\r\0\u2028😀']), max_size=5))
def test_any_texts_come_back_verbatim_and_in_step(texts):
    assert [one.text for one in read(texts)] == [text or "" for text in texts]


def test_half_of_an_emoji_spoils_nothing_else():
    assert [one.text[:2] for one in read(["很好\ud83d", "不好"])] == ["很好", "不好"]


def test_typed_cells_and_their_gaps_are_read():
    noon = datetime(2024, 5, 1, 12, tzinfo=BEIJING)
    frame = pd.DataFrame(
        {
            "id": [10**17 + 1, 7],
            "text": ["很好", "很差"],
            "stars": [5, np.nan],
            "likes": pd.array([3, None], dtype="Int64"),
            "published": pd.to_datetime(["2024-05-01 12:00", None]),
        }
    )
    in_utc = frame.assign(published=frame["published"].dt.tz_localize(BEIJING).dt.tz_convert("UTC"))
    for data in (frame, frame.set_index("id"), frame.set_index("id", drop=False), in_utc, frame.to_dict("records")):
        found = [(one.id, one.stars, one.likes, one.published) for one in read(data)]
        assert found == [("100000000000000001", 5, 3, noon), ("7", None, None, None)]
    [offer] = read([{"title": np.str_("电饭煲"), "price": Decimal("299.90"), "sales": np.int64(8)}], Offer)
    assert (offer.title, offer.price, offer.sales) == ("电饭煲", Decimal("299.90"), 8)


def test_the_name_of_a_series_tells_titles_from_texts():
    assert read(pd.Series(["大桥合龙"], name="标题"), Article)[0].title == "大桥合龙"
    assert read(pd.Series(["大桥合龙"], name="x"), Article)[0].text == "大桥合龙"


@pytest.mark.parametrize("library", [pd, pl])
def test_a_frame_without_texts_names_its_columns_and_the_remedy(library):
    frame = library.DataFrame({"price": [1, 2], "n": [3, 4]})
    with pytest.raises(CaifengError, match=r'^DataFrame has no column .* columns=\{"text": …\}. .*: price, n\.$'):
        read(frame)
    assert [one.text for one in read(frame, columns={"text": "n"})] == ["3", "4"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (["a.csv", "b.xlsx"], "a.csv names a file"),
        ([Path("a")], "a names a file"),
        ({"很好"}, "not set"),
        (b"text", "not bytes"),
        (7, "not int"),
        ([b"text"], "row 1: bytes is neither"),
        (["很好", ("很好", 5)], "row 2: its 2 values have no names"),
        ({"text": ["很好"], "stars": [1, 2]}, "differ in length"),
        (pd.DataFrame([["好", "差"]], columns=["text", "text"]), "two columns of one name"),
    ],
)
def test_what_is_no_table_is_refused(data, cause):
    with pytest.raises(UsageError, match=cause):
        read(data)


def test_a_string_is_a_path():
    with pytest.raises(CaifengError, match="很好用 cannot be read"):
        read("很好用")


ANALYSES = {
    "positive": lambda ws, data: ws.reviews.score(data),
    "opinions": lambda ws, data: ws.reviews.aspects(data),
    "emotion": lambda ws, data: ws.reviews.emotions(data),
    "theme": lambda ws, data: ws.reviews.themes(data),
    "topic": lambda ws, data: ws.topics.detect(data),
    "novelty": lambda ws, data: ws.topics.new_events(data),
    "on_topic": lambda ws, data: ws.topics.track(data, phrase="华为手机"),
    "people": lambda ws, data: ws.topics.names_in(data),
    "tone": lambda ws, data: ws.topics.tone(data, subject="华为"),
    "starts": lambda ws, data: ws.topics.segment(data),
    "tags": lambda ws, data: ws.film.tag(data),
    "match": lambda ws, data: ws.film.match(data, data),
    "relation": lambda ws, data: ws.shop.match(pd.DataFrame({"left": data, "right": data})),
}


@pytest.mark.parametrize("column", ANALYSES)
def test_an_analysis_gives_real_columns_in_step_and_stores_nothing(column, workspace):
    results = list(ANALYSES[column](workspace, pd.Series(TEXTS)))
    for frame in (pd.DataFrame(results), pl.DataFrame(results)):
        assert list(frame["id"]) == IDS
        assert column in frame.columns
    assert not list(ANALYSES[column](workspace, pd.Series([])))  # and not those of the workspace
    assert not workspace.path.exists()


def test_pairs_are_left_and_right(workspace):
    pairs = [("青岚 Q7 手机 8+256GB", "青岚Q7 手机 8G+256G"), ("青岚 Q7 手机", "暖禾 F40 电饭煲")]
    assert [one.relation for one in workspace.shop.match(pairs)] == ["same", "different"]


def test_a_frame_gives_what_its_file_gives(workspace, tmp_path):
    frame = pd.DataFrame({"评论": ["物流很快，非常满意", "电池不行"] * 2, "店": [*"甲甲乙乙"], "评分": [5, 1, 4, 2]})
    frame.to_csv(file := tmp_path / "评论.csv", index=False)
    ours, theirs = (workspace.reviews.report(data, by="店") for data in (frame, file))
    assert (ours.overall.stance, ours.groups) == (theirs.overall.stance, theirs.groups)
    (output := tmp_path / "out.csv").touch()
    assert workspace.reviews.write_scores(output, iter(frame.to_dict("records"))) == 4
    assert pd.read_csv(output)[["店", "sentiment"]].values.tolist()[:2] == [["甲", "positive"], ["甲", "negative"]]


def test_an_imported_frame_is_known_again_and_can_be_undone(workspace):
    frame = pl.DataFrame({"商品名称": ["暖禾 F40 电饭煲 4L", "青岚 Q7 手机 8+256GB"], "价格": [345.5, 2549.0]})
    first, again, other = map(workspace.import_file, (frame, frame.to_dicts(), ["物流很快，非常满意", "电池不行"]))
    assert (first.file, first.new, again.new, other.new) == ("DataFrame", 2, 0, 2)
    assert [row["price"] for row in workspace.export("offers")] == [Decimal("345.5"), 2549]
    assert workspace.import_file(["另一条评论，也很满意", "电池还是不行"]).new == 2  # another list corrects nothing
    workspace.imports.undo(other.id)
    assert [row["text"] for row in workspace.export("reviews")] == ["另一条评论，也很满意", "电池还是不行"]
    assert workspace.import_file([]).id is None


def test_offers_of_several_shapes_in_one_column_keep_their_rows(workspace):
    pairs = [
        {"left": {"商品名称": "罗技 G304 鼠标", "价格": "199"}, "right": "罗技 G304 无线鼠标"},
        {"left": "华为 P70 手机", "right": {"title": "小米 14 手机"}},
        {"left": {"商品名称": "索尼 XM5 耳机", "价格": "1999"}, "right": None},
    ]
    assert [(one.left, one.right) for one in workspace.shop.match(pairs)] == [
        ("罗技 G304 鼠标", "罗技 G304 无线鼠标"),
        ("华为 P70 手机", "小米 14 手机"),
        ("索尼 XM5 耳机", ""),
    ]
