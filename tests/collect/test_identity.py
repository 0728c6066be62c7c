"""Which rows are one record."""

import os
from collections import Counter
from itertools import count

import pytest
import xlsxwriter

from caifeng.records import Offer, Review

TEXTS = ["屏幕很清楚", "电池不耐用", "物流很快", "包装破了", "声音偏小", "客服态度好", "颜色好看", "有点发热"]
PASTED = "东西很好，物流很快，下次还会再来买的，推荐给大家"


def table(header, *rows):
    return "\n".join([header, *rows]) + "\n"


def reviews(*texts):
    return table("评论内容,评分", *(f"{text},5" for text in texts))


def numbered(header, first, *texts):
    return table(f"{header},评论内容", *(f"{n},{text}" for n, text in enumerate(texts, first)))


@pytest.fixture
def take(workspace, tmp_path):
    """Imports each table as the next day's `t.csv`."""
    days = count()

    def take(*tables, encoding="utf-8", kind=None):
        for content in tables:
            (file := tmp_path / "t.csv").write_text(content, encoding=encoding)
            os.utime(file, (time := 1714536000 + 86400 * next(days), time))
            result = workspace.import_file(file, kind=kind)
        return result

    return take


def column(workspace, what, field):
    return [row[field] for row in workspace.export(what)]


AUTHORED, TIMED = "评论内容,用户名,评论时间", "评论内容,评论时间"
APART = {
    "numbered from 1": (numbered("序号", 1, "好评", "屏幕不错"), numbered("序号", 1, "好评", "电池差")),
    "ids from 1": (
        numbered("评论ID", 1, "好评", "差评", *TEXTS[:2]),
        numbered("评论ID", 1, "好评", "差评", *TEXTS[2:4]),
    ),
    "ids from 1001": (numbered("id", 1001, "好评", "屏幕不错"), numbered("id", 1001, "好评", "电池差")),
    "long ids in a row": (numbered("id", 20240001, "好评", *TEXTS[:3]), numbered("id", 20240001, "好评", *TEXTS[3:6])),
    "similar texts": (
        numbered("id", 1, "一月买的很好用", "一月发货太慢"),
        numbered("id", 1, "二月买的很好用", "二月发货太慢"),
    ),
    "similar texts under ids from 1001": (
        numbered("id", 1001, "一月买的很好用", "一月发货太慢"),
        numbered("id", 1001, "二月买的很好用", "二月发货太慢"),
    ),
    "stock phrases": (reviews("好评", "好评", "屏幕不错"), reviews("好评", "电池差")),
    "nothing but one phrase": (reviews(*["好评"] * 3), reviews(*["好评"] * 5)),
    "nothing but phrases": (reviews(*["好评", "差评", "好评"] * 4), reviews(*["差评", "好评", "好评"] * 5)),
    "a pasted text": (reviews(*TEXTS[:4], PASTED), reviews(PASTED, *TEXTS[4:])),
    "one day": (table(TIMED, "好评,2024-05-01", "太慢,2024-05-02"), table(TIMED, "好评,2024-05-01", "漏水,2024-05-03")),
    "one buyer's two reviews": (table(AUTHORED, "很好用,小明,2024-05-01"), table(AUTHORED, "不好用,小明,2024-05-01")),
    "a product's id as the id": (table("id,评论内容", "55667788,好评", "55667788,好评", "55667788,太慢"),),
    "other ids": (numbered("评论ID", 88120031, *TEXTS), numbered("评论ID", 99120031, *TEXTS)),
}


@pytest.mark.parametrize("tables", APART.values(), ids=APART)
def test_reviews_without_evidence_are_all_kept(workspace, take, tables):
    take(*tables)
    assert workspace.status().reviews == sum(content.count("\n") - 1 for content in tables)


