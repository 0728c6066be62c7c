import csv
import io
import json

import pytest

from caifeng.records import BEIJING
from caifeng.text.pseudonyms import pseudonym


@pytest.fixture
def said(workspace):
    messages = []
    workspace.notify = messages.append
    return messages


@pytest.fixture
def stored(workspace, tmp_path):
    def stored(content, what="reviews"):
        (tmp_path / "t.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        workspace.import_file(tmp_path / "t.csv")
        return list(workspace.export(what))

    return stored


def as_csv(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def test_a_relative_time_counts_from_its_own_row(stored):
    rows = stored("评论,时间,采集时间\n好,昨天 12:30,2023-06-01 10:00\n差,昨天 12:30,2022-01-01\n中,5-1,2021-06-01\n")
    days = [f"{row['published'].astimezone(BEIJING):%F %H}" for row in rows]
    assert days == ["2023-05-31 12", "2021-12-31 12", "2021-05-01 00"]


def test_a_currency_comes_from_the_cell_or_else_the_header(stored):
    rows = stored("商品名称,价格(港币)\n甲,4999\n乙,US$799\n丙,￥99/月\n", "offers")
    assert [(row["price"], row["currency"]) for row in rows[:2]] == [(4999, "HKD"), (799, "USD")]
    assert (rows[2]["price"], rows[2]["extra"]) == (None, {"价格(港币)": "￥99/月"})


@pytest.mark.parametrize(
    ("cell", "dates"),
    [
        ("上映时间：1994-9-10", ["1994-09-10"]),
        ("1994年9月10日（中国大陆） / 1995/1/2(美国)", ["1994-09-10(中国大陆)", "1995-01-02(美国)"]),
        ("1994-09-10 中国香港上映", ["1994-09-10(中国香港)"]),
        ("Sep 10, 1994", ["1994-09-10"]),
        ("34587", ["1994-09-10"]),
        ("19940910", ["1994-09-10"]),
        ("1994(美国)", ["1994(美国)"]),
    ],
)
def test_release_dates(stored, cell, dates):
    [film] = stored(as_csv(["片名", "上映日期"], ["长夏", cell]), "films")
    assert list(film["release_dates"]) == dates


PRIVATE = {
    "手机": "13800138000",
    "電話": "2345 6789",
    "联系人": "张三",
    "地址": "北京市朝阳区某路1号",
    "旺旺": "zhang3",
    "微信号": "zs_88",
    "contactName": "Li Si",
    "备用": "li@mail.example",
    "其他": "11010119900307123X",
    "字段9": "上海市静安区某路12号3室",
    "名称链接": "https://www.douban.com/people/zs/",
}
PUBLIC = {"订单号": "13800138999", "手机型号": "青岚 Q7", "IP属地": "广东", "酒店地址": "杭州市西湖区某路9号"}


@pytest.mark.parametrize(("what", "own"), [("reviews", {"评论": "好"}), ("offers", {"商品": "台灯", "价格": "59"})])
def test_private_columns_are_left_out_and_named(stored, said, what, own):
    row = own | PRIVATE | PUBLIC
    assert stored(as_csv(row, row.values()), what)[0]["extra"] == PUBLIC
    assert f"Left out as personal: {', '.join(PRIVATE)}." in said[0]


def test_those_replied_to_are_left_out_and_a_members_price_is_kept(stored):
    assert stored("评论,回复的人,粉丝名,会员价\n好,阿青,阿岚,12\n")[0]["extra"] == {"会员价": "12"}


def test_a_column_of_phones_by_make_is_kept(stored):
    assert stored("评论,手机\n好,青岚 Q7\n")[0]["extra"] == {"手机": "青岚 Q7"}


def test_personal_values_in_kept_cells_are_replaced_and_counted(stored, said):
    [row] = stored("评论,备注\n请回电13800138000,发票寄 li@mail.example\n")
    assert (row["text"], row["extra"]) == ("请回电[电话]", {"备注": "发票寄 [邮箱]"})
    assert said[-1].endswith("Replaced phone numbers: 1. Replaced e-mail addresses: 1.")


REPLIES = [{"content": "同意", "user": {"nickname": "阿青"}, "to": {"userName": "阿青"}, "top": True}]


@pytest.mark.parametrize(
    "cell",
    [json.dumps(REPLIES), repr(REPLIES), json.dumps(json.dumps(REPLIES)), json.dumps(REPLIES)[1:-1]],
)
def test_names_nested_in_a_cell_are_left_out(stored, said, cell):
    kept = stored(as_csv(["评论", "replies"], ["好", cell]))[0]["extra"]["replies"]
    assert (kept[0] if isinstance(kept, list) else kept) == {"content": "同意", "to": {}, "top": True}
    assert "Left out as personal: user" in said[-1]


def test_an_object_is_not_taken_for_a_name_with_the_people_in_it(stored):
    product = {"name": "台灯", "buyer": {"nickname": "阿青"}}
    [row] = stored(as_csv(["评论", "product", "reply_to_name"], ["好", json.dumps(product), "阿青"]))
    assert (row["subject"], row["extra"]) == (None, {"product": {"name": "台灯"}})


def test_a_nested_cell_that_is_cut_short_is_left_out(stored):
    assert stored(as_csv(["评论", "replies"], ["好", repr(REPLIES)[:-9]]))[0]["extra"] == {}


@pytest.mark.parametrize(("encoding", "cut"), [("utf-8", 0), ("utf-8-sig", 1), ("gbk", 400), ("big5", 401)])
def test_a_character_cut_short_costs_only_itself(stored, said, encoding, cut):
    texts = ["房間很安靜，早餐也好", "空調的聲音比較大", "下次還會再來"] * (cut // 3 + 1)
    lines = [text.encode(encoding.removesuffix("-sig"))[: -1 if n == cut else None] for n, text in enumerate(texts)]
    rows = stored("評論內容,評分\n".encode(encoding) + b"".join(line + b",5\n" for line in lines))
    texts[cut] = texts[cut][:-1] + "\ufffd"
    assert [(row["text"], row["stars"]) for row in rows] == [(text, 5) for text in texts]
    assert f"row {cut + 2}" in said[-1]


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("text", ["好", "很好用", "上楼太慢"])
def test_two_lines_are_enough(stored, encoding, text):
    assert stored(f"评论,评分\n{text},5\n".encode(encoding))[0]["text"] == text


def test_a_character_cut_short_in_a_json_document(stored):
    content = '[{"text": "房间很安静'.encode()[:-1] + '"}, {"text": "早餐也好"}]'.encode()
    assert [row["text"] for row in stored(content)] == ["房间很安\ufffd", "早餐也好"]


def test_no_header_makes_the_first_row_data(workspace, tmp_path):
    (tmp_path / "t.csv").write_text("评论\n很好用\n", encoding="utf-8")
    assert workspace.import_file(tmp_path / "t.csv", no_header=True).new == 2


def test_a_books_author_is_not_its_reviewer(stored):
    rows = stored("书名,作者,短评\n雾港,林溪,写得真好\n雾港,林溪,结尾太赶了\n灯塔,周远,读不下去\n")
    assert [(row["author"], row["extra"]["作者"]) for row in rows] == [(None, "林溪"), (None, "林溪"), (None, "周远")]


def test_a_books_reviewers_stay_pseudonyms(stored):
    rows = stored("书名,作者,短评\n雾港,林溪,写得真好\n雾港,周远,结尾太赶了\n")
    assert [(row["author"][:5], row["extra"]) for row in rows] == [("user-", {})] * 2


def test_names_accounts_and_tokens_leave_a_row(stored):
    texts = ["回复 @林溪 :说得对", "回复 林溪 :说得对", "有事找wxid_ab12cd34ef56，4K @60fps很稳"]
    rows = stored(as_csv(["评论", "链接"], *([text, "https://a.example/p?uuid=7&token=SECRET#c"] for text in texts)))
    name = pseudonym("林溪")
    assert [row["text"] for row in rows] == [
        f"回复 @{name} :说得对",
        f"回复 {name} :说得对",
        "有事找[账号]，4K @60fps很稳",
    ]
    assert rows[0]["url"] == "https://a.example/p?uuid=7#c"


@pytest.mark.parametrize("rows_between", [0, 600])
def test_a_name_that_runs_into_words_is_masked_only_if_the_table_lists_it(stored, rows_between):
    filler = [[f"u{n}", f"路人{n}", f"第{n}次买了"] for n in range(rows_between)]
    last = [["u-a", "林溪", "@京东你们太慢了"], ["u-b", "周远", "@林溪说得对"]]
    rows = stored(as_csv(["用户id", "昵称", "评论"], *filler, *last))
    assert {row["text"] for row in rows} >= {"@京东你们太慢了", f"@{pseudonym('林溪')}说得对"}


def test_specs_hold_no_contact(stored):
    specs = {"电话": "13812345678", "售后": "打13812345678", "适用手机": "青禾 Q7", "货号": "13812345678"}
    [row] = stored(as_csv(["商品名称", "价格", "规格参数"], ["手机壳", "19", json.dumps(specs)]), "offers")
    assert row["specs"] == {"售后": "打[电话]", "适用手机": "青禾 Q7", "货号": "13812345678"}


def test_a_year_is_a_header_and_no_columns_number(workspace, tmp_path):
    (tmp_path / "t.csv").write_text("商品名称,2023,2024\n青禾水壶,89,99\n青禾台灯,120,139\n", encoding="utf-8")
    workspace.import_file(tmp_path / "t.csv", kind="offer", columns={"price": "2024"})
    assert [row["price"] for row in workspace.export("offers")] == [99, 139]


def test_a_corrected_file_can_remove_an_item_of_a_list(stored):
    stored("豆瓣id,片名,类型\n12915460,雾港灯塔,剧情/喜剧\n", "films")
    [film] = stored("豆瓣id,片名,类型\n12915460,雾港灯塔,剧情\n", "films")
    assert [*film["genres"]] == ["剧情"]
