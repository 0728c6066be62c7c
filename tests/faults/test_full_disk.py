"""The system refuses to let any file of the command grow past a limit."""

import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest

from caifeng import CaifengError
from loopback import page
from mishaps import ANALYSES, format_1, originals

resource = pytest.importorskip("resource")


@pytest.fixture
def cramped(run):
    def cramped(kilobytes, *args):
        limit = kilobytes * 1024
        ran = run(*args, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
        assert (ran.status, "Exception ignored" in ran.err) == (1, False)
        return ran.err.splitlines()

    return cramped


def noise(seed, blocks):
    return " ".join(sha256(f"{seed} {n}".encode()).hexdigest() for n in range(blocks))


def test_an_import_of_several_files_stops_at_once_and_a_rerun_ends_it(cramped, workspace, tmp_path):
    files = [tmp_path / f"{name}.csv" for name in "abcd"]
    for file in files:
        file.write_text("评论\n" + "".join(f"{noise((file.name, n), 10)}\n" for n in range(400)), encoding="utf-8")
    said = cramped(1600, "import", *files)
    assert ["full" in line for line in said].count(True) == 1
    assert workspace.status().reviews in (400, 800)
    assert workspace.check() == []
    for file in files:
        workspace.import_file(file)
    assert workspace.status().reviews == 1600


def test_a_crawl_goes_on_when_there_is_room_again(cramped, workspace, serve):
    site = serve(
        {"/": page("home", *(f"/{n}" for n in range(40)))}, lambda asked: page("a", text=noise(asked.path, 900))
    )
    workspace.crawl(site.home, delay=0, max_pages=5, extract=False)
    workspace.close()
    assert "full" in cramped(600, "crawl", site.home, "--delay", 0, "--no-extract")[-1]
    assert 5 <= workspace.status().pages < 41
    workspace.crawl(site.home, delay=0, extract=False)
    assert (workspace.status().pages, workspace.check()) == (41, [])


@pytest.mark.parametrize("analysis", ["search", "films"])
def test_an_analysis_goes_on_when_there_is_room_again(unanalysed, analysis):
    with unanalysed() as struck, unanalysed() as undisturbed:
        db = struck.database()
        db.run(f"PRAGMA max_page_count = {db.value('PRAGMA page_count') + 2}")
        with pytest.raises(CaifengError, match="the disk is full"):
            ANALYSES[analysis](struck)
        struck.close()
        assert ANALYSES[analysis](struck) == ANALYSES[analysis](undisturbed)


@pytest.mark.parametrize(
    "command",
    [
        "export reviews -o out/a.csv",
        "export reviews -o out/a.xlsx",
        "export pages -o out/a.warc.gz",
        "reviews report --subject 第九号灯塔 -o out/a.html",
    ],
)
def test_a_good_file_is_not_replaced_by_half_of_one(cramped, workspace, tmp_path, command):
    with format_1(workspace.path) as old:
        old.status()
    (good := tmp_path / command.split()[-1]).parent.mkdir()
    good.write_bytes(b"good")
    assert f"{good.name} could not be written" in cramped(33, *command.split())[-1]
    assert (good.read_bytes(), [*good.parent.iterdir()]) == (b"good", [good])


def test_a_backup_that_does_not_fit_leaves_nothing(cramped, workspace, tmp_path):
    with format_1(workspace.path) as old:
        before = originals(old)
    assert "a.zip could not be written" in cramped(500, "backup", "out/a.zip")[-1]
    assert ([*(tmp_path / "out").iterdir()], originals(workspace)) == ([], before)


def test_a_migration_that_does_not_fit_is_done_later(cramped, workspace):
    format_1(workspace.path)
    assert "full" in cramped(33, "status")[-1]
    assert (workspace.status().reviews, workspace.check()) == (334, [])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no such device")
def test_standard_output_on_a_full_disk(workspace):
    format_1(workspace.path)
    with Path("/dev/full").open("wb") as full:
        command = [sys.executable, "-m", "caifeng", "status", "--json", "-w", workspace.path]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, encoding="utf-8")
    assert (done.returncode, done.stderr) == (1, "caifeng: No space left on device.\n")
