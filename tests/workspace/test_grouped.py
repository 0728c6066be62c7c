from datetime import datetime

import pytest

from caifeng import CaifengError, UsageError
from caifeng.records import BEIJING, Film, Offer
from caifeng.store import groups, ledger, records


def store(db, *rows):
    records.add(db, records.pack(rows, "test", datetime.now(BEIJING)))


def films(workspace):
    return {merged.id: list(merged.records) for merged in workspace.film.list()}


def test_joins_and_splits_stand_and_ids_last(workspace, db):
    store(db, Film(title="雾港", site="a"), Film(title="霧港", site="b"), Film(title="灯塔"))
    assert films(workspace) == {"f1": ["r1", "r2"], "f2": ["r3"]}
    workspace.film.join("f1", "f2")
    assert ledger.resolve(db, "film", "f2") == 1
    workspace.film.split("r2")
    store(db, Film(title="面馆"))
    assert films(workspace) == {"f1": ["r1", "r3"], "f3": ["r2"], "f4": ["r4"]}
    db.run("DELETE FROM members")
    db.run("DELETE FROM watermarks")
    assert films(workspace) == {"f1": ["r1", "r3"], "f3": ["r2"], "f4": ["r4"]}
    with pytest.raises(UsageError, match="r1, r3"):
        workspace.film.split("f1")
    with pytest.raises(CaifengError, match="no film or record f9"):
        workspace.film.join("f1", "f9")


def test_nothing_is_regrouped_until_a_record_of_its_kind_changes(db):
    store(db, Film(title="雾港"))
    groups.catch_up(db, "film", lambda: [[1]])
    store(db, Offer(title="手机"))
    groups.catch_up(db, "film", pytest.fail)
    assert groups.count(db, "film") == 1


def test_analyses_of_files_make_no_workspace(run, tmp_path):
    (tmp_path / "films.csv").write_text("id,title,genres\n007,雾港,喜剧\n", encoding="utf-8")
    (tmp_path / "pairs.csv").write_text("left,right\n小米 K1 耳机,小米K1耳机\n", encoding="utf-8")
    assert run("film", "match", "films.csv", "films.csv", "--json").rows[0]["match"] == "007"
    assert "喜剧" in run("film", "tag", "films.csv").out
    assert run("shop", "match", "--pairs", "pairs.csv", "--json").rows[0]["relation"] == "same"
    assert not (tmp_path / "caifeng-data").exists()
