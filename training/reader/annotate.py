"""Turns labels written as the guides show into rows of `labels/`.

    python training/reader/annotate.py opinions NAME BATCH.json < answers
    python training/reader/annotate.py products NAME < examples

BATCH.json is a list of texts, and each answer is a text's number, from 1, a space and its labels. Without a batch, each
line is an example of your own: the text, ` => ` and the labels. Rows are added to `labels/TASK/NAME.tsv`, where a later
row replaces an earlier one for the same text.
"""

import json
import re
import sys
from pathlib import Path

from labels import FOLDER, LETTERS, Opinion, Span, Word, digest, row

from caifeng.reviews.aspects.candidates import overlap

_HEADER = "# Model-labelled in one pass, unchecked by a person. labels.py describes the format.\n"
_GUIDE = Path(__file__).with_name("opinions-guide.md").read_text(encoding="utf-8")
_CATEGORIES = set(re.findall(r"[一-鿿]+", _GUIDE.partition("## Category")[2]))


def opinions(text: str, answer: str) -> list[Opinion]:
    found: list[Opinion] = []
    for written in filter(None, answer.split(";")):
        aspects, phrase, verdict = written.strip().split("|")
        names, categories = aspects.split("&"), verdict[:-1].split("&")
        if verdict[-1:] not in ("+", "-", "=") or not _CATEGORIES.issuperset(categories):
            raise ValueError(f"{verdict} is no category with a polarity")
        free = [s for s in _places(text, phrase) if not any(overlap(s, one.span) for one in found)]
        free = [s for s in free if not found or s >= found[-1].span] or free
        if not free:
            raise ValueError(f"{phrase} overlaps another opinion")
        span = next((s for s in free if names[0] in text[: s[1] + len(names[0]) + 1]), free[0])
        for number, name in enumerate(names):
            aspect = _nearest(_places(text, name), span) if name else None
            found.append(Opinion(aspect, span, categories[min(number, len(categories) - 1)], verdict[-1]))
    return found


def products(text: str, answer: str) -> list[Word]:
    found: list[Word] = []
    for written in filter(None, answer.split(";")):
        word, _, letter = written.strip().rpartition("/")
        if len(letter) != 1 or letter not in LETTERS:
            raise ValueError(f"{written} has no class")
        free = [s for s in _places(text, word) if not any(overlap(s, one.span) for one in found)]
        if not free:
            raise ValueError(f"{word} overlaps another word")
        found.append(Word(next((s for s in free if not found or s >= found[-1].span), free[0]), letter))
    return sorted(found)


def _places(text: str, words: str) -> list[Span]:
    if not words or words not in text:
        raise ValueError(f"'{words}' is not in the text")
    return [match.span() for match in re.finditer(re.escape(words), text)]


def _nearest(places: list[Span], opinion: Span) -> Span:
    """An aspect stands before its opinion far more often than after it."""
    return min(places, key=lambda place: max(opinion[0] - place[1], 4 * (place[0] - opinion[1]), 0))


def main(task: str, name: str, batch: str | None = None) -> None:
    texts = json.loads(Path(batch).read_text(encoding="utf-8")) if batch else None
    path = FOLDER / task / f"{name}.tsv"
    lines = path.read_text(encoding="utf-8").splitlines()[1:] if path.exists() else []
    rows = {line.partition("\t")[0]: line for line in lines}
    for line in filter(str.strip, sys.stdin):
        text, _, answer = line.rstrip("\n").partition(" " if texts else " =>")
        try:
            text = texts[int(text) - 1] if texts else text
            labels = {"opinions": opinions, "products": products}[task](text, answer.strip())
            rows[digest(text)] = row(text, labels, written=not texts)
        except (ValueError, IndexError) as error:
            print(f"Not saved: {line.strip()}: {error}")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_HEADER + "".join(f"{line}\n" for line in rows.values()), encoding="utf-8")
    print(f"{path.name} has {len(rows)} rows.")


if __name__ == "__main__":
    main(*sys.argv[1:])
