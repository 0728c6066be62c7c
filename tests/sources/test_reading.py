from dataclasses import replace
from datetime import datetime

import pytest

from caifeng.records import BEIJING, Film, Outcome, Page
from caifeng.sources.reading import pace_of, read_page
from caifeng.store import records

NOW = datetime(2026, 1, 1, tzinfo=BEIJING)
BOARD = """<title>TOP100榜 - 猫眼电影</title>
<dl class="board-wrapper"><dd><p class="name"><a href="/films/12">渡口</a></p>
<p class="score"><i class="integer">9.</i><i class="fraction">1</i></p></dd></dl>"""


def page(html, url=None):
    return Page(url=url, body=html.encode(), fetched=NOW)


def test_a_copy_of_a_site_is_known_by_its_content_and_its_links_stay_in_the_copy():
    reading = read_page(page(BOARD, "http://127.0.0.1:8000/board/4"))
    assert [film.url for film in reading.records] == ["https://www.maoyan.com/films/12"]
    assert [link.url for link in reading.links] == ["http://127.0.0.1:8000/films/12"]


def test_a_story_that_names_a_site_is_an_article():
    body = (
        "<p>据猫眼电影数据，该片上映三天票房已经超过五亿元，在豆瓣和淘宝上也引起了大量讨论，排片仍在继续增加。</p>" * 5
    )
    html = f"""<title>新片票房破五亿</title><article><h1>新片票房破五亿</h1><p>2025-05-01 10:00</p>{body}</article>
    <dl class="movie-list"><dd>相关影片</dd></dl>"""
    assert [record.kind for record in read_page(page(html)).records] == ["article"]


def test_a_changed_layout_leaves_the_stored_record_alone(db):
    good = page(BOARD, "https://www.maoyan.com/board/4")
    changed = replace(good, body=good.body.replace(b'"name"', b'"x9"'))
    for seen in (good, changed):
        reading = read_page(seen)
        records.add(db, records.pack(reading.records, seen.url, NOW))
    assert (reading.refusal, reading.detail) == (Outcome.LAYOUT_CHANGED, "maoyan: found no title")
    assert [(stored.record.title, stored.record.rating) for stored in records.scan(db, Film)] == [("渡口", 9.1)]


@pytest.mark.parametrize(
    ("url", "pace"),
    [("https://movie.douban.com/top250", 6), ("https://notdouban.com/", None), ("https://a.example/douban.com", None)],
)
def test_pace(url, pace):
    assert pace_of(url) == pace
