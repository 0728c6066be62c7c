import gzip
import json
from datetime import datetime
from decimal import Decimal

import pytest
from xlsxwriter import Workbook

from caifeng.errors import CaifengError, UsageError
from caifeng.inputs.rows import read_entries, read_records, read_rows
from caifeng.records import BEIJING, Film, Offer, Review
from caifeng.sources.tables.records import offers_in

CLEAN = "评论内容,评分\n屏幕很好,5\n电池不行,2\n"
ROWS = [{"评论内容": "屏幕很好", "评分": 5}, {"评论内容": "电池不行", "评分": 2}]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


@pytest.fixture
def said(workspace):
    messages = []
    workspace.notify = messages.append
    return messages


@pytest.fixture
def read(workspace, tmp_path):
    def read(content, cls=Review, name="t.csv", **columns):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_records(workspace, tmp_path / name, cls, columns))

    return read


FORMS = {
    "gbk": CLEAN.encode("gbk"),
    "bom": CLEAN.encode("utf-8-sig"),
    "unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "title and total": "商品评论,\n导出时间,2024-05-01\n,\n" + CLEAN + "合计,7\n",
    "repeated header": "评论内容,评分\n屏幕很好,5\n\ufeff评分,评论内容\n2,电池不行\n",
    "star words": " Review Text ,星级（1-5）\n屏幕很好,五星\n电池不行,allstar20\n",
    "out of ten": "content,score\n屏幕很好,10/10\n电池不行,4/10\n",
    "json lines": LINES,
    "json lines in gbk": LINES.encode("gbk"),
    "json lines with cr": LINES.replace("\n", "\r"),
    "json": json.dumps(ROWS, indent=1),
    "json envelope": json.dumps({"code": 0, "data": {"list": ROWS}}),
    "pandas columns": json.dumps({"text": {"0": "屏幕很好", "1": "电池不行"}, "stars": {"0": 5, "1": 2}}),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_reads_the_same_however_it_was_saved(read, form):
    assert read(FORMS[form]) == [Review(id="1", text="屏幕很好", stars=5), Review(id="2", text="电池不行", stars=2)]


def test_an_html_table_under_an_excel_name(read):
    assert read("<table><tr><th>评论</th></tr><tr><td>好看</td></tr></table>", name="t.xls")[0].text == "好看"


def test_sheets_merged_cells_and_notes(workspace, tmp_path, said):
    with Workbook(tmp_path / "t.xlsx") as book:
        book.add_worksheet("说明").write_column(0, 0, ["本表仅供", "内部使用"])
        sheet = book.add_worksheet("数据")
        sheet.write_row(1, 1, ["id", "商品名称", "评论内容", "时间"])
        sheet.merge_range(2, 2, 3, 2, "台灯")
        for row, text in ((2, "很亮"), (3, "太暗")):
            sheet.write(row, 1, 1000 + row)
            sheet.write_row(row, 3, [text, 45413.5])
    found = [(r.id, r.subject, r.published) for r in read_records(workspace, tmp_path / "t.xlsx", Review, {})]
    assert found == [(id, "台灯", datetime(2024, 5, 1, 12, tzinfo=BEIJING)) for id in ("1002", "1003")]
    assert "sheet 说明" in said[-1]


def test_a_sheet_with_a_far_corner_is_refused(workspace, tmp_path):
    with Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "text")
        sheet.write(1_000_000, 16_000, "x")
    with pytest.raises(CaifengError, match="1,000,001 rows by 16,001 columns"):
        list(read_records(workspace, tmp_path / "t.xlsx", Review, {}))


def test_every_row_gets_a_record_with_its_id_and_text_as_given(read, workspace):
    assert read('{"id": "007", "text": " 好\\r\\n"}\n{"id": "b", "text": null}\n') == [
        Review(id="007", text=" 好\r\n"),
        Review(id="b"),
    ]
    assert not workspace.path.exists()


def test_lines_of_text_and_a_single_column_keep_their_commas(read):
    assert [r.text for r in read("好看,推荐\n\n无聊\n", name="t.txt")] == ["好看,推荐", "无聊"]
    assert [r.text for r in read("text\n好看,推荐\n")] == ["好看,推荐"]


def test_columns_can_be_chosen_by_name_or_number_or_left_out(read, said):
    assert read("甲,评论,评分\n好,3,5\n", text="甲", stars="")[0] == Review(
        id="1", text="好", extra={"评论": "3", "评分": "5"}
    )
    assert "text=甲" in said[0]
    assert [(r.text, r.stars) for r in read("5,好\n1,差\n", text="2", stars="1")] == [("好", 5), ("差", 1)]


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ("2,贵,但是好,4", "4 cells under 3 headers"),
        ('2,"没有结尾,4', "a quote is not closed"),
        ("2,第一行\n第二行,4", "broken over several lines"),
    ],
)
def test_a_broken_row_is_shown_and_costs_no_other(workspace, read, said, broken, cause):
    assert [r.id for r in read(f'id,text,stars\n1,好,5\n{broken}\n3,"差",1\n4,"中"评,3\n')] == ["1", "3", "4"]
    assert workspace.incomplete
    assert "1 row could not be read" in said[-1]
    assert "row 3" in said[-1]
    assert cause in said[-1]


