import signal
import subprocess
import sys
import time
from collections import Counter
from datetime import datetime
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caifeng import CaifengError, UsageError, Workspace
from caifeng.crawl.frontier import Frontier
from caifeng.records import BEIJING
from caifeng.store import crawls
from loopback import page

SIZE = 600


def word(number):
    return "".join(chr(0x4E00 + int(digit)) for digit in str(number))


def tree(request):
    n = int(request.path.strip("/") or 1)
    return page(word(n), *(f"/{child}" for child in (2 * n, 2 * n + 1) if child <= SIZE))


def start(site, workspace, after):
    command = [sys.executable, "-m", "caifeng", "crawl", site.home, "--delay", "0.002", "-w", workspace.path]
    # A test run in the background ignores Ctrl-C, and its children would inherit that.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8")
    signal.signal(signal.SIGINT, inherited)
    while len(site.log) < after and process.poll() is None:
        time.sleep(0.002)
    return process


def test_a_killed_crawl_goes_on_at_once_and_loses_nothing(serve, workspace, crawl):
    site = serve(otherwise=tree)
    with start(site, workspace, after=250) as process:
        with pytest.raises(CaifengError, match="running in another process"):
            crawl(site.home)
        process.kill()
    assert 0 < workspace.status().pages < SIZE
    crawl(site.home)
    assert workspace.status().pages == SIZE
    assert len(site.paths) < SIZE + 150


@pytest.mark.skipif(sys.platform == "win32", reason="no such signal")
def test_ctrl_c_keeps_what_was_fetched_and_says_how_to_go_on(serve, workspace):
    site = serve(otherwise=tree)
    with start(site, workspace, after=50) as process:
        process.send_signal(signal.SIGINT)
        said = process.stderr.read()
    assert process.returncode == 130
    assert said.strip() == "Stopped. What was stored is kept. Run the same command again to go on."
    assert workspace.status().pages >= len(site.paths) - 4


def test_a_full_disk_loses_nothing_that_was_stored(serve, workspace, crawl, db):
    site = serve(otherwise=tree)
    crawl(site.home, max_pages=50)
    db.run(f"PRAGMA max_page_count = {db.value('PRAGMA page_count') + 1}")
    with pytest.raises(CaifengError, match="the disk is full"):
        crawl(site.home)
    assert workspace.status().pages >= 50
    workspace.close()
    crawl(site.home)
    assert workspace.status().pages == SIZE


def test_max_pages_caps_one_run_and_the_next_goes_on(serve, crawl):
    site = serve(otherwise=tree)
    assert [crawl(site.home, max_pages=7, concurrency=8).pages for _ in range(3)] == [7, 7, 7]
    assert len(site.paths) == len(set(site.paths)) == 21


def test_a_time_limit_leaves_the_rest_waiting(serve, crawl):
    crawled = crawl(serve(otherwise=tree).home, delay=60, max_seconds=0.3)
    assert crawled.ok
    assert crawled.pages <= 1 <= crawled.waiting


def test_a_finished_crawl_revisits_with_conditional_requests(serve, crawl, outcomes, stored):
    def tagged(request):
        return (304, {}, "") if request.headers["If-None-Match"] == "v1" else (200, {"ETag": "v1"}, page("home", "/a"))

    site = serve({"/": tagged, "/a": page("a"), "/b": page("b")})
    crawl(site.home)
    site.pages["/a"] = page("a, revised", "/b")
    crawl(site.home)
    assert outcomes() == {"/": "unchanged", "/a": "stored", "/b": "stored"}
    assert stored()["/a"] == "a, revised"
    assert crawl(site.home, depth=1).pages == 2, "another crawl has its own frontier, and gets the links despite a 304"


def test_lists_are_revisited_as_often_as_they_change(serve, crawl, monkeypatch):
    site = serve({"/quiet": page("quiet")}, lambda request: page(request.path))
    site.pages["/busy"] = lambda request: page("busy", f"/story{len(site.log)}")
    start = time.time()
    for hour in range(12):
        monkeypatch.setattr(crawls.time, "time", lambda hour=hour: start + 3600 * hour)
        crawl([site.origin + "/busy", site.origin + "/quiet"], again="due")
    visits = Counter(site.paths)
    assert (visits.pop("/busy"), visits.pop("/quiet")) == (12, 5)
    assert list(visits.values()) == [1] * 12


