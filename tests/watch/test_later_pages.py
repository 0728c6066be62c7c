import json
from zipfile import ZipFile

import pytest

from caifeng.watch import later_pages

PER_PAGE = 5


class Listing:
    """A paper's list of stories in pages, with a side list that changes at every visit."""

    def __init__(self, paper, stories):
        self.paper, self.site, self.feed = paper, paper.site, paper.site.origin + "/list/1"
        self.titles, self.asked, self.failing = {}, [], set()
        for number in range(1, 30):
            self.site.pages[f"/list/{number}"] = lambda _, number=number: self.answer(number)
        self.publish("旧闻", stories)

    def publish(self, word, count):
        titles = [f"{word}第{len(self.titles) + n}号通告今日对外发布" for n in range(count)]
        self.titles |= {self.paper.publish(title, listed=999): title for title in titles}
        self.asked.clear()
        return set(titles)

    def answer(self, number):
        self.asked.append(number)
        if number in self.failing:
            return 404, {}, ""
        paths = self.paper.paths[(number - 1) * PER_PAGE :]
        return self.page(number, paths[:PER_PAGE], has_more=bool(paths[PER_PAGE:]))

    def page(self, number, paths, has_more):
        items = "".join(f'<li><a href="{path}">{self.titles[path]}</a><span>2026-10-01</span></li>' for path in paths)
        pager = f'<a href="/list/{number + 1}">下一页</a>' if has_more else ""
        side = f'<aside><a href="/random/{len(self.titles)}-{number}">随便看看</a></aside>'
        html = f'<title>通告</title><ul class="news">{items}</ul><div class="pages">{pager}</div>{side}'
        return 200, {"Content-Type": "text/html; charset=utf-8"}, html


class JsonListing(Listing):
    RECIPE = """[recipes.wire]
url = "127.0.0.1:*/list/*"
kind = "article"
each = "$.items"
next = "$.next"
fields = {id = "$.id", title = "$.title", text = "$.title"}
"""

    def page(self, number, paths, has_more):
        items = [{"id": path, "title": self.titles[path]} for path in paths]
        reply = {"items": items, "next": f"/list/{number + 1}" if has_more else None}
        return 200, {"Content-Type": "application/json"}, json.dumps(reply)


@pytest.fixture(params=[Listing, JsonListing])
def listing(request, workspace, configure, paper):
    """A list of twenty stories that has had its first round."""
    listing = request.param(paper, 20)
    configure(getattr(listing, "RECIPE", ""), listing)
    workspace.watch.once()
    return listing


def stored(workspace):
    return {row["title"] for row in workspace.export("articles")}


def test_the_archive_is_left_alone(workspace, listing):
    assert listing.asked == [1]
    first = stored(workspace)
    assert len(first) == PER_PAGE
    new = listing.publish("新闻", PER_PAGE - 1)
    workspace.watch.once()
    assert listing.asked == [1]
    assert stored(workspace) == first | new


def test_stories_that_were_pushed_to_later_pages_are_found_in_every_round(workspace, listing):
    for count, pages in (12, [1, 2, 3]), (5, [1, 2]), (11, [1, 2, 3]), (0, [1]):
        before, new = stored(workspace), listing.publish("新闻", count)
        assert workspace.watch.once().articles == count
        assert listing.asked == pages
        assert stored(workspace) == before | new


def test_a_later_page_that_failed_is_read_in_the_next_round(workspace, listing):
    new = listing.publish("新闻", 12)
    listing.failing = {2}
    workspace.watch.once()
    assert len(new & stored(workspace)) == PER_PAGE
    listing.failing = set()
    workspace.watch.once()
    assert new <= stored(workspace)


def test_a_round_reads_only_so_many_pages_and_says_so(workspace, listing, monkeypatch):
    monkeypatch.setattr(later_pages, "MOST_PAGES", 2)
    said = []
    workspace.notify = said.append
    listing.publish("新闻", 16)
    workspace.watch.once()
    assert listing.asked == [1, 2]
    assert any(f"Those from {listing.site.origin}/list/3 on were not read" in message for message in said)


def test_a_story_on_a_page_that_the_first_reading_linked_to_raises_its_alert(workspace, configure, paper):
    class Numbered(Listing):
        def page(self, *arguments, **options):
            status, headers, html = super().page(*arguments, **options)
            return status, headers, html + '<a href="/list/3">尾页</a>'

    listing = Numbered(paper, 15)
    configure('keywords = ["台风"]', listing)
    workspace.watch.once()
    [title] = listing.publish("台风", 1)
    listing.publish("新闻", 11)
    assert [alert.title for alert in workspace.watch.once().alerts] == [f"台风: {title}"]


def test_a_last_story_that_is_never_fetched_does_not_count_as_new(workspace, configure, paper):
    class WithFiles(Listing):
        def page(self, number, paths, has_more):
            status, headers, html = super().page(number, paths, has_more)
            return status, headers, html.replace(paths[-1], paths[-1] + ".pdf")

    listing = WithFiles(paper, 20)
    configure("", listing)
    workspace.watch.once()
    workspace.watch.once()
    assert listing.asked == [1, 1]


@pytest.mark.parametrize("kind", [Listing, JsonListing])
def test_old_stories_that_are_pinned_to_the_end_do_not_hide_the_later_pages(workspace, configure, paper, kind):
    class Pinned(kind):
        def page(self, number, paths, has_more):
            return super().page(number, [*paths, *paper.paths[-2:]], has_more)

    listing = Pinned(paper, 20)
    configure(getattr(listing, "RECIPE", ""), listing)
    workspace.watch.once()
    for count, pages in (12, [1, 2, 3]), (0, [1]), (4, [1]), (6, [1, 2]):
        before, new = stored(workspace), listing.publish("新闻", count)
        workspace.watch.once()
        assert (listing.asked, stored(workspace)) == (pages, before | new)


def test_a_backup_leaves_out_a_token_that_later_pages_repeat(workspace, configure, paper, tmp_path):
    token = "SeCrEt0123456789abcdef"

    class WithToken(Listing):
        def page(self, number, paths, has_more):
            status, headers, html = super().page(number, paths, has_more)
            return status, headers, html.replace(f"/list/{number + 1}", f"/list/{number + 1}?token={token}")

    listing = WithToken(paper, 20)
    listing.feed += f"?token={token}"
    for number in 1, 2:
        paper.site.pages[f"/list/{number}?token={token}"] = paper.site.pages[f"/list/{number}"]
    configure("", listing)
    workspace.watch.once()
    listing.publish("新闻", 7)
    workspace.watch.once()
    assert listing.asked == [1, 2]
    workspace.backup(tmp_path / "backup.zip")
    with ZipFile(tmp_path / "backup.zip") as backup:
        assert not any(token.encode() in backup.read(name) for name in backup.namelist())
