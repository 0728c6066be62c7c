import io
import random

import pytest

from caifeng.errors import CaifengError
from caifeng.text.charsets import decode, decoded
from caifeng.text.page_charsets import decode_page

PAGE = "<meta charset={}><title>陶喆专访</title><p>哈利·波特——这是一段普通的正文，用来测试编码。</p>"


@pytest.mark.parametrize("declared", ["gb2312", "utf-8"])
@pytest.mark.parametrize("actual", ["gbk", "utf-8", "utf-8-sig", "utf-16"])
def test_the_bytes_count_for_more_than_the_declared_charset(declared, actual):
    assert decode_page(PAGE.format(declared).encode(actual)).text == PAGE.format(declared)


STORY = "<title>供水管網改造</title><p>青川市今年將改造老舊供水管網四十二公里，工程覆蓋城北六個街道，居民不必擔心。</p>"


@pytest.mark.parametrize("actual", ["gbk", "big5", "utf-8"])
@pytest.mark.parametrize("declared", ["own", "iso-8859-1", "utf-8"])
@pytest.mark.parametrize("header", [None, "text/html; charset=ISO-8859-1", "text/html; charset=utf-8"])
def test_a_character_cut_short_spoils_only_itself(actual, declared, header):
    page = f"<meta charset={actual if declared == 'own' else declared}>{STORY}"
    assert decode_page(page.encode(actual) + "<p>水".encode(actual)[:-1] + b"</p>", header).text.startswith(page)


def test_a_label_decides_where_there_are_too_few_characters_to_tell():
    assert decode_page("<title>首页</title>".encode("gbk"), "text/html; charset=GB2312").text == "<title>首页</title>"


def test_a_word_of_gbk_that_is_valid_utf8_too():
    assert decode_page("<p>没什么".encode("gbk"), "text/html; charset=gbk").text == "<p>没什么"


@pytest.mark.parametrize(
    ("encoding", "words"),
    [("euc-jp", "東京は日本の首都であり、多くの人が住んでいます。"), ("euc-kr", "서울은 대한민국의 수도입니다.")],
)
def test_other_encodings(encoding, words):
    page = f"<meta charset={encoding}><p>{words}"
    assert decode_page(page.encode(encoding)).text == page


def test_a_western_page():
    page = "<meta charset=iso-8859-1><p>Le garçon a mangé une crème brûlée à côté du théâtre.</p>"
    assert decode_page(page.encode("latin-1")).text == page


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_two_lines(encoding):
    assert decode("霸王别姬\n活着\n".encode(encoding)) == "霸王别姬\n活着\n"


def test_a_list_that_a_western_windows_saved():
    assert decode("Amélie\nLéon\n".encode("cp1252"), "films.txt") == "Amélie\nLéon\n"


PHRASES = ["房間很安靜", "早餐也好", "空調的聲音比較大", "下次還會再來", "送貨太慢了"]


@pytest.mark.parametrize("rows", [1, 3, 300])
def test_a_utf8_table_keeps_its_encoding_whichever_cells_are_cut_short(rows):
    chance = random.Random(rows)
    for share in (0, 0.1, 0.5, 1):
        texts = [(chance.choice(PHRASES), chance.random() < share) for _ in range(rows)]
        data = b"".join(text.encode()[: -1 if is_cut else None] + b",5\n" for text, is_cut in texts)
        assert decoded(io.BytesIO(data), "t.csv").read() == data.decode(errors="surrogateescape")


@pytest.mark.parametrize("encoding", ["gbk", "big5"])
def test_a_broken_character_that_hides_the_encoding_is_an_error(encoding):
    data = b"text,stars\nok,5\n" + b"".join(text.encode(encoding)[:-1] + b",5\n" for text in PHRASES)
    for read in (decode, lambda data, file: decoded(io.BytesIO(data), file)):
        with pytest.raises(CaifengError, match=r"t\.csv, row 3: .*broken character.*Save the file as UTF-8"):
            read(data, "t.csv")


def test_a_gbk_cell_that_is_valid_utf8_too_is_read_with_its_table():
    text = "评论,评分\n没什么,5\n"
    assert decode(text.encode("gbk")) == text


def test_a_few_words_with_one_cut_short_among_much_ascii():
    data = "房间很安静".encode()[:-1] + b",https://shop.example/item/10001\n" * 50
    assert decode(data).startswith("房间很安\ufffd,")