FEW, MANY = ["好评", "好评", "屏幕不错"], ["好评", *TEXTS[:4], "好评", *TEXTS[4:], "好评"]
SAME = {
    "grown at the end": (reviews(*FEW), reviews(*FEW, "好评"), [*FEW, "好评"]),
    "grown at the top": (numbered("序号", 1, *FEW), numbered("序号", 1, "好评", *FEW), [*FEW, "好评"]),
    "the shorter one later": (reviews(*MANY), reviews(*MANY[:3]), MANY),
    "a row put in": (reviews(*MANY), reviews(*MANY[:3], "新的", *MANY[3:]), [*MANY, "新的"]),
    "a row taken out": (numbered("id", 1, *MANY), numbered("id", 1, *MANY[:2], *MANY[3:]), MANY),
    "sorted": (reviews(*MANY), reviews(*sorted(MANY)), MANY),
    "sorted, with a text in two variants": (
        table("评论内容,颜色分类", "好评,红", "好评,蓝", *(f"{text},红" for text in TEXTS)),
        table("评论内容,颜色分类", *(f"{text},红" for text in TEXTS), "好评,蓝", "好评,红"),
        ["好评", "好评", *TEXTS],
    ),
    "overlapping": (reviews(*MANY[:8]), reviews(*MANY[3:]), MANY),
    "with a further column": (reviews(*FEW), table("评论内容,评分,备注", *(f"{text},5,看过" for text in FEW)), FEW),
    "corrected by id": (
        numbered("评论ID", 9001, "屏幕不措", "电池太差", "还可以", "声音很大"),
        numbered("评论ID", 9001, "屏幕不错", "电池太差", "凑合", "声音很大"),
        ["屏幕不错", "电池太差", "凑合", "声音很大"],
    ),
    "corrected among ids from 1": (
        numbered("评论ID", 1, "屏幕不措", *TEXTS),
        numbered("评论ID", 1, "屏幕不错", *TEXTS),
        ["屏幕不错", *TEXTS],
    ),
    "rewritten under a long id": (numbered("id", 88120031, "一般"), numbered("id", 88120031, "坏了"), ["坏了"]),
    "rewritten under its id and time": (
        table(f"评论ID,{TIMED}", "9001,一般,2024-05-01 10:02"),
        table(f"评论ID,{TIMED}", "9001,用了一周就坏了,2024-05-01 10:02"),
        ["用了一周就坏了"],
    ),
    "ids that a spreadsheet has spelt anew": (
        numbered("评论ID", 9001, *FEW),
        table("评论ID,评论内容", "9001.0,好评", '"9,002",好评', "９００３,屏幕不错"),
        FEW,
    ),
    "an author with a time": (
        table(AUTHORED, "屏幕不措,小明,2024-05-01 10:02", "好评,小红,2024-05-01"),
        table(AUTHORED, "好评,小红,2024-05-01", "好评,小刚,2024-05-01", "屏幕不错,小明,2024-05-01 10:02"),
        ["屏幕不错", "好评", "好评"],
    ),
    "one timed row in common": (
        table(TIMED, "很好用,2024-05-01 10:02", "声音小,2024-05-30 21:15"),
        table(TIMED, "声音小,2024-05-30 21:15", "很好用,2024-06-03 08:40"),
        ["很好用", "很好用", "声音小"],
    ),
}


@pytest.mark.parametrize(("first", "second", "due"), SAME.values(), ids=SAME)
def test_reviews_with_evidence_are_one(workspace, take, first, second, due):
    take(first, second)
    assert Counter(column(workspace, "reviews", "text")) == Counter(due)


def test_a_copy_in_another_encoding_adds_nothing(take):
    take(reviews("好评", "好评"))
    assert take(reviews("好评", "好评"), encoding="utf-16").known == 2


def test_a_large_file_that_has_grown_is_followed_across_batches(take, monkeypatch):
    monkeypatch.setattr("caifeng.collect.importer._REVIEW_BATCH", 20)
    texts = [f"第{n}条，用着还行" if n % 3 else "好评" for n in range(61)]
    assert take(reviews(*texts), reviews(*texts, "好评")).new == 1
    assert take(reviews("好评", "新的", *texts, "好评")).new == 2


def test_sheets_stay_apart_under_their_names(workspace, tmp_path):
    for last in ([], ["太吵"]):
        with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
            for name, texts in (("台灯", ["好评", "差评"]), ("水壶", ["好评", "差评", *last])):
                book.add_worksheet(name).write_column(0, 0, ["评论内容", *texts])
        workspace.import_file(tmp_path / "t.xlsx")
    assert [extra["sheet"] for extra in column(workspace, "reviews", "extra")] == ["台灯"] * 2 + ["水壶"] * 3


