import re
import subprocess
import sys
from collections import Counter
from threading import Event

import httpx
import pytest

from caifeng.crawl.report import Crawled, HostReport
from caifeng.errors import UsageError
from caifeng.records import Outcome
from caifeng.store import jobs
from caifeng.workspace.background.jobs import lease
from caifeng.workspace.background.tasks import Crawl, Reread, Result, write_result
from caifeng.workspace.updates import catch_up
from loopback import page


@pytest.fixture
def hurry():
    return Event()


@pytest.fixture
def site(serve, hurry):
    """Slow until told to hurry, so that no crawl ends before it can be stopped."""

    def slowly(asked):
        hurry.wait(0.5)
        return page(asked.path)

    return serve({"/": page("首页", *(f"/{n}" for n in range(40)))}, otherwise=slowly)


def test_a_crawl_is_watched_stopped_and_resumed(client, site, hurry, until):
    task = {"do": "crawl", "urls": [site.home], "delay": 0.01}
    assert [client.post("/api/jobs", json=task).json()["id"] for _ in range(2)] == [1, 1]
    until(lambda: client.get("/api/jobs/1").json()["result"]["counts"].get("pages"))
    assert site.origin.removeprefix("http://") + "</th>" in client.get("/jobs/1").text
    client.post("/jobs/1/stop")
    until(lambda: client.get("/api/jobs/1").json()["state"] == "stopped")
    stopped = client.get("/api/jobs/1").json()["result"]
    assert stopped["hosts"] == client.get("/api/hosts").json()["items"]
    assert stopped["counts"]["pages"] == client.get("/api/status").json()["holds"]["pages"]
    assert stopped["counts"]["waiting"] > 0
    hurry.set()
    resumed = client.post("/api/jobs/1/resume").json()["id"]
    until(lambda: client.get(f"/api/jobs/{resumed}").json()["state"] == "done")
    assert client.get("/api/status").json()["holds"]["pages"] == 41
    assert site.paths.count("/") == 1
    assert client.get("/api/jobs/1").json()["result"]["counts"] == stopped["counts"] | {"waiting": 0}
    assert len(client.get(f"/api/outcomes?limit=99&host={site.origin[7:]}").json()["items"]) == 41


def test_a_job_ends_with_a_killed_server_and_is_then_shown_as_interrupted(client, site, workspace, until):
    command = [sys.executable, "-m", "caifeng", "serve", "--port", "0", "-w", workspace.path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127.0.0.1:\d+", server.stderr.readline())[0]
            task = {"do": "crawl", "urls": [site.home]}
            job = httpx.post(f"{address}/api/jobs", json=task, timeout=60, trust_env=False).json()["id"]
            until(lambda: site.paths)
        finally:
            server.kill()
    until(lambda: client.get(f"/api/jobs/{job}").json()["state"] == "interrupted")
    assert "Resume" in client.get(f"/jobs/{job}").text


def test_a_job_whose_process_vanished_is_interrupted(workspace, db, no_jobs):
    job = workspace.jobs.start(Reread())
    with lease(workspace, job.id):
        jobs.begin(db, job.id)
        assert workspace.jobs.get(job.id).state == "running"
    assert workspace.jobs.get(job.id).state == "interrupted"


def test_a_killed_crawl_keeps_its_last_outcomes_with_the_troubled_hosts_first(workspace, db, no_jobs):
    hosts = [HostReport(f"{n}.example", Counter({Outcome.STORED: 1})) for n in range(150)]
    hosts[-1].outcomes[Outcome.FAILED] = 1
    job, result = workspace.jobs.start(Crawl(urls=["http://127.0.0.1/"])), Result()
    result.take(Crawled(hosts, 0, 0))
    with lease(workspace, job.id):
        jobs.begin(db, job.id)
        jobs.set_progress(db, job.id, "", write_result(result))
    job = workspace.jobs.get(job.id)
    assert (job.state, job.result.counts["pages"]) == ("interrupted", 150)
    assert job.result.hosts == [hosts[-1], *hosts[:99]]


def test_a_failure_is_explained_without_the_servers_paths(client, quick_jobs, workspace):
    upload = client.post("/api/uploads", files={"files": ("空.csv", b"")}).json()["id"]
    job = client.post("/api/jobs", json={"do": "import", "upload": upload}).json()
    assert (job["state"], job["result"]["problem"]) == ("failed", "空.csv is empty.")


def test_jobs_are_limited_in_number(workspace, no_jobs):
    for n in range(8):
        workspace.jobs.start(Crawl(urls=[f"http://127.0.0.1/{n}"]))
    with pytest.raises(UsageError, match="8 jobs are running"):
        workspace.jobs.start(Reread())


def test_a_page_leaves_analysis_to_one_job(client, no_jobs, workspace, db, tmp_path):
    (tmp_path / "f.csv").write_text("title,year\n海,2020\n", encoding="utf-8")
    workspace.import_file(tmp_path / "f.csv", kind="film")
    assert "Analysing what is new" in client.get("/films").text
    assert client.get("/api/status").json()["current"] is False
    assert client.get("/api/films").json()["total"] == 0
    assert len(jobs.unfinished(db)) == 1


@pytest.mark.parametrize(("kind", "path", "first"), [("film", "films", "f"), ("offer", "products", "p")])
def test_a_correction_does_not_wait_for_a_large_import(demo, no_jobs, client, tmp_path, kind, path, first):
    (tmp_path / "f.csv").write_text("title\n" + "".join(f"海{n}\n" for n in range(101)), encoding="utf-8")
    demo.import_file(tmp_path / "f.csv", kind=kind)

    def ids():
        return {client.get(f"/api/{path}/{first}{n}").json()["id"] for n in (1, 2, 3)}

    assert client.post(f"/api/{path}/{first}1/join", json={"other": f"{first}2"}).status_code == 202
    page = client.post(f"{'/shop' * (kind == 'offer')}/{path}/{first}1/join", data={"other": f"{first}3"})
    assert "Your correction is stored" in page.text
    assert len(ids()) == 3
    catch_up(demo)
    assert len(ids()) == 1
    assert "Your correction is stored" not in client.get(page.url).text


def test_catching_up_leaves_alone_what_has_nothing_new(demo, tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr("caifeng.shop.evidence.take_reviews", lambda *_: asked.append(kind))
    for kind in ("article", "film", "offer"):
        (tmp_path / "f.csv").write_text(f"title,text\n海,{kind}\n", encoding="utf-8")
        demo.import_file(tmp_path / "f.csv", kind=kind)
        catch_up(demo)
    assert asked == ["offer"]
