"""Input files of any size, from the data folder."""

import csv
import json
import tarfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from measure import stream

Rows = Iterator[dict[str, Any]]


def endless(data: Path, name: str, fields: str) -> Rows:
    """These fields of the files that fit the name, over and over."""
    for _ in count():
        for row in chain.from_iterable(map(stream, sorted(data.glob(f"{name}.jsonl.gz")))):
            yield {field: row.get(field) for field in fields.split()}


def reviews(data: Path) -> Rows:
    """Goods and films in turn, from rows that no model learnt from."""
    goods, films = (endless(data, f"reviews/{name}_test", "text stars date") for name in ("shopping", "films"))
    for shop, film in zip(goods, films, strict=True):
        yield shop | {"domain": "shop"}
        yield film | {"domain": "film"}


def offers(data: Path) -> Rows:
    """Every third first, so that a short file too has several shops."""
    fields = "id shop url title price seller brand category review_tags"
    return chain.from_iterable(islice(endless(data, "shop/catalog/*", fields), n, 24_360, 3) for n in range(3))


def reviews_of_offers(data: Path) -> Rows:
    """Twenty for each offer in turn."""
    real = endless(data, "shop/reviews/jd_reviews", "stars time text")
    for offer in offers(data):
        yield from (row | {"product_id": offer["id"], "product_title": offer["title"]} for row in islice(real, 20))


def bulletins(data: Path) -> Rows:
    stories = endless(data, "news/broadcasts", "text")
    while True:
        yield {"text": "\n".join(story["text"] for story in islice(stories, 20))}


def story_pairs(data: Path) -> Rows:
    texts = (row["text"] for row in endless(data, "news/events", "text"))
    return ({"left": left, "right": right} for left, right in zip(texts, texts, strict=True))


SOURCES: dict[str, Callable[[Path], Rows]] = {
    "reviews": reviews,
    "shop_reviews": lambda data: endless(data, "reviews/shopping_test", "product stars date text"),
    "offers": offers,
    "reviews_of_offers": reviews_of_offers,
    "offer_pairs": lambda data: endless(data, "shop/matching/jd_suning_pairs", "left right"),
    "history": lambda data: endless(data, "shop/recommend/douban_films", "user item rating time text"),
    "articles": lambda data: endless(data, "news/wires", "title text published source url"),
    "bulletins": bulletins,
    "story_pairs": story_pairs,
    "films": lambda data: endless(data, "film/titles", "title year genres regions directors cast rating synopsis"),
    "tagged_films": lambda data: endless(data, "film/titles", "title year genres regions synopsis tags"),
    "catalogue": lambda data: endless(data, "film/match/douban_catalogue", "title aliases year directors cast"),
}


def table(data: Path, source: str, size: int, file: Path) -> Path:
    """Rows without an id get their number."""
    return written(file, ({"id": n} | row for n, row in enumerate(islice(SOURCES[source](data), size), 1)))


def written(file: Path, rows: Iterable[dict[str, Any]], fields: str = "") -> Path:
    """As CSV or JSON Lines, by the file's name. Given `fields`, it holds those alone, and so no label."""
    rest = ({field: row[field] for field in fields.split()} if fields else row for row in rows)
    with file.open("w", encoding="utf-8", newline="") as out:
        if file.suffix == ".csv":
            writer = csv.DictWriter(out, list(first := next(rest)))
            writer.writeheader()
            writer.writerows(chain([first], rest))
        else:
            out.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rest)
    return file


def rows_in(file: Path) -> int:
    with file.open(encoding="utf-8", newline="") as lines:
        return sum(1 for _ in (csv.DictReader(lines) if file.suffix == ".csv" else lines))


def saved_pages(data: Path, folder: Path) -> list[dict[str, Any]]:
    """Unpacks the saved news pages, and gives the labels of those that are articles."""
    with tarfile.open(data / "news" / "pages.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    index = map(json.loads, (folder / "index.jsonl").read_bytes().splitlines())
    return [page for page in index if page["kind"] in ("news", "other")]
