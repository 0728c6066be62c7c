import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime

import pytest

from caifeng import CaifengError, Workspace
from caifeng.records import BEIJING, Review
from caifeng.store import database, records
from caifeng.store.database import Database
from loopback import page


def add_review(db):
    records.add(db, records.pack([Review(text="好看")], "test", datetime.now(BEIJING)))


def test_a_workspace_from_a_newer_release_is_refused_untouched(workspace, db, run):
    db.run("PRAGMA user_version = 999")
    workspace.close()
    before = db.path.read_bytes()
    ran = run("crawl", "127.0.0.1:1")
    assert (ran.status, "newer caifeng" in ran.err) == (1, True)
    assert db.path.read_bytes() == before


def test_another_programs_file_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / database.FILE_NAME)) as other:
        other.execute("CREATE TABLE theirs (x)")
    with pytest.raises(CaifengError, match="another program's"):
        Database(tmp_path)
    (tmp_path / database.FILE_NAME).write_bytes(b"not a database" * 100)
    with pytest.raises(CaifengError, match="damaged"):
        Database(tmp_path)


def test_a_migration_is_whole_or_not_at_all(workspace, db, tmp_path, monkeypatch):
    add_review(db)
    workspace.close()
    migrations = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    monkeypatch.setattr(database, "MIGRATIONS", migrations)
    step = migrations / str(len(list(migrations.iterdir())) + 1) / "notes.sql"
    step.parent.mkdir()
    step.write_text("DELETE FROM records;\nCREATE TABLE notes (x);\nnonsense;\n")
    with pytest.raises(sqlite3.OperationalError):
        workspace.database()
    step.write_text("CREATE TABLE notes (x);\n")
    assert workspace.status().reviews == 1
    assert workspace.database().value("PRAGMA user_version") == int(step.parent.name)


def test_an_old_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(CaifengError, match=r"needs SQLite 3\.35"):
        Database(tmp_path)


def test_the_log_of_a_deleted_file_does_not_haunt_the_next(db, tmp_path):
    add_review(db)
    (folder := tmp_path / "other").mkdir()
    shutil.copy(f"{db.path}-wal", folder)
    with closing(Database(folder)) as new:
        assert records.count(new, "review") == 0


def test_a_read_only_store_is_explained(db):
    db.run("PRAGMA query_only = ON")
    with pytest.raises(CaifengError, match="read-only"):
        add_review(db)


def test_reading_makes_no_workspace(run, workspace):
    ran = run("status")
    assert (ran.status, "no workspace" in ran.err, workspace.path.exists()) == (1, True, False)


def test_a_crawl_an_import_and_a_reader_work_at_once(workspace, serve, tmp_path):
    site = serve(otherwise=lambda request: page(f"好看{request.path}", request.path + "a", request.path + "b"))
    table = tmp_path / "reviews.csv"
    table.write_text("评论,星级\n" + "".join(f"好看{n},5\n" for n in range(9000)), encoding="utf-8")

    def search(own):
        own.database(create=True)
        return [own.search("好看") for _ in range(10)]

    def work(job):
        with Workspace(workspace.path) as own:
            job(own)

    with ThreadPoolExecutor() as pool:
        list(
            pool.map(
                work,
                [lambda own: own.crawl(site.home, delay=0, max_pages=300), lambda own: own.import_file(table), search],
            )
        )
    assert len(workspace.search("好看", limit=10_000)) == 9300


@pytest.mark.parametrize("size", [0, 1, 100, 250])
def test_columns_are_inserted_as_rows_whichever_of_them_vary(db, size):
    db.run("CREATE TABLE notes (a, b, c, d)")
    ends_alike = ["" if n == size // 2 else "好" for n in range(size)]
    db.insert(
        "INSERT INTO notes", [("?", [7] * size), ("?", range(size)), ("nullif(?, '')", ends_alike), ("-?", [1] * size)]
    )
    assert db.run("SELECT * FROM notes") == [(7, n, text or None, -1) for n, text in enumerate(ends_alike)]