def test_a_broken_json_line_is_shown(read, said):
    assert [r.text for r in read('{"text": "好", "stars": NaN}\n{"text": \n[1]\n{"text": "差\\ud83d"}\n')] == [
        "好",
        "差?",
    ]
    assert "2 rows could not be read" in said[-1]


def test_an_unreadable_cell_is_shown_and_kept(read, said):
    records = read("text,stars\n好,5\n好,4\n差,极差\n无,未评分\n")
    assert [(r.stars, r.extra) for r in records[2:]] == [(None, {"stars": "极差"}), (None, {})]
    assert "row 4" in said[-1]


def test_a_probability_is_not_taken_for_stars(read):
    assert [r.stars for r in read("text,score\n好,1\n中,0.5\n差,0.1\n")] == [None] * 3


def test_day_and_month_are_settled_by_the_column_or_the_user(read):
    table = "text,date\n好,01/02/2024\n"
    assert read(table + "差,01/13/2024\n")[0].published.month == 1
    assert read(table, published="date:dmy")[0].published.month == 2
    with pytest.raises(UsageError, match=r"01/02/2024.*columns published=date:dmy or columns published=date:mdy"):
        read(table)


def test_a_point_before_three_digits_is_settled_by_the_column_or_the_user(read):
    table = "title;price\n电视;1.299\n"
    assert read(table + "线;9,90\n", Offer)[0].price == read(table, Offer, price="price:comma")[0].price == 1299
    assert read(table + "线;9.90\n", Offer)[0].price == Decimal("1.299")
    with pytest.raises(UsageError, match="price=price:point"):
        read(table, Offer)


def test_films_with_keys_that_differ_from_row_to_row(read):
    rows = [{"title": "甲", "durations": ["102 分钟"], "genres": "剧情/爱情", "rating": "7.3"}] * 600
    rows.append({"title": "乙", "duration": "01:50:00", "release_date": "2019-05-01", "cast": "['张三', '李四']"})
    films = read("\n".join(map(json.dumps, rows)), Film)
    assert films[0] == Film(id="1", title="甲", minutes=102, genres=("剧情", "爱情"), rating=7.3)
    assert films[-1] == Film(id="601", title="乙", minutes=110, release_dates=("2019-05-01",), cast=("张三", "李四"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        ("text,stars\n", "no rows of data"),
        ("甲,乙\n1,2\n", "columns text=HEADER.*甲, 乙"),
        ('[{"text": "好"},\n{"text"', "not valid JSON.*line 2"),
        ("[" * 100_000, "nested too deeply"),
        (b"PK\x03\x04 cut", "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (gzip.compress(CLEAN.encode())[:-12], "cut short"),
        (b"%PDF-1.7", "not a table"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_named_with_its_cause(read, content, message):
    with pytest.raises(CaifengError, match=rf"t\.csv.*{message}"):
        read(content)


def test_an_unknown_column_or_field_is_a_wrong_call(read):
    with pytest.raises(UsageError, match=r"no column '正文'.*评论内容, 评分"):
        read(CLEAN, text="正文")
    with pytest.raises(UsageError, match="no field 'body'"):
        read(CLEAN, body="评论内容")


def test_entries_hold_the_row_as_it_was(workspace, tmp_path):
    (tmp_path / "t.csv").write_text("昵称,评论\n小明,好\n", encoding="utf-8")
    [entry] = read_entries(workspace, tmp_path / "t.csv", Review, {})
    assert (entry.header, entry.cells, entry.record.text) == (["昵称", "评论"], {"昵称": "小明", "评论": "好"}, "好")


def test_plain_rows_and_nested_offers(workspace, tmp_path):
    (tmp_path / "t.jsonl").write_text('{"left": {"name": "A", "price": "¥9"}, "right": "B"}', encoding="utf-8")
    [row] = read_rows(workspace, tmp_path / "t.jsonl", ["left", "right"], ["id", "time"])
    assert (row["id"], row["time"]) == ("1", None)
    assert offers_in([row["left"], row["right"]]) == [Offer(title="A", price=Decimal(9)), Offer(title="B")]


def test_the_scale_of_stars_is_settled_by_the_column_or_the_user(read, said):
    assert [r.stars for r in read("text,score\n好,10\n好,8\n差,2\n")] == [5, 4, 1]
    assert "stars=score:10" in said[0]
    assert [r.stars for r in read("text,score\n好,5\n好,9\n", stars="score:5")] == [5, None]
    with pytest.raises(UsageError, match="stars=score:5 or columns stars=score:10"):
        read("text,score\n好,5\n好,9\n")


def test_an_empty_quoted_cell_is_a_row_and_a_film_needs_a_title(workspace, tmp_path):
    (tmp_path / "a.csv").write_text('text\n好\n""\n\n差\n', encoding="utf-8")
    assert [review.text for review in read_records(workspace, tmp_path / "a.csv", Review, {})] == ["好", "", "差"]
    assert not workspace.incomplete
    (tmp_path / "b.csv").write_text("片名,年份\n,1993\n活着,1994\n", encoding="utf-8")
    assert [(film.id, film.title) for film in read_records(workspace, tmp_path / "b.csv", Film, {})] == [("2", "活着")]
    assert workspace.incomplete
