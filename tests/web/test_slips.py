"""What the app says when something was given wrongly, or could not all be read or shown."""

import csv
import io
import json

import pytest
from selectolax.lexbor import LexborHTMLParser

from caifeng.web import context


def uploaded(client, *tables):
    files = [("files", (f"{n}.csv", table.encode())) for n, table in enumerate(tables)]
    return client.post("/api/uploads", files=files).json()["id"]


@pytest.mark.parametrize(
    "task",
    [{"do": "export", "what": "films", "fromat": "xlsx"}, {"do": "crawl", "urls": ["http://127.0.0.1/"], "depth": -1}],
)
def test_a_wrong_task_starts_no_job(no_jobs, client, task):
    answer = client.post("/api/jobs", json=task)
    assert answer.status_code in (400, 422)
    assert "--" not in answer.text
    assert client.get("/api/jobs").json()["total"] == 0


def test_a_change_to_what_is_not_there_is_404(demo, no_jobs, client):
    for path, body in {
        "/jobs/999/stop": None,
        "/films/f999/tags": {"add": ["喜剧"]},
        "/topics/t999/split": {"stories": [1]},
        "/watched": {"kind": "price", "name": "甲", "offers": ["p999"], "under": 5},
    }.items():
        assert client.post("/api" + path, json=body).status_code == 404, path


def test_a_refusal_names_no_path_of_the_server(demo, client):
    answer = client.post("/api/watched", json={"kind": "price", "name": "甲", "offers": ["p1"], "low": "soon"})
    assert answer.json()["detail"].startswith("caifeng.toml")


def test_namesakes_are_offered_as_links(demo, client):
    assert len(LexborHTMLParser(client.get("/films/雾港来信").text).css("main a[href^='/films/f']")) == 2


@pytest.mark.parametrize(
    ("typed", "names"),
    [("苹果 Apple Inc 蘋果", ("苹果", "Apple Inc", "蘋果")), ("AAPL，小米 SU7", ("AAPL", "小米 SU7"))],
)
def test_a_name_may_hold_a_space(client, workspace, typed, names):
    client.post("/watch", data={"kind": "subject", "name": "甲", "aliases": typed})
    assert workspace.watch.settings().subjects["甲"].aliases == names


def test_a_report_shows_its_notes_and_remembers_its_columns(quick_jobs, client):
    upload = uploaded(client, "内容,顾客的话,星级\n甲,屏幕很清晰,5\n乙,电池太差了,abc\n")
    page = client.post(f"/uploads/{upload}/analyse", data={"change": "text=顾客的话", "by": "内容"}).text
    notes, tree = client.get("/api/jobs/1").json()["result"]["notes"], LexborHTMLParser(page)
    assert any("abc" in note and note in tree.text() for note in notes)
    back = LexborHTMLParser(client.get(tree.css_first("a[href^='/uploads/']").attributes["href"]).text)
    assert back.css_first("input[name=column]").attributes["value"] == "text=顾客的话"
    assert back.css_first("[name=by] [selected]").text() == "内容"


def test_two_columns_for_one_field_or_two_tables_for_one_report_are_refused(no_jobs, client):
    table = "甲,乙\n好,差\n"
    assert "cannot both" in client.get(f"/uploads/{uploaded(client, table)}?change=text=甲&change=text=乙").text
    assert "one table" in client.post(f"/uploads/{uploaded(client, table, table)}/analyse", data={"by": ""}).text


def test_a_slip_in_the_tag_library_is_named_and_fails_no_import(quick_jobs, client, workspace):
    upload = uploaded(client, "title,year\n海,2020\n")
    (workspace.path / "tags.toml").write_text("[", encoding="utf-8")
    assert client.post("/api/jobs", json={"do": "import", "upload": upload, "kind": "film"}).json()["state"] == "done"
    assert "tags.toml" in client.get("/api/status").json()["problem"]


def test_a_download_is_whole_or_its_page_says_where_it_ends(quick_jobs, client, workspace, tmp_path):
    size, file = context.MOST_ROWS + 5, tmp_path / "r.jsonl"
    file.write_text("\n".join(json.dumps({"text": f"屏幕很清晰，第{n}次买"}) for n in range(size)), encoding="utf-8")
    workspace.import_file(file, kind="review")
    job = client.post("/api/jobs", json={"do": "analyse"}).json()["id"]
    download = client.get(f"/reports/{job}/reviews?download=Reviews").content.decode("utf-8-sig")
    assert len(list(csv.DictReader(io.StringIO(download)))) == size
    assert "first 1,000 at most" in client.get("/search?q=屏幕").text