@pytest.mark.parametrize(
    ("name", "header", "extra"),
    [
        ("台灯", "备注", {"sheet": "台灯", "备注": "甲"}),
        ("台灯", "sheet", {"sheet_name": "台灯", "sheet": "甲"}),
        ("Sheet1", "备注", {"备注": "甲"}),
        ("t", "备注", {"备注": "甲"}),
    ],
)
def test_an_only_sheet_keeps_the_name_that_it_was_given(workspace, tmp_path, name, header, extra):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet(name)
        sheet.write_row(0, 0, ["评论内容", header])
        sheet.write_row(1, 0, ["好评", "甲"])
    workspace.import_file(tmp_path / "t.xlsx")
    assert column(workspace, "reviews", "extra") == [extra]


def test_sheets_with_the_same_ids_stay_apart(workspace, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        for last in ("太暗了", "漏水了"):
            sheet = book.add_worksheet()
            sheet.write_column(0, 0, ["评论ID", "1001", "1002"])
            sheet.write_column(0, 1, ["评论内容", "好评", last])
    assert workspace.import_file(tmp_path / "t.xlsx").new == 4


LISTED, URL = "商品ID,商品链接,商品名称,规格,价格", "https://shop.example/item?id=100"
LINKED, SOLD = "商品链接,商品名称,价格", "商品名称,店铺,价格"
OFFERS = {
    "variants, and their next prices": (
        table(LISTED, f"100,{URL},青岚手机,8+256,2499", f"100,{URL},青岚手机,16+1T,3499"),
        table(LISTED, f"100,{URL},青岚手机,16+1T,3299", f"100,{URL},青岚手机,12+512,2899"),
        [2499, 3299, 2899],
    ),
    "variants that only the price tells apart": (
        table(LINKED, f"{URL},青岚手机,2499", f"{URL},青岚手机,3499"),
        table(LINKED, f"{URL},青岚手机,2399", f"{URL},青岚手机,3399"),
        [2399, 3399],
    ),
    "variants that two files name in the title": (
        table(LINKED, f"{URL},青岚手机 8GB+256GB 远峰蓝,2499"),
        table(LINKED, f"{URL},青岚手机 16GB+1TB 远峰蓝,3499"),
        table(LINKED, f"{URL},青岚手机 8GB+256GB 黑色,2599"),
        table(LINKED, f"{URL},青岚手机 16GB+1TB 远峰蓝,3299"),
        [2499, 3299, 2599],
    ),
    "a size that is spelt anew": (
        table(LINKED, f"{URL},青岚手机 8GB+256GB,2499"),
        table(LINKED, f"{URL},青岚手机 8+256G 黑色,2399"),
        [2399],
    ),
    "no seller in the second": (
        table("商品id,店铺,商品名称,价格", "11061298097,甲店,青岚手机,2099"),
        table("商品id,商品名称,价格", "11061298097,青岚手机 新品,1950"),
        [1950],
    ),
    "a variant in the address": (
        table(LISTED, f"55667788,{URL}&skuId=1,青岚手机,,2499"),
        table(LISTED, f"55667788,{URL}&skuId=2,青岚手机,,3499"),
        [2499, 3499],
    ),
    "two sellers of one article": (
        table("商品id,店铺,商品名称,价格", "11061298097,甲店,青岚手机,2099"),
        table("商品id,店铺,商品名称,价格", "11061298097,乙店,青岚手机,1950"),
        [2099, 1950],
    ),
    "an address with tracking": (table(LINKED, f"{URL}&spm=1,手机,99"), table(LINKED, f"{URL}&spm=2,新手机,89"), [89]),
    "the list's address": (
        table(LINKED, f"{URL},台灯,59", f"{URL},水壶,89"),
        table(LINKED, f"{URL},风扇,79", f"{URL},水壶,85"),
        [59, 85, 79],
    ),
    "a seller with a title": (table(SOLD, "台灯,甲店,59"), table(SOLD, "台灯,甲店,49", "台灯,乙店,55"), [49, 55]),
    "a title alone": (table("商品名称,价格", "台灯,59"), table("商品名称,价格", "台灯,49"), [59, 49]),
    "one price changed in a list": (
        table("商品名称,价格", "青禾护眼台灯,59", "青禾电热水壶,89", "青禾落地风扇,79"),
        table("商品名称,价格", "青禾护眼台灯,59", "青禾电热水壶,85", "青禾落地风扇,79"),
        [59, 85, 79],
    ),
    "retitled within a series": (
        table(
            "商品id,商品名称,价格,抓取时间", "55667788,双11预售 台灯,59,2024-05-01", "55667788,护眼台灯,49,2024-05-02"
        ),
        [49],
    ),
    "one title, grown": (
        table("商品名称,价格", "台灯,59", "台灯,49"),
        table("商品名称,价格", "台灯,59", "台灯,49", "台灯,39"),
        [59, 49, 39],
    ),
    "a further variant at the top": (
        table(LINKED, f"{URL},青岚手机,2499", f"{URL},青岚手机,3499"),
        table(LINKED, f"{URL},青岚手机,1999", f"{URL},青岚手机,2499", f"{URL},青岚手机,3499"),
        [2499, 3499, 1999],
    ),
    "a series in one file": (table("商品名称,价格,抓取时间", "台灯,59,2024-05-01", "台灯,49,2024-05-02"), [49]),
}


@pytest.mark.parametrize("case", OFFERS.values(), ids=OFFERS)
def test_offers(workspace, take, case):
    take(*case[:-1])
    assert column(workspace, "offers", "price") == case[-1]


def test_a_row_number_never_replaces_an_id(workspace, take):
    take(table(LISTED, f"100234,{URL},青岚手机,,2499"), table(f"序号,{LINKED}", f"1,{URL},青岚手机,2399"))
    assert [(row["id"], row["price"]) for row in workspace.export("offers")] == [("100234", 2399)]


def test_a_captured_offer_meets_an_imported_one(workspace, take):
    take(table("商品id,平台,商品名称,价格", "11061298097,京东,青岚手机,2099"))
    offer = Offer(id="11061298097", site="jd", url="https://item.jd.com/11061298097.html", title="青岚手机", price=1999)
    assert [workspace.imports.capture([offer], url=offer.url).records for _ in range(2)] == [[1], [1]]
    assert column(workspace, "offers", "price") == [1999]


def test_a_captured_page_adds_only_what_is_new(workspace):
    def capture(*texts):
        return workspace.imports.capture([Review(text=text, subject="台灯") for text in texts], url=URL).new

    assert [capture(*FEW), capture(*FEW), capture(*FEW, "好评", "太暗"), capture("好评", "漏电")] == [3, 0, 2, 2]
    assert [(one.kind, one.records) for one in workspace.imports.list()] == [("capture", {"review": 7})]


def test_a_list_row_does_not_shorten_the_cast_of_a_whole_entry(workspace, take):
    whole = table("电影链接,片名,导演,主演,简介", "https://film.example/1,雾港,甲/乙,丙/丁/戊,过河。")
    take(whole, table("电影链接,片名,导演,主演", "https://film.example/1,雾港,甲,乙/丙"))
    assert [list(cast) for cast in column(workspace, "films", "cast")] == [["丙", "丁", "戊"]]


LIST, REVIEW_LIST = "https://a.example/list", "https://a.example/comments/55667788"
STORIES = [
    "青川市将改造老旧供水管网。",
    "台风昨夜在沿海登陆，多地停课。",
    "地铁三号线下月开通试运营。",
    "秋粮收购进展顺利。",
]
ON_ONE_PAGE = {
    "reviews": ("review", REVIEW_LIST, "评论内容", TEXTS[:4]),
    "one phrase with other stars": ("review", REVIEW_LIST, "评论内容,评分", [f"一般,{n}" for n in (1, 2, 3, 4)]),
    "stories": ("article", LIST, "正文", STORIES),
    "one headline with other texts": ("article", LIST, "标题,正文", [f"今日快讯,{text}" for text in STORIES]),
    "one headline on other days": ("article", LIST, "标题,发布时间", [f"快讯,2024-04-0{n}" for n in (1, 2, 3, 4)]),
    "remakes": ("film", LIST, "片名,年份", [f"雾港,{year}" for year in (1960, 1985, 2004, 2020)]),
    "namesakes": ("film", LIST, "片名,导演", [f"雾港,{name}" for name in "甲乙丙丁"]),
    "offers": ("offer", LIST, "商品名称,价格", ["台灯,59", "水壶,89", "风扇,79", "雨伞,29"]),
    "one title of other brands": ("offer", LIST, "商品名称,品牌,价格", [f"台灯,{name}牌,59" for name in "甲乙丙丁"]),
    "rows": ("row", LIST, "职位", ["司机", "厨师", "会计", "电工"]),
}
PARTS = {
    "in one file": [(0, 4), (0, 4)],
    "in two files": [(0, 2), (2, 4)],
    "growing row by row": [(0, 2), (0, 3), (0, 4)],
    "grown at the top": [(2, 4), (0, 4)],
    "single rows later": [(0, 2), (2, 3), (3, 4)],
    "a single row first": [(0, 1), (1, 4)],
}


@pytest.mark.parametrize("parts", PARTS.values(), ids=PARTS)
@pytest.mark.parametrize(("kind", "link", "header", "rows"), ON_ONE_PAGE.values(), ids=ON_ONE_PAGE)
def test_different_rows_that_share_a_link_stay_apart(workspace, take, kind, link, header, rows, parts):
    take(*(table(f"{header},url", *(f"{row},{link}" for row in rows[slice(*part)])) for part in parts), kind=kind)
    assert len(list(workspace.export(f"{kind}s"))) == len(rows)


OWN, HEADLINE = "https://a.example/55667788", "青川市今年将改造老旧供水管网"
ONE_BY_ONE = {
    "another story": ("article", LIST, "标题,正文", f"快讯,{STORIES[0]}", f"快讯,{STORIES[1]}", 2),
    "another story under an id": ("article", OWN, "标题,正文", f"供水,{STORIES[0]}", f"台风,{STORIES[1]}", 2),
    "a new headline": ("article", LIST, "标题,正文", f"快讯,{STORIES[0]}", f"{HEADLINE},{STORIES[0]}", 1),
    "a rewritten story": ("article", LIST, "标题,正文", f"{HEADLINE},详情稍后", f"{HEADLINE},{STORIES[0]}", 1),
    "another film": ("film", LIST, "片名", "雾港", "长夜", 2),
    "a translated title": ("film", OWN, "片名", "雾港", "Misty Harbour", 1),
    "a corrected year": ("film", LIST, "片名,年份", "雾港,2019", "雾港,2020", 1),
    "another offer": ("offer", LIST, "商品名称,价格", "台灯,59", "水壶,89", 2),
    "another offer on a numbered list": ("offer", f"{LIST}?cat=98765", "商品名称,价格", "台灯,59", "水壶,89", 2),
    "another notice from one template": (
        *("article", LIST, "标题,正文"),
        *(
            f"关于{feast}放假的通知,{feast}放假{days}天，请做好值班工作。"
            for feast, days in [("端午", "三"), ("五一", "五")]
        ),
        2,
    ),
    "a retitled offer": ("offer", OWN, "商品名称,价格", "双11预售 台灯,59", "护眼台灯,49", 1),
    "another's review": ("review", REVIEW_LIST, "评论内容,用户名", "好评,小明", "好评,小红", 2),
    "a rewritten review": ("review", REVIEW_LIST, "评论内容,评分", "很好用,5", "一周就坏了,1", 1),
    "an edited row": ("row", LIST, "职位,月薪", "司机,6000", "司机,7000", 1),
}


@pytest.mark.parametrize("case", ONE_BY_ONE.values(), ids=ONE_BY_ONE)
def test_a_second_row_with_a_link_is_an_edit_unless_it_plainly_differs(workspace, take, case):
    kind, link, header, *rows, due = case
    take(*(table(f"{header},url", f"{row},{link}") for row in rows), kind=kind)
    assert len(list(workspace.export(f"{kind}s"))) == due


def test_variants_under_one_link_keep_their_records_when_all_are_retitled(workspace, take):
    variants = [f"59,白,{OWN}", f"69,黑,{OWN}"]
    take(*(table("商品名称,价格,规格,链接", *(f"{name},{one}" for one in variants)) for name in ("台灯", "护眼台灯")))
    assert column(workspace, "offers", "title") == ["护眼台灯"] * 2


def test_a_story_that_shares_its_link_and_headline_is_corrected(workspace, take):
    corrected = [STORIES[0].replace("老旧", "破旧"), STORIES[1]]
    take(*(table("标题,正文,链接", *(f"快讯,{text},{LIST}" for text in own)) for own in (STORIES[:2], corrected)))
    assert column(workspace, "articles", "text") == corrected


def test_a_further_equal_row_of_a_grown_table_is_kept(workspace, take):
    take(table("省份,产量", *["浙江,12"] * 2), table("省份,产量", *["浙江,12"] * 3), kind="row")
    assert workspace.status().rows == 3
