import base64
import gzip
import json
import quopri
import zipfile
from datetime import datetime
from decimal import Decimal

import pytest

from caifeng.errors import CaifengError, UsageError
from caifeng.output.spreadsheets import write_table
from caifeng.records import BEIJING
from caifeng.text.pseudonyms import pseudonym

URL = "https://shop.example/lamp"
PRODUCT = {"@context": "https://schema.org", "@type": "Product", "name": "台灯", "offers": {"price": "59.00"}}
PAGE = f'<html><title>台灯</title><script type="application/ld+json">{json.dumps(PRODUCT)}</script></html>'
BLOCKED = "<html><title>访问频繁</title><body>您的访问过于频繁，请输入验证码</body></html>"


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return save


def stored(workspace, what, *fields):
    return [tuple(row[field] for field in fields) for row in workspace.export(what)]


@pytest.mark.parametrize(
    ("table", "kind"),
    [
        ("id,text\n1,很好用", "review"),
        ("id,text\n1," + "据报道" * 200, "article"),
        ("id,title,text,published\n1,地震,今晨发生地震,2024-05-01", "article"),
        ("片名,年份,导演,评分,短评\n活着,1994,张艺谋,9.3,好看\n英雄,2002,张艺谋,7.7,好看", "film"),
        ("商品名称,价格,店铺,品牌,评论内容\n台灯,59,甲店,乙,很亮\n台灯,59,甲店,乙,太暗", "review"),
        ("商品名称,价格,评论\n台灯,59,2万+", "offer"),
        ("id,title\n1,荣耀60 8GB+128GB", "offer"),
    ],
    ids=range(7),
)
def test_the_kind_is_told_from_columns_and_content(workspace, save, table, kind):
    assert list(workspace.import_file(save("t.csv", table)).read) == [kind]


def test_an_unclear_kind_is_asked_for_and_makes_no_workspace(workspace, save):
    with pytest.raises(UsageError, match="kind film"):
        workspace.import_file(save("t.csv", "id,title\n1,苹果"))
    with pytest.raises(CaifengError, match="columns text=HEADER"):
        workspace.import_file(save("t.csv", "商品名称,甲,评分,评论时间,昵称\n台灯,很亮,5,2024-05-01,小明"))
    assert not workspace.path.exists()


def test_twice_adds_nothing_and_two_files_numbered_from_one_do_not_collide(workspace, save):
    first, second = save("a.csv", "id,text\n1,好"), save("b.csv", "id,text\n1,差")
    assert [(r.new, r.known) for r in map(workspace.import_file, (first, second, first))] == [(1, 0), (1, 0), (0, 1)]


def test_a_shop_listing(workspace, save):
    table = 'name,price,shop,sales,链接,排名\n手机,"￥5,299.00",甲店,"\n 2万+\n",//item.jd.com/1.html,7\n壳,-1.00,,,,'
    workspace.import_file(save("t.csv", table))
    assert stored(workspace, "offers", "price", "seller", "sales", "site", "extra") == [
        (Decimal(5299), "甲店", 20_000, "jd", {"排名": "7"}),
        (None, None, None, None, {}),
    ]


def test_nothing_that_names_a_reviewer_is_stored(workspace, save):
    row = {"content": "好", "用户ID": "u77", "nickname": "小明", "user_url": "/people/u77", "会员等级": "金牌"}
    workspace.import_file(save("t.json", json.dumps([{**row, "replies": [{"userName": "小明", "text": "同意"}]}])))
    assert stored(workspace, "reviews", "author", "extra") == [
        (pseudonym("u77"), {"会员等级": "金牌", "replies": [{"text": "同意"}]})
    ]


SOCIAL = {
    "weibo": ("note_id content liked_count create_time note_url shared_count", "note_id comment_like_count"),
    "xiaohongshu": ("note_id desc liked_count time note_url collected_count", "note_id like_count"),
    "douyin": ("aweme_id desc liked_count create_time aweme_url aweme_type", "aweme_id like_count"),
    "bilibili": ("video_id desc liked_count create_time video_url video_danmaku", "video_id like_count"),
    "zhihu": (
        "content_id content_text voteup_count created_time content_url desc",
        "content_id like_count content_type",
    ),
}


@pytest.mark.parametrize("site", SOCIAL)
def test_mediacrawler_exports(workspace, tmp_path, site):
    user = {"user_id": "u77", "nickname": "小明", "avatar": "https://a.example/u77", "last_modify_ts": 1714600000000}
    post = zip(SOCIAL[site][0].split(), ["p1", "下雨了", "1.2万", 1714536000000, URL + "?token=t", "3"], strict=True)
    about = dict(zip(SOCIAL[site][1].split(), ["p1", "8", "answer"], strict=False))
    comment = {**about, **user, "content": "带伞", "sub_comment_count": 0}
    comments = [{**comment, "comment_id": id, "parent_comment_id": parent} for id, parent in (("c1", 0), ("c2", "c1"))]
    write_table([dict(post) | user], tmp_path / "search_contents.csv")
    write_table(comments, tmp_path / "search_comments.jsonl")
    workspace.import_file(tmp_path)
    assert stored(workspace, "articles", "id", "site", "text", "likes", "published", "url", "author") == [
        ("p1", site, "下雨了", 12_000, datetime(2024, 5, 1, 12, tzinfo=BEIJING), URL, pseudonym("u77"))
    ]
    assert stored(workspace, "reviews", "site", "subject_id", "likes", "parent") == [
        (site, "p1", 8, None),
        (site, "p1", 8, "c1"),
    ]
    assert "u77" not in str([*workspace.export("articles"), *workspace.export("reviews")])


