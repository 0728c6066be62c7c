"""What a script may pass in place of what the command line would."""

import pytest

from caifeng import UsageError, Workspace
from mishaps import format_1


def test_one_text_is_not_read_letter_by_letter(tmp_path):
    with format_1(tmp_path) as ws:
        tags = {tag.name for tag in ws.film.correct("f1", add="亲情").tags}
        assert tags & {"亲情", "亲", "情"} == {"亲情"}
        assert [row.word for row in ws.film.flatten("科幻")] == ["科幻"]
        assert ws.topics.curves("t7") == ws.topics.curves(["t7"]) != []
        url = next(ws.export("articles"))["url"]
        assert ws.topics.track(examples=url) == ws.topics.track(examples=[url]) != []


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    assert Workspace("~/data").path == tmp_path / "data"


def test_an_unknown_language_is_a_wrong_call(workspace):
    with pytest.raises(UsageError, match="zh, en, not 'cn'"):
        workspace.reviews.report(language="cn")
