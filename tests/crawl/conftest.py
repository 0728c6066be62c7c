from functools import partial

import pytest

from caifeng.crawl import fetcher, visitor


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(fetcher, "BACK_OFF", (0.01, 0.02))
    monkeypatch.setattr(visitor, "_REST_AFTER_REFUSAL", 0.01)


@pytest.fixture
def crawl(workspace):
    return partial(workspace.crawl, delay=0)


@pytest.fixture
def outcomes(workspace):
    """By path."""
    return lambda: {"/" + row.url.split("/", 3)[3]: row.outcome for row in workspace.outcomes()}


@pytest.fixture
def stored(workspace):
    """Titles by path."""
    return lambda: {"/" + row["url"].split("/", 3)[3]: row["title"] for row in workspace.export("pages")}