def mhtml(page):
    return (
        f"From: <Saved by Blink>\nSnapshot-Content-Location: {URL}\nDate: Wed, 1 May 2024 04:00:00 -0000\n"
        'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html\n'
        f"Content-Transfer-Encoding: quoted-printable\n\n{quopri.encodestring(page.encode()).decode()}\n--b--\n"
    )


@pytest.mark.parametrize("content", [f"<!-- saved from url=(0025){URL} -->\n{PAGE}", mhtml(PAGE)], ids=["html", "mht"])
def test_a_saved_page_is_stored_under_its_address_as_signed_in(workspace, save, content):
    workspace.import_file(save("page", content))
    assert stored(workspace, "pages", "url", "title") == [(URL, "台灯")]
    assert stored(workspace, "offers", "price") == [(59,)]
    assert workspace.database().value("SELECT signed_in FROM pages")


def test_only_the_records_of_a_har_are_kept(workspace, save):
    def entry(page):
        content = {"mimeType": "text/html", "encoding": "base64", "text": base64.b64encode(page.encode()).decode()}
        request = {"url": URL, "cookies": [{"name": "session", "value": "s3cret"}]}
        reply = {"status": 200, "content": content}
        return {"startedDateTime": "2024-05-01T04:00:00.123Z", "request": request, "response": reply}

    result = workspace.import_file(save("t.har", json.dumps({"log": {"entries": [entry(BLOCKED), entry(PAGE)]}})))
    assert (result.unreadable, stored(workspace, "pages")) == (0, [])
    assert stored(workspace, "offers", "title", "observed") == [("台灯", datetime(2024, 5, 1, 12, tzinfo=BEIJING))]
    assert not any(b"s3cret" in file.read_bytes() for file in workspace.path.iterdir() if file.is_file())


