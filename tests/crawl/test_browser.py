import json

from playwright.async_api import Page

from caifeng.crawl.browser import sign_in
from loopback import page

APP = """
fetch("/api").then(reply => reply.json()).then(story => {
  document.title = story.title;
  document.body.innerHTML = `<article><h1>${story.title}</h1><p>${story.text}</p></article><a href="/more">更多</a>`;
});
for (const url of ["/private", "INNER/fetch"]) fetch(url).catch(() => {});
new WebSocket("INNER/socket".replace("http", "ws"));
new Image().src = "INNER/image";
"""


def test_a_script_built_page_is_collected_under_the_same_rules(serve, crawl, workspace, stored):
    inner = serve()
    story = {
        "title": "青禾市开通第一条地铁线路",
        "text": "青禾市第一条地铁线路今天开通，全长二十公里，设十五座车站。" * 8,
    }
    site = serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /private\nCrawl-delay: 0.1",
            "/": '<div id="app"></div><script src="/app.js"></script>',
            "/app.js": (200, {"Content-Type": "text/javascript; charset=utf-8"}, APP.replace("INNER", inner.origin)),
            "/api": (200, {"Content-Type": "application/json"}, json.dumps(story)),
            "/more": page("more"),
        }
    )
    crawl(site.home, render=True)
    assert stored() == {"/": story["title"], "/more": "more"}
    assert [row["text"] for row in workspace.export("articles")] == [story["text"]]
    assert site.paths == ["/", "/app.js", "/api", "/more"]
    assert site.log[3].time - site.log[2].time >= 0.09
    assert inner.log == []


def test_signing_in_gives_the_cookies_once_the_window_is_closed(serve, monkeypatch):
    async def visit_and_close(tab, url, goto=Page.goto, **_):
        await goto(tab, url)
        await tab.close()

    monkeypatch.setattr(Page, "goto", visit_and_close)
    site = serve({"/": (200, {"Set-Cookie": "token=s3cret; HttpOnly"}, page("欢迎"))})
    assert [(c.domain, c.name, c.value) for c in sign_in(site.home, headless=True)] == [
        ("127.0.0.1", "token", "s3cret")
    ]