def test_one_page_under_many_addresses_is_stored_once(serve, crawl, outcomes):
    links = "/a?utm_source=x&spm=1.2", "/a#top", "/a;jsessionid=9", "/x/../a", "/copy", "/moved"
    site = serve(
        {"/": page("home", *links), "/a": page("a"), "/copy": page("a"), "/moved": (301, {"Location": "/b"}, "")}
    )
    site.pages["/b"] = page("b", "/b", "/moved")
    crawl(site.home, concurrency=1)
    assert outcomes() == {"/": "stored", "/a": "stored", "/copy": "repeat", "/moved": "redirected", "/b": "stored"}
    assert site.paths == ["/", "/a", "/copy", "/moved", "/b"]


def test_a_dead_link_is_reported_with_the_page_that_holds_it(serve, crawl, workspace):
    site = serve({"/": page("home", "/gone")})
    assert crawl(site.home).ok
    assert [(row.url, row.found_on) for row in workspace.outcomes("not found")] == [(site.origin + "/gone", site.home)]


@pytest.mark.parametrize(
    ("seed", "options"),
    [
        ("not a url", {}),
        ("ftp://127.0.0.1/", {}),
        ("http://me:secret@127.0.0.1:1/", {}),
        ("127.0.0.1:1", {"include": ["("]}),
        ("127.0.0.1:1", {"strategy": "shark"}),
        ("127.0.0.1:1", {"max_pages": 0}),
        ("127.0.0.1:1", {"want": "offer", "extract": False}),
    ],
)
def test_a_wrong_call_makes_no_workspace(workspace, seed, options):
    with pytest.raises(UsageError):
        workspace.crawl(seed, **options)
    assert not workspace.path.exists()


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(-5, 5))))
def test_urls_leave_in_the_order_of_their_latest_priorities(changes):
    with TemporaryDirectory() as folder, Workspace(folder) as workspace:
        frontier, due = Frontier(workspace.database(create=True), 1), {}
        for n, priority in changes:
            url = f"http://host{n % 3}.example/{n}"
            frontier.reorder({url: priority}) if url in due else frontier.add(url, 1, priority, None)
            due[url] = priority
        left = [due.pop(url) for _ in range(len(due)) if frontier.lease(url := min(frontier.heads())[1]) is not None]
        assert left == sorted(left, reverse=True)
        assert not list(frontier.heads())


def test_a_revisit_takes_new_stories_before_old_ones(serve, crawl):
    site = serve({"/": page("home", *(f"/old{n}" for n in range(9)))}, lambda request: page(request.path))
    crawl(site.home)
    site.pages["/"], site.log = page("home", "/new"), []
    crawl(site.home, max_pages=2, concurrency=1)
    assert site.paths == ["/", "/new"]


def test_a_resting_host_does_not_hold_up_revisits_of_another(serve, crawl):
    resting, healthy = (
        serve({"/": (503, {"Retry-After": "3600"}, "")}),
        serve({"/": page("home", "/a"), "/a": page("a")}),
    )
    assert [crawl([resting.home, healthy.home]).pages for _ in range(2)] == [2, 2]


def test_yesterday_on_an_unchanged_page_stays_the_same_day(serve, crawl, workspace, db):
    site = serve(
        {
            "/": page(
                "青禾市开通第一条地铁线路", text="发布时间：昨天 23:10</p><p>" + "地铁今天开通，全长二十公里。" * 20
            )
        }
    )
    crawl(site.home, extract=False)
    db.run("UPDATE pages SET fetched = ?", (datetime(2026, 1, 1, 0, 30, tzinfo=BEIJING).timestamp(),))
    crawl(site.home)
    workspace.reread()
    assert [row["published"].isoformat() for row in workspace.export("articles")] == ["2025-12-31T23:10:00+08:00"]