@pytest.mark.parametrize("zipped", [False, True])
def test_a_bad_file_in_a_folder_or_a_zip_costs_only_itself(workspace, save, tmp_path, zipped):
    files = {"台灯.html": PAGE, "台灯_files/ad.html": BLOCKED, "a.html": BLOCKED, "b.csv": "text\n好", "c.png": "x"}
    with zipfile.ZipFile(tmp_path / "saved.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.write(save(f"saved/{name}", content), name)
    result = workspace.import_file(tmp_path / ("saved.zip" if zipped else "saved"))
    assert (result.read, result.pages, result.unreadable) == ({"offer": 1, "review": 1}, 1, 1)


def test_a_zip_that_unpacks_to_gigabytes_is_refused(workspace, tmp_path):
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("a.html", "x")
        archive.getinfo("a.html").file_size = 3 * 10**9
    with pytest.raises(CaifengError, match=r"unpacks to 3\.0 GB"):
        workspace.import_file(tmp_path / "t.zip")


def test_extract_gives_records_or_one_blocked_row(run, save, workspace):
    ran = run("extract", save("a.html", BLOCKED).name, "missing.html", save("b.html", PAGE).name, "--json")
    assert ran.status == 1
    assert ran.rows[0] == {"file": "a.html", "kind": "blocked"}
    assert [(row["file"], row["kind"], row["price"]) for row in ran.rows[1:]] == [("b.html", "offer", 59)]
    assert "missing.html" in ran.err
    assert not workspace.path.exists()


def test_the_commands_and_their_exit_statuses(run, save):
    save("t.csv", "text,stars,id\n好,5,1\n,,2\n")
    assert run("import", "t.csv", "--column", "text=正文").status == 2
    ran = run("import", "missing.csv", "t.csv")
    assert ran.status == 1
    assert "row 3: it has no text" in ran.err
    assert [(row["text"], row["stars"]) for row in run("export", "reviews", "--json").rows] == [("好", 5)]


@pytest.mark.parametrize(
    "row",
    [
        {"title": "活着", "year": 1994, "url": "https://movie.douban.com/subject/1/"},
        {"id": "1", "content": "总是提示访问频繁，请输入验证码", "score": 1},
        {"title": "台灯", "price": 59, "url": "https://item.jd.com/1.html"},
    ],
)
def test_a_json_table_is_not_taken_for_a_reply_of_the_site_that_it_mentions(workspace, save, row):
    table = json.dumps({"data": [row] * 8}, ensure_ascii=False)
    assert workspace.import_file(save("t.json", table)).read.total() == 8


def test_a_json_array_is_a_table_unless_a_sites_parser_reads_it(workspace, save):
    titles = [{"lang": "zh-cn", "text": "雾港来信"}]
    trend = {"uuid": "A" * 22, "type": "Movie", "category": "movie", "title": "Letters", "localized_title": titles}
    own = {"title": "长夜灯", "director": "屠望川", "localized_title": "Lamp"}
    for name, row in (("trending.json", trend), ("own.json", own)):
        workspace.import_file(save(name, json.dumps([row], indent=1)))
    films = {merged.film.title: merged.film for merged in workspace.film.list()}
    assert (films["雾港来信"].site, films["雾港来信"].genres) == ("neodb", ())
    assert films["长夜灯"].directors == ("屠望川",)


@pytest.mark.parametrize(
    ("table", "stored"),
    [
        ("评论,星级\n" + "好评,5\n" * 9 + "漏水,1\n", 10),
        ("商品名称,价格\n青禾手机,3999\n青禾手机,3599\n青禾手机,3599\n", 3),
    ],
)
def test_rows_that_nothing_identifies_all_count_once(workspace, tmp_path, table, stored):
    (tmp_path / "rows.csv").write_text(table, encoding="utf-8")
    assert [workspace.import_file(tmp_path / "rows.csv").new for _ in range(2)] == [stored, 0]


def test_a_header_or_a_row_of_units_scales_its_column(workspace, save):
    workspace.import_file(save("a.csv", "商品名称,价格（万元）,销量(万)\n甲车,12.98,1.5\n乙车,9万,2万+"))
    workspace.import_file(save("b.csv", "商品名称,价格,销量\n,万元,件\n丙车,25.5,7"))
    assert stored(workspace, "offers", "price", "sales") == [(129_800, 15_000), (90_000, 20_000), (255_000, 7)]


def test_strangers_under_masked_names_have_no_author_and_stay_apart(workspace, save, tmp_path):
    table = "评论,昵称,时间\n好评,u***2,2024-05-01\n好评,a***b,2024-05-01\n好评,a***b,2024-05-01"
    workspace.import_file(save("t.csv", table))
    assert stored(workspace, "reviews", "author") == [(None,)] * 3
    workspace.export_file("reviews", tmp_path / "out.csv")
    assert workspace.import_file(tmp_path / "out.csv").new == 0


@pytest.mark.parametrize(
    "table",
    [
        "```csv\n评论,星级\n很亮,5\n```\n",
        '```json\n[{"评论": "很亮", "星级": 5}]\n```\n',
        "评论,星级\n很亮,5\n```\n",
        "评论,星级\n-,(1-5)\n很亮,5\n",
    ],
)
def test_fences_and_units_are_no_reviews(workspace, save, table):
    assert workspace.import_file(save("t.csv", table)).unreadable == 0
    assert stored(workspace, "reviews", "text", "stars") == [("很亮", 5)]


def test_a_short_json_table_may_speak_of_a_block_but_a_block_is_no_table(workspace, save):
    assert workspace.import_file(save("a.json", '{"data": [{"content": "总是提示访问频繁", "score": 1}]}')).new == 1
    with pytest.raises(
        CaifengError, match=r"blocked: the site answered with a check for robots \(访问过于频繁\)\. Open"
    ):
        workspace.import_file(save("b.json", '{"code": 429, "message": "访问过于频繁"}'))


def test_a_folder_gives_what_its_files_give_when_named(workspace, save, tmp_path):
    save("saved/r.txt", "很好用\n太差了")
    save("saved/README.txt", "这些是评论")
    reply = f"HTTP/1.1 200 OK\r\n\r\n{PAGE}".encode()
    head = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {URL}\r\nWARC-Date: 2024-05-01T00:00:00Z\r\n"
    warc = f"{head}Content-Length: {len(reply)}\r\n\r\n".encode() + reply + b"\r\n\r\n"
    (tmp_path / "saved/a.warc.gz").write_bytes(gzip.compress(warc))
    assert workspace.import_file(tmp_path / "saved").read == {"offer": 1, "review": 2}


@pytest.mark.parametrize("command", ["import", "extract"])
def test_an_address_in_place_of_a_file_is_sent_to_crawl(run, command):
    ran = run(command, URL)
    assert ran.status == 2
    assert f"{URL} is a web address, not a file. Fetch it with `caifeng crawl`" in ran.err


def test_goods_whose_prices_cannot_be_read_are_still_no_films(workspace, tmp_path):
    rows = "".join(f"青岚 Q{n} 128GB 手机,?{n}999.00,128GB,https://a.example/{n}.jpg\n" for n in range(1, 6))
    (file := tmp_path / "t.csv").write_text(f"title,price,type,img_link\n{rows}", encoding="gbk")
    workspace.import_file(file)
    assert workspace.status().offers == 5
