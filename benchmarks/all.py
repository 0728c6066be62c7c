"""Each feature's speed, memory and quality beside its usual tool, as one table. Parts may follow the data folder."""

import os
import sqlite3
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, closing
from itertools import chain, cycle, islice
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import articles
import aspects
import crawl
import crawl_focus
import inputs
import news
import sentiment
import shop_quality
from crawl_sites import wiki
from inputs import written
from measure import CAIFENG, Cost, Run, data_folder, load, measure, peer, peer_python, print_table, run, together

from caifeng import Workspace

HEADERS = "Job", "The usual tool", "CPU s", "Speed", "Peak MB", "Memory", "Quality", "caifeng", "The tool"
MANY = 50_000
"""Reviews, for the speed of the analyses. SnowNLP would take minutes on them, so its time is worked out from fewer."""


class Comparison(NamedTuple):
    """Each pair is caifeng's and then the tool's."""

    feature: str
    tool: str
    costs: Sequence[Cost]
    measure: str
    quality: Sequence[float]

    def cells(self) -> list[str]:
        own, theirs = self.costs
        ratio = theirs.cpu / own.cpu
        return [
            *(self.feature, self.tool, f"{own.cpu:.1f}", f"{ratio:.0f}×" if ratio >= 10 else f"{ratio:.2g}×"),
            *(f"{own.megabytes:.0f}", f"{own.megabytes / theirs.megabytes:.1f}×"),
            *(self.measure, *(f"{value:.3f}" for value in self.quality)),
        ]


Comparisons = Iterator[Comparison]


def caifeng(*words: object) -> Run:
    return run([*CAIFENG, *words, "--json"])


def costs(runs: Sequence[Run]) -> list[Cost]:
    return [one.cost for one in runs]


def crawling(data: Path) -> Comparisons:
    site, _ = wiki(data)
    seed, spent, fetched = f"{site.origin}/p/1.html", [], []
    for command in [*CAIFENG, "crawl", seed, *crawl.FAST, "--no-extract"], [*crawl.scrapy(), seed, "scrapy"]:
        site.log.clear()
        spent.append(measure(command))
        fetched.append(set(site.paths))
    due = len(set.union(*fetched))
    yield Comparison(f"Crawl {due:,} pages", "Scrapy", spent, "pages reached", [len(own) / due for own in fetched])


def focus(data: Path) -> Comparisons:
    site, subjects = wiki(data)
    tasks, spent, harvests = crawl_focus.wiki_tasks(data, site, subjects, tuning=False), [], []
    options = "--delay", 0, "--concurrency", 1, "--no-extract", "--max-pages", crawl_focus.FETCHES
    for strategy in "learning", "best-first":
        each, shares = [], []
        for n, (words, seeds, relevant) in enumerate(tasks):
            site.log.clear()
            plan = *(site.origin + seed for seed in seeds), "--topic", words, "--strategy", strategy
            each.append(measure([*CAIFENG, "crawl", *plan, *options, "-w", f"{strategy}{n}"]))
            shares.append(len(relevant.intersection(site.paths)) / min(crawl_focus.FETCHES, len(relevant)))
        spent.append(together(each))
        harvests.append(mean(shares))
    feature = f"Crawl {len(tasks)} topics, {crawl_focus.FETCHES} pages each"
    yield Comparison(feature, "`--strategy best-first`", spent, "share of the possible harvest", harvests)


def extraction(data: Path) -> Comparisons:
    pages = inputs.saved_pages(data, Path())
    runs = [run([*command, *(page["file"] for page in pages)]) for command in articles.readers().values()]
    quality = [articles.quality(pages, one.rows)[0] for one in runs]
    yield Comparison(f"Extract {len(pages)} articles", "trafilatura", costs(runs), "body F1", quality)


def tables(data: Path, size: int = 100_000) -> Comparisons:
    tool = [peer_python(), "-m", "sqlite_utils"]
    for name, suffix, flag in ("CSV", "csv", "--csv"), ("JSON Lines", "jsonl", "--nl"):
        file, theirs = inputs.table(data, "shop_reviews", size, Path(f"in.{suffix}")), f"{suffix}.db"
        stored = caifeng("import", file, "-w", suffix)
        spent = stored.cost, measure([*tool, "insert", theirs, "reviews", file, flag, "--pk", "id"])
        with closing(sqlite3.connect(theirs)) as db:
            kept = stored.rows[0]["new"] / size, db.execute("SELECT count(*) FROM reviews").fetchone()[0] / size
        yield Comparison(f"Import {size:,} reviews, {name}", "sqlite-utils", spent, "rows kept", kept)
        own = measure([*CAIFENG, "export", "reviews", "-o", f"own.{suffix}", "-w", suffix])
        # caifeng exports every field of a review, so the tool exports a table that is filled from that very file.
        measure([*tool, "insert", theirs, "exported", f"own.{suffix}", flag, "--batch-size", 50])
        spent = own, measure([*tool, "rows", theirs, "exported", flag], output=f"theirs.{suffix}")
        kept = [inputs.rows_in(Path(f"{side}.{suffix}")) / size for side in ("own", "theirs")]
        yield Comparison(f"Export them, {name}", "sqlite-utils", spent, "rows kept", kept)


