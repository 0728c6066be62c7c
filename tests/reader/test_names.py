import random

from caifeng.reader.names import names, passage

VISIT = "联合国秘书长古特雷斯昨天抵达上海，与王建国举行会谈。"


def test_each_kind_is_found_once_in_order():
    assert names([VISIT * 12]) == [(["古特雷斯", "王建国"], ["联合国"], ["上海"])]


def test_common_words_are_no_names():
    assert names(["余震不断，路人上前拉架。", ""]) == [([], [], [])] * 2


def test_names_are_verbatim_in_any_text():
    dice, parts = random.Random(0), [*"\0\r\n 😀\ud800。a1", "北京", "李明", "臺灣", "ＩＢＭ", "教育部"]
    texts = ["".join(dice.choices(parts, k=dice.randrange(150))) for _ in range(30)]
    assert all(len(passage(text).marks) == len(text) for text in texts)
    found = [(name, text) for text, kinds in zip(texts, names(texts), strict=True) for kind in kinds for name in kind]
    assert found
    assert all(name and name in text for name, text in found)


def test_the_command_reads_titles_and_texts(run, tmp_path):
    (tmp_path / "a.csv").write_text(f"id,标题,正文\n07,广州迎来降雨,{VISIT}\n", encoding="utf-8")
    [row] = run("topics", "names", "a.csv", "--json").rows
    assert (row["id"], row["organisations"], row["places"]) == ("07", ["联合国"], ["广州", "上海"])
    assert "古特雷斯" in run("topics", "names", "a.csv").out


def test_no_name_ends_in_half_a_bracket():
    texts = ["摩根大通（JPMorgan）上调评级", "瑞银集团（UBS）增持阿里巴巴-W", "联邦公开市场委员会（FOMC）公布纪要"]
    found = [name for kinds in names(texts) for kind in kinds for name in kind]
    assert found
    assert all(name.count("（") == name.count("）") and not name.endswith("-") for name in found)
