"""The sites that the crawl benchmarks serve on loopback."""

import json
import random
import sys
from html import escape
from pathlib import Path

from measure import load

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from loopback import Site, page

MISSING = 404, {}, ""


def wiki(data: Path) -> tuple[Site, dict[str, list[str]]]:
    """The link graph, and each path's subjects."""
    pages, subjects = {}, {}
    for node in load(data / "crawl/graph.jsonl.gz"):
        items = []
        for link in node["links"]:
            before, _, after = map(escape, link["context"].partition(link["anchor"]))
            items.append(f'<li>{before}<a href="/p/{link["to"]}.html">{escape(link["anchor"])}</a>{after}</li>')
        path = f"/p/{node['id']}.html"
        pages[path], subjects[path] = page(escape(node["title"]), *items, text=escape(node["text"])), node["topics"]
    return Site(pages), subjects


def folder_site(root: Path) -> Site:
    def answer(request):
        file = root / request.path.partition("?")[0].lstrip("/")
        return file.read_bytes() if file.is_file() else MISSING

    return Site(otherwise=answer)


def shop(seed: int, products: int = 400) -> Site:
    """Products in paged categories, among a blog, a forum, help pages, brands and tags. The seed picks its URLs."""
    dice = random.Random(seed)
    item = ["/item/{}.html", "/goods.php?id={}", "/p/green-tea-no-{}", "/{}.html"][seed % 4].format
    listing = ["/list/{}-{}.html", "/cat.php?c={}&page={}", "/c/{}/page/{}"][seed % 3].format
    others = [f"/{name}/{n}.html" for name, count in (("blog", 500), ("bbs", 700), ("help", 60)) for n in range(count)]
    others += [f"/{name}/{n}" for name in ("brand", "tag") for n in range(60)]

    def prose() -> str:
        return "".join(chr(0x4E00 + dice.randrange(2000)) for _ in range(60))

    menu = [*(listing(n, 1) for n in range(8)), "/blog/0.html", "/bbs/0.html", "/help/0.html"]
    pages = {"/": page("商店", *menu, *dice.sample(others, 20))}
    for path in others:
        pages[path] = page(prose()[:8], *menu, *dice.sample(others, 8), text=prose())
    for n in range(products):
        offer = {"@type": "Product", "name": prose()[:12], "sku": n, "offers": {"@type": "Offer", "price": 10 + n}}
        markup = f'<script type="application/ld+json">{json.dumps(offer)}</script>'
        pages[item(n)] = page(offer["name"], markup, *menu, *dice.sample(others, 4), text=prose())
    for category in range(8):
        own = range(category, products, 8)
        for number, start in enumerate(range(0, len(own), 10), 1):
            more = [f'<a href="{escape(listing(category, number + 1))}">下一页</a>'] * (start + 10 < len(own))
            pages[listing(category, number)] = page(prose()[:8], *menu, *map(item, own[start : start + 10]), *more)
    site = Site(pages)
    site.products = set(map(item, range(products)))
    return site
