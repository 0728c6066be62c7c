"""The accuracy and speed of the models of emotions, tone and names. The parts to run may follow the data folder."""

import csv
import sys
import time
from collections.abc import Callable, Iterator, Sequence, Set
from pathlib import Path
from statistics import mean
from typing import Any

from measure import data_folder, load, print_table, stream

from caifeng.news.analysis.names import names as names_in
from caifeng.news.analysis.tone import tones, tones_towards
from caifeng.reader.emotions import emotions as emotions_of
from caifeng.reader.names import Names
from caifeng.records import Article

Row = dict[str, Any]
_WIDER = {"like": "happiness", "disgust": "anger"}
"""For a set that lacks these two classes."""


def scores(found: Sequence[Set[object]], due: Sequence[Set[object]]) -> tuple[float, float, float]:
    """Returns precision, recall and F1."""
    right = sum(len(one & other) for one, other in zip(found, due, strict=True))
    said, wanted = sum(map(len, found)), sum(map(len, due))
    return right / max(said, 1), right / wanted, 2 * right / (said + wanted)


def class_scores(found: Sequence[object], due: Sequence[object], label: str) -> tuple[float, float, float]:
    return scores([{one} & {label} for one in found], [{one} & {label} for one in due])


def test_sets(data: Path, task: str) -> Iterator[tuple[str, list[Row]]]:
    rows = load(data / "reading" / f"{task}_test.jsonl.gz")
    for source in sorted({row["source"] for row in rows}):
        yield source, [row for row in rows if row["source"] == source]


def timed(read: Callable[[Sequence[Row]], Sequence[Any]], rows: Sequence[Row]) -> tuple[Sequence[Any], float]:
    """Returns the answers and the rows read in a CPU second, once the model is loaded."""
    read(rows[:1])
    started = time.process_time()
    return read(rows), len(rows) / (time.process_time() - started)


def emotions(data: Path) -> None:
    def lines() -> Iterator[list[object]]:
        for source, rows in test_sets(data, "emotions"):
            feelings, speed = timed(lambda some: emotions_of([row["text"] for row in some]), rows)
            classes = set(due := [row["emotion"] for row in rows])
            found = [emotion if emotion in classes else _WIDER[emotion] for emotion, _ in feelings]
            accuracy = mean(one == other for one, other in zip(found, due, strict=True))
            yield [source, len(rows), accuracy, mean(class_scores(found, due, one)[2] for one in classes), speed]

    print_table(["Emotions", "Posts", "Accuracy", "Macro F1", "Posts a CPU second"], lines())


def labelled_news(data: Path) -> list[Row]:
    """Returns a random sample of stories with the labels of `news_tone.tsv`, which a model made from the headlines."""
    with Path(__file__).with_name("news_tone.tsv").open(encoding="utf-8") as file:
        labels = {(row["file"], row["id"]): row for row in csv.DictReader(file, delimiter="\t")}
    return [
        row | labels[name, row["id"]]
        for name in ("events", "wires")
        for row in stream(data / "news" / f"{name}.jsonl.gz")
        if (name, row["id"]) in labels
    ]


def tone(data: Path) -> None:
    def articles(rows: Sequence[Row]) -> list[Article]:
        return [Article(title=row["title"], text=row["text"]) for row in rows]

    def by_model(rows: Sequence[Row]) -> Sequence[object]:
        return tones_towards(articles(rows), [row["subject"] for row in rows])

    def line(source: str, rows: Sequence[Row]) -> list[object]:
        due, (found, speed) = [row["tone"] for row in rows], timed(by_model, rows)
        pairs = (class_scores(answers, due, "negative")[:2] for answers in (found, tones(articles(rows))))
        return [source, len(rows), *(f"{precision:.2f} / {recall:.2f}" for precision, recall in pairs), speed]

    news, as_tone = labelled_news(data), {"1": "negative", "0": "other"}
    named = [row | {"tone": as_tone[row["bad_for_subject"]]} for row in news if row["subject"]]
    held_out = [(source, rows[1::2]) for source, rows in test_sets(data, "tone")]  # the rest set the class prior
    lines = (line(*one) for one in [*held_out, ("news", named)])
    print_table(["Negative tone", "Rows", "Towards the subject", "Word lists alone", "Rows a CPU second"], lines)
    precision, recall, _ = class_scores(tones(articles(news)), [as_tone[row["bad"]] for row in news], "negative")
    print(f"The lists on {len(news)} stories as a whole: precision {precision:.2f}, recall {recall:.2f}")


def names(data: Path) -> None:
    def pairs(row: Row) -> set[object]:
        return {(kind, name) for kind in Names._fields for name in row[kind]}

    def lines() -> Iterator[list[object]]:
        for source, every in test_sets(data, "names"):
            rows = every[1::2]  # the rest set the thresholds
            found, speed = timed(lambda some: names_in([row["text"] for row in some]), rows)
            yield [source, len(rows), *scores([pairs(one._asdict()) for one in found], list(map(pairs, rows))), speed]

    print_table(["Names", "Sentences", "Precision", "Recall", "F1", "Sentences a CPU second"], lines())


if __name__ == "__main__":
    folder = data_folder(__doc__)
    for part in emotions, tone, names:
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(folder)
