import pytest


@pytest.fixture(autouse=True)
def _file(tmp_path):
    rows = "评论内容,评分\n屏幕很好，但是电池不行[/red]\x1b[2J,3\n屏幕很清晰，非常满意,5\n系统默认好评,5\n"
    (tmp_path / "a.csv").write_text(rows, encoding="utf-8")


def test_score_and_aspects(run):
    assert [row["placeholder"] for row in run("reviews", "score", "a.csv", "--json").rows] == [False, False, True]
    assert "电池" in run("reviews", "aspects", "a.csv", "--domain", "shop").out


def test_the_report_is_printed_and_saved(run, tmp_path):
    ran = run("reviews", "report", "a.csv", "-o", "a.html", "-o", "a.xlsx", "--language", "en", "--by", "评分")
    assert "Too few to judge: of 2 reviews" in ran.out
    assert "\x1b" not in ran.out
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "a.html", "a.xlsx"]


def test_words_and_noise(run):
    [tables] = run("reviews", "words", "a.csv", "--json").rows
    assert tables["frequencies"][0]["word"] == "屏幕"
    assert run("reviews", "noise", "a.csv", "--json").rows == [
        {"id": "3", "text": "系统默认好评", "noise": "placeholder"}
    ]


@pytest.mark.parametrize("command", ["score", "aspects", "report", "words", "noise"])
def test_an_unreadable_row_costs_no_other(run, tmp_path, command):
    (tmp_path / "b.jsonl").write_text('{"text": "屏幕很好"}\n{"text": "系统默认好评"}\n{"text\n', encoding="utf-8")
    ran = run("reviews", command, "b.jsonl", "--json")
    assert (ran.status, bool(ran.rows), "b.jsonl" in ran.err) == (1, True, True)


def test_a_review_that_opens_with_an_address_is_cut_like_any_other(run, tmp_path):
    (tmp_path / "b.csv").write_text(f"评论内容\nhttp://example.com/{'很好' * 40}结尾\n", encoding="utf-8")
    shown = run("reviews", "score", "b.csv").out
    assert ("…" in shown, "尾" in shown) == (True, False)


def test_wrong_calls(run):
    assert run("reviews", "report", "a.csv", "-o", "a.pdf").status == 2
    assert "no workspace" in run("reviews", "report").err