def texts(name: str, some: Sequence[str], size: int | None = None) -> Path:
    return written(Path(f"{name}.jsonl"), ({"text": text} for text in islice(cycle(some), size or len(some))))


def scaled(job: str, sample: Run) -> Cost:
    """What the tool would take on `MANY` rows, with one start-up."""
    start = measure(peer(job, texts("one", ["剧情"]))).cpu
    return sample.cost._replace(cpu=start + (sample.cost.cpu - start) * MANY / len(sample.rows))


def scores(data: Path) -> Comparisons:
    sets = ("film", "films", sentiment.films(data)), ("shop", "goods", sentiment.polar(data, "shopping")[::5])
    for domain, name, labelled in sets:
        some, liked = zip(*labelled, strict=True)
        own = caifeng("reviews", "score", texts("many", some, MANY), "--domain", domain)
        theirs = run(peer("sentiment", texts("some", some)))
        right = [
            mean((row["positive"] >= 0.5) == due for row, due in zip(one.rows, liked, strict=False))
            for one in (own, theirs)
        ]
        spent = own.cost, scaled("sentiment", theirs)
        yield Comparison(f"Sentiment of {MANY:,} reviews of {name}", "SnowNLP", spent, "accuracy", right)


def opinions(data: Path) -> Comparisons:
    labelled = load(data / "reviews/aspects_film_model_labelled_test.jsonl.gz")
    file = texts("labelled", [row["text"] for row in labelled])
    quality = [
        aspects.scores(
            [aspects.film_verdicts(due, row["opinions"]) for due, row in zip(labelled, one.rows, strict=True)]
        )
        for one in (caifeng("reviews", "aspects", file, "--domain", "film"), run(peer("aspects", file)))
    ]
    comments = [row["text"] for row in load(data / "reviews/films_test.jsonl.gz")]
    own = caifeng("reviews", "aspects", texts("many", comments, MANY), "--domain", "film")
    spent = own.cost, scaled("aspects", run(peer("aspects", texts("some", comments[::5]))))
    feature = f"Aspects of {MANY:,} reviews of films"
    yield Comparison(feature, "key words and SnowNLP", spent, "F1", [f1 for *_, f1 in quality])


def topics(data: Path) -> Comparisons:
    stories = [row for row in load(data / "news/events.jsonl.gz") if row["split"] == "test"]
    file = written(Path("stories.jsonl"), stories, "title text published")
    runs = caifeng("topics", "detect", file), run(peer("topics", file))
    quality = [news.b_cubed(stories, [row["topic"] for row in one.rows]) for one in runs]
    yield Comparison(f"Topics of {len(stories):,} stories", "Single-Pass", costs(runs), "B-cubed F1", quality)


def tags(data: Path) -> Comparisons:
    titles = [row for row in load(data / "film/titles.jsonl.gz") if row["split"] == "test"]
    labelled = written(Path("labelled.jsonl"), titles)
    file = written(Path("titles.jsonl"), titles, " ".join(name for name in titles[0] if name not in ("tags", "split")))
    runs = [caifeng("film", "tag", file, "--method", method) for method in ("model", "match")]
    quality = [Workspace().film.evaluate(labelled, method=m, content_only=True)[-1].f1 for m in ("model", "match")]
    yield Comparison(f"Tag {len(titles):,} films", "`--method match`", costs(runs), "F1 of content tags", quality)


def films(data: Path) -> Comparisons:
    due = {row["record_id"]: row["douban_id"] for row in load(data / "film/match/pairs.jsonl.gz") if row["same"]}
    records = (row for row in load(data / "film/match/site_records.jsonl.gz") if row["id"] in due)
    catalogue = load(data / "film/match/douban_catalogue.jsonl.gz")
    files = written(Path("left.jsonl"), records), written(Path("right.jsonl"), catalogue)
    runs, quality = (caifeng("film", "match", *files), run(peer("film_match", *files))), []
    for one in runs:
        said = [row["match"] == due[row["id"]] for row in one.rows if row["match"]]
        quality.append(2 * sum(said) / (len(said) + len(due)))
    yield Comparison(f"Find {len(due)} films among {len(catalogue):,}", "RapidFuzz", costs(runs), "F1", quality)


