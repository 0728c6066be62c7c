# /// script
# dependencies = [
#     "jieba", "rank-bm25", "rapidfuzz", "scikit-learn", "scrapy", "snownlp", "sqlite-utils", "trafilatura", "uvloop",
# ]
# ///
"""The usual tools, each reading the files of a caifeng command and printing its rows: peers.py JOB FILE...

They live in an environment of their own, and each job imports only what it uses.
"""

import json
import re
import sys
from pathlib import Path

FILM_WORDS = {
    "剧情": "剧情|故事|情节|剧本|节奏|叙事|结局|编剧|台词",
    "演技": "演技|表演|演员|主演|演得|演的",
    "画面": "画面|镜头|摄影|特效|画风|色彩|场景",
    "音乐": "音乐|配乐|主题曲|插曲|片尾曲|(?i:bgm)",
}
SAME_TOPIC = 0.15
"""The best cosine on the dev rows, in steps of 0.05."""


def rows_in(file):
    with Path(file).open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def python():
    yield sys.executable


def extract(*files):
    import trafilatura

    for file in files:
        if page := trafilatura.bare_extraction(Path(file).read_bytes(), with_metadata=True, include_comments=False):
            yield {"file": file, "kind": "article", "title": page.title, "published": page.date, "text": page.text}


def sentiment(file):
    from snownlp import SnowNLP

    return ({"positive": SnowNLP(row["text"] or " ").sentiments} for row in rows_in(file))


def aspects(file):
    """SnowNLP on the clauses that name an aspect."""
    from snownlp import SnowNLP

    for row in rows_in(file):
        clauses = re.findall(r"\w+", row["text"])
        named = {name: [c for c in clauses if re.search(words, c)] for name, words in FILM_WORDS.items()}
        liked = {name: SnowNLP("，".join(own)).sentiments >= 0.5 for name, own in named.items() if own}
        yield {"opinions": [{"category": n, "polarity": "positive" if yes else "negative"} for n, yes in liked.items()]}


def topics(file):
    """Single-Pass: each story joins the nearest centroid of TF-IDF vectors, or starts a topic."""
    import jieba
    import numpy as np
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts = (" ".join(jieba.cut(f"{row['title']} {row['text']}")) for row in rows_in(file))
    vectors = TfidfVectorizer(min_df=2, sublinear_tf=True, dtype=np.float32).fit_transform(texts)
    sums, norms = np.zeros(vectors.shape, np.float32), []
    for story in vectors:
        cosines = sums[: len(norms), story.indices] @ story.data / norms
        topic = int(cosines.argmax()) if cosines.max(initial=0) >= SAME_TOPIC else len(norms)
        sums[topic, story.indices] += story.data
        norms[topic : topic + 1] = [np.linalg.norm(sums[topic]) or 1]
        yield {"topic": topic}


def film_match(left, right):
    """The nearest title or alias."""
    from rapidfuzz import fuzz, process

    titles = {title: row["id"] for row in rows_in(right)[::-1] for title in row["aliases"]}
    titles |= {row["title"]: row["id"] for row in rows_in(right)[::-1]}
    names = list(titles)
    for row in rows_in(left):
        nearest = process.extractOne(row["title"], names, scorer=fuzz.ratio, score_cutoff=80)
        yield {"id": row["id"], "match": nearest and titles[nearest[0]]}


def shop_match(file):
    """The cosine of the titles' character n-grams."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    titles = [row[side]["title"] for row in rows_in(file) for side in ("left", "right")]
    vectors = TfidfVectorizer(analyzer="char", ngram_range=(1, 3)).fit_transform(titles)
    return ({"cosine": cosine} for cosine in vectors[::2].multiply(vectors[1::2]).sum(axis=1).A1.tolist())


def shop_search(offers, queries):
    import jieba
    from rank_bm25 import BM25Okapi

    def words(text):
        return list(filter(str.isalnum, jieba.cut(text.lower())))

    corpus = rows_in(offers)
    index = BM25Okapi([words(row["title"]) for row in corpus])
    return ({"results": index.get_top_n(words(row["query"]), corpus, 10)} for row in rows_in(queries))


def ease(rows):
    """Each user's ten items, from pairs of user and item."""
    import numpy as np

    (users, u), (items, i) = (np.unique([row[side] for row in rows], return_inverse=True) for side in (0, 1))
    seen = np.zeros((len(users), len(items)))
    seen[u, i] = 1
    inverse = np.linalg.inv(seen.T @ seen + 200 * np.eye(len(items)))
    scores = seen @ (np.eye(len(items)) - inverse / inverse.diagonal()) - 1e6 * seen
    return dict(zip(users.tolist(), items[np.argsort(-scores)[:, :10]].tolist(), strict=True))


def recommend(file):
    lists = ease([(row["user"], row["item"]) for row in rows_in(file)])
    return ({"user": user, "items": items} for user, items in lists.items())


if __name__ == "__main__":
    for answer in globals()[sys.argv[1]](*sys.argv[2:]):
        print(json.dumps(answer))
