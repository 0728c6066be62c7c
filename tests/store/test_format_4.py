import shutil
from contextlib import closing

from caifeng import Workspace
from caifeng.collect import importer
from caifeng.store import clue_index, database
from mishaps import of_format

CLUES = "SELECT clue, n FROM records WHERE clue IS NOT NULL ORDER BY 1, 2"


def test_the_records_of_format_4_are_known_again(tmp_path, monkeypatch):
    with of_format(3, tmp_path / "old") as ws:
        with monkeypatch.context() as patch:
            later = shutil.ignore_patterns("[5-9]")
            patch.setattr(database, "MIGRATIONS", shutil.copytree(database.MIGRATIONS, tmp_path / "m", ignore=later))
            with closing(database.Database(ws.path)) as old:
                assert old.value("PRAGMA user_version") == 4
                held = old.run("SELECT * FROM records")
        assert ws.database().run("SELECT * FROM records") == held
        count = ws.export_file("reviews", tmp_path / "reviews.csv")
        assert ws.import_file(tmp_path / "reviews.csv").known == count == 334
        assert ws.check() == []


def test_the_index_of_clues_follows_corrections_undoing_and_rebuilding(workspace, db, tmp_path):
    def assert_whole():
        clue_index.update(db)
        assert db.run("SELECT * FROM record_clues") == db.run(CLUES) != []

    ids = []
    for n, rows in enumerate(("88120031,一般\n", "88120031,坏了\n88120032,好用\n")):
        (file := tmp_path / f"{n}.csv").write_text(f"评论ID,评论内容\n{rows}", encoding="utf-8")
        ids.append(workspace.import_file(file).id)
        assert_whole()
    for change in (lambda: workspace.imports.undo(ids[1]), lambda: workspace.import_file(file), workspace.rebuild):
        change()
        assert_whole()


def test_a_rebuild_between_two_batches_of_an_import_doubles_nothing(workspace, tmp_path, monkeypatch):
    workspace.import_file([f"第{n}件很好用" for n in range(30)], kind="review")
    workspace.export_file("reviews", tmp_path / "reviews.csv")
    monkeypatch.setattr(importer, "_REVIEW_BATCH", 10)
    with Workspace(workspace.path) as other:
        workspace.progress = lambda _: other.rebuild()
        assert workspace.import_file(tmp_path / "reviews.csv").known == 30