def products(data: Path) -> Comparisons:
    """The cosine gets the threshold that suits these very pairs best."""
    pairs = load(data / "shop/matching/jd_suning_pairs.jsonl.gz")
    file, due = written(Path("pairs.jsonl"), pairs, "left right"), [pair["relation"] == "same" for pair in pairs]
    runs = own, theirs = caifeng("shop", "match", "--pairs", file), run(peer("shop_match", file))
    quality = (
        shop_quality.f1([row["relation"] == "same" for row in own.rows], due),
        max(shop_quality.f1([row["cosine"] >= least / 100 for row in theirs.rows], due) for least in range(100)),
    )
    yield Comparison(f"Match {len(pairs)} pairs of offers", "TF-IDF cosine", costs(runs), "F1", quality)


def search(data: Path) -> Comparisons:
    """caifeng reads and groups the offers once. BM25 is held in memory, so each of its runs indexes them."""
    offers, queries = (load(data / f"shop/search/{name}.jsonl.gz") for name in ("corpus", "queries"))
    corpus, asked = written(Path("offers.jsonl"), offers), written(Path("queries.jsonl"), queries, "id query")

    def gain(answers: Run) -> float:
        return mean(
            shop_quality.ndcg([found["id"] for found in row["results"][:10]], query["relevant"])
            for row, query in zip(answers.rows, queries, strict=True)
        )

    stored, theirs = caifeng("import", corpus, "--kind", "offer"), run(peer("shop_search", corpus, asked))
    first, later = (caifeng("shop", "search", "--queries", asked, "--each-offer") for _ in range(2))
    feature, spent = f"Index {len(offers):,} offers, answer {len(queries)} queries", together(costs([stored, first]))
    yield Comparison(feature, "BM25", (spent, theirs.cost), "nDCG@10", (gain(first), gain(theirs)))
    yield Comparison("Answer them again", "BM25", costs([later, theirs]), "nDCG@10", (gain(later), gain(theirs)))


def advice(data: Path) -> Comparisons:
    """The larger history is ten copies of the real one, each with users and items of its own."""
    rows = sorted(load(data / "shop/recommend/douban_films.jsonl.gz"), key=lambda row: row["time"])
    yield personal_lists(rows)
    copies = (row | {key: f"{row[key]}/{n}" for key in ("user", "item")} for row in rows for n in range(10))
    yield personal_lists(list(copies))


def personal_lists(rows: Sequence[dict]) -> Comparison:
    """At three moments, everything earlier is the history, and what each user reviewed later is due."""
    spent, gains = ([], []), ([], [])
    for tenths in 7, 8, 9:
        past, due = rows[: len(rows) * tenths // 10], defaultdict(set)
        users, items = ({row[field] for row in past} for field in ("user", "item"))
        for row in rows[len(past) :]:
            if row["user"] in users and row["item"] in items:
                due[row["user"]].add(row["item"])
        file = written(Path("history.jsonl"), past, "user item rating time text")
        for n, one in enumerate((caifeng("shop", "recommend", "--history", file), run(peer("recommend", file)))):
            lists = {row["user"]: row["items"] for row in one.rows}
            spent[n].append(one.cost)
            gains[n].append(mean(shop_quality.ndcg(lists[user], later) for user, later in due.items()))
    feature = f"Personal lists from 3 histories of up to {len(items):,} items"
    return Comparison(feature, "EASE", list(map(together, spent)), "nDCG@10", list(map(mean, gains)))


def million(data: Path) -> Comparisons:
    """Only when it is named, for it takes minutes."""
    return tables(data, 1_000_000)


USUAL = crawling, focus, extraction, tables, scores, opinions, topics, tags, films, products, search, advice
PARTS = {part.__name__: part for part in (*USUAL, million)}


def compared(data: Path, part: Callable[[Path], Comparisons]) -> Iterator[list[str]]:
    """In a folder of its own, which holds the workspace too."""
    with TemporaryDirectory() as scratch, chdir(scratch):
        yield from map(Comparison.cells, part(data))


if __name__ == "__main__":
    folder = data_folder(f"{__doc__} They are {', '.join(PARTS)}.").resolve()
    if unknown := set(sys.argv[2:]) - PARTS.keys():
        sys.exit(f"There is no part {unknown.pop()}. Choose from {', '.join(PARTS)}.")
    os.environ |= {"CAIFENG_WORKSPACE": "workspace", "OPENBLAS_NUM_THREADS": "1"}  # idle threads spin, on both sides
    parts = [PARTS[name] for name in sys.argv[2:]] or USUAL
    print_table(HEADERS, chain.from_iterable(compared(folder, part) for part in parts))
