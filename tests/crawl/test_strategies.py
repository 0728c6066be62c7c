import json
import random
from typing import get_args

import numpy as np
import pytest

from caifeng.crawl.link_analysis import hits, pagerank
from caifeng.crawl.shapes import shape_of
from caifeng.crawl.topic import CrawlTopic
from caifeng.records import Reading, StrategyName
from loopback import page

WORDS = {
    "tea": "茶叶 绿茶 红茶 茶园 冲泡 茶汤 龙井 普洱 发酵 香气".split(),
    "cars": "汽车 引擎 轮胎 车型 油耗 驾驶 底盘 刹车 车身 座椅".split(),
    "law": "法院 判决 律师 合同 诉讼 证据 被告 法官 条款 赔偿".split(),
    "ball": "足球 球队 比赛 进球 教练 联赛 球员 冠军 主场 裁判".split(),
}


@pytest.fixture
def magazine(serve):
    """Forty pages on each subject, which mostly link to other subjects. The way in leads through two dull pages."""
    dice = random.Random(1)
    subjects = [subject for subject in WORDS for _ in range(40)]
    dice.shuffle(subjects)
    titles = ["".join(dice.sample(WORDS[subject], 2)) for subject in subjects]
    pages = {"/": page("首页", "/index"), "/index": page("目录", *(f"/{n}" for n in range(8)))}
    for n, subject in enumerate(subjects):
        text = "。".join("，".join(dice.choices(WORDS[subject], k=8)) for _ in range(8)) + "。"
        links = (f'<a href="/{to}">{titles[to]}</a>' for to in dice.sample(range(len(subjects)), 12))
        pages[f"/{n}"] = page(titles[n], f"<nav>茶叶频道</nav>{''.join(links)}", text=text)
    site = serve(pages)
    site.tea = {f"/{n}" for n, subject in enumerate(subjects) if subject == "tea"}
    return site


def harvest(site):
    return len(site.tea.intersection(site.paths))


def test_learning_tunnels_in_and_finds_pages_that_the_topic_does_not_name(magazine, crawl):
    crawl(magazine.home, topic="茶叶 绿茶", max_pages=50, concurrency=1)
    assert harvest(magazine) >= 32


def test_what_was_learnt_serves_the_next_run(magazine, crawl):
    for _ in range(5):
        crawl(magazine.home, topic="茶叶 绿茶", max_pages=10, concurrency=1)
    assert harvest(magazine) >= 32


def test_the_first_words_of_a_topic_count_most():
    def relevance(text):
        return CrawlTopic("tea leaf water cup").judge(Reading(text=text))

    assert relevance("tea garden") > relevance("cup garden") > relevance("rose garden")


def test_learning_tells_links_apart_by_the_word_that_leads_in_to_them(serve, crawl):
    """Nothing else differs: each anchor is a word of its own, and the two kinds lie shuffled on one page."""
    kinds, texts = random.Random(1).choices(["by", "in"], k=80), {"by": "poet verse", "in": "town road"}
    pages = {f"/{n}": page(f"w{n}", text=f"{texts[kind]} w{n}") for n, kind in enumerate(kinds)}
    links = "".join(f'<li>{kind} <a href="/{n}">w{n}</a>' for n, kind in enumerate(kinds))
    site = serve({"/": page("list", links), **pages})
    crawl(site.home, topic="poet verse", max_pages=31, concurrency=1, extract=False)
    assert [kinds[int(path[1:])] for path in site.paths[1:]].count("by") >= 26


@pytest.mark.parametrize("saved", [False, True])
def test_a_topic_from_an_example(magazine, crawl, tmp_path, saved):
    example = min(magazine.tea)
    (tmp_path / "tea.html").write_text(magazine.pages[example], encoding="utf-8")
    crawl(
        magazine.home,
        examples=[tmp_path / "tea.html" if saved else magazine.origin + example],
        max_pages=50,
        concurrency=1,
    )
    assert harvest(magazine) >= 32


def test_only_relevant_pages_give_records_until_they_are_read_again(magazine, crawl, workspace):
    crawl(magazine.home, topic="茶叶 绿茶", strategy="breadth-first", concurrency=1)
    read = {row["url"].removeprefix(magazine.origin) for row in workspace.export("articles")}
    assert read <= magazine.tea
    assert len(read) >= 34
    assert all(0 <= row["relevance"] <= 1 for row in workspace.export("pages"))
    assert workspace.reread(threshold=0).new >= 115


@pytest.mark.parametrize("strategy", [name for name in get_args(StrategyName) if name != "targets"])
def test_every_strategy_reaches_every_page_once(magazine, crawl, strategy):
    crawl(magazine.home, topic="茶叶", strategy=strategy, extract=False)
    assert sorted(magazine.paths) == sorted(magazine.pages)


@pytest.mark.parametrize(
    ("strategy", "order"),
    [
        ("breadth-first", "a b a1 a2 b1"),
        ("depth-first", "a a1 a2 b b1"),
        ("best-first", "b b1 a a1 a2"),
        ("shark", "b b1 a a1 a2"),
    ],
)
def test_the_textbook_orders(serve, crawl, strategy, order):
    pages = {
        "/": page("home", "/a", '<a href="/b">teas</a>'),
        "/a": page("a", "/a1", "/a2"),
        "/b": page("tea tea", "/b1"),
    }
    site = serve(pages, lambda request: page(request.path))
    crawl(site.home, topic="tea", strategy=strategy, concurrency=1)
    assert [path[1:] for path in site.paths[1:]] == order.split()


@pytest.mark.parametrize("analyse", [pagerank, hits])
def test_link_analysis_favours_the_page_that_most_link_to(analyse):
    scores = analyse(np.array([0, 1, 2, 0]), np.array([3, 3, 3, 4]), 5)
    assert list(np.argsort(-scores)[:2]) == [3, 4]
    assert scores.sum() == pytest.approx(1)


def test_want_follows_the_list_of_products_and_leaves_the_blog(serve, crawl, workspace):
    def answer(request):
        _, section, n = request.path.split("/")
        blog = (f"/blog/{3 * int(n) + step}" for step in (1, 2, 3))
        name = section + chr(0x4E00 + int(n))
        if section == "list":
            return page(
                name, *blog, *(f"/item/{5 * int(n) + k}" for k in range(5)), f'<a href="/list/{int(n) + 1}">下一页</a>'
            )
        product = json.dumps({"@type": "Product", "name": name, "offers": {"price": "9.90"}})
        return page(name, *blog, *[f'<script type="application/ld+json">{product}</script>'] * (section == "item"))

    crawl(serve({"/": page("home", "/blog/0", "/list/0")}, answer).home, want="offer", max_pages=66, concurrency=1)
    assert workspace.status().offers >= 48


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("/item/1.html", "/item/20.html", True),
        ("/p/red-tea", "/p/kettle", True),
        ("/a.php?id=1&p=2", "/a.php?p=9&id=7", True),
        ("/item/1.html", "/list/1.html", False),
        ("/i.php?mod=forum&id=1", "/i.php?mod=space&id=1", False),
    ],
)
def test_shapes(one, other, alike):
    assert (shape_of(f"http://a.example{one}") == shape_of(f"http://a.example{other}")) == alike
