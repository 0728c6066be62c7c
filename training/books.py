"""Rebuilds shop/data/books.tsv, the weights that tell a book's title from those of other goods.

Give it the data folder. With `--measure` it writes nothing: it learns without JD's books and Suning's electronics,
and counts its mistakes on those.
"""

import random
import sys
from pathlib import Path

from corpora import PACKAGE, rows
from matcher.labelled import catalogue
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from caifeng.shop.analysis.books import BIAS, is_book
from caifeng.shop.analysis.vocabulary import cut
from caifeng.text.normalise import fold

_FEWEST_TITLES, _LEAST_WEIGHT = 5, 0.15
_MIXED, _OWN_WORDS, _BORROWED = 800, 8, 4
_HELD_OUT = ("books", "jd"), ("electronics_2019", "suning")


def examples(data):
    """Returns each title with its file and shop, leaving out the offers that are the answer to a scored question."""
    answers = {offer for row in rows(data / "shop/search/queries.jsonl.gz") for offer in row["relevant"]}
    for name in "cheapest", "needs":
        answers |= {offer for row in rows(data / f"shop/truth/{name}.jsonl.gz") for offer in row["acceptable"]}
    names = (row["text"] for row in rows(data / "reading/product_names_train.jsonl.gz"))
    found = {name: ("names", "") for name in names if "书" not in name}  # the set does not say which are books
    offers = (row for row in catalogue(data).values() if row["id"] not in answers)
    return found | {row["title"]: (row["file"], row["shop"]) for row in offers}


def mixed(titles):
    """Yields unbranded goods that borrow the words of a book, as a keyboard for Python programmers does."""
    chance = random.Random(0)
    books, goods = ([title for title in titles if (titles[title][0] == "books") == side] for side in (True, False))
    for _ in range(_MIXED):
        own, subject = cut(fold(chance.choice(goods)))[1:], cut(fold(chance.choice(books)))[:10]
        start = chance.randrange(max(1, len(own) - _OWN_WORDS))
        yield " ".join(own[start : start + _OWN_WORDS] + chance.sample(subject, min(len(subject), _BORROWED)))


def learnt(titles):
    """Returns the weights of a logistic regression on whether each word occurs."""
    titles = titles | dict.fromkeys(mixed(titles), ("mixed", ""))
    words = CountVectorizer(analyzer=lambda title: cut(fold(title)), binary=True, min_df=_FEWEST_TITLES)
    model = LogisticRegression(C=3, max_iter=500).fit(
        words.fit_transform(titles), [file == "books" for file, _ in titles.values()]
    )
    weights = zip(words.get_feature_names_out(), model.coef_[0], strict=True)
    return {BIAS: model.intercept_[0]} | {word: weight for word, weight in weights if abs(weight) >= _LEAST_WEIGHT}


def measure(titles):
    weights = learnt({title: source for title, source in titles.items() if source not in _HELD_OUT})
    for source in _HELD_OUT:
        own = [title for title in titles if titles[title] == source]
        books = sum(is_book(fold(title), weights) for title in own)
        print(*source, f"{books:,} of {len(own):,} are taken for books")


def write(weights):
    lines = ["# What each word adds to the log-odds that a title is a book's. Made by training/books.py."]
    lines += (f"{word}\t{weight:.1f}" for word, weight in weights.items())
    (PACKAGE / "shop/data/books.tsv").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    titles = examples(Path(sys.argv[1]))
    if "--measure" in sys.argv:
        measure(titles)
    else:
        write(learnt(titles))
