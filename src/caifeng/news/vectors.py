"""Stories as TF-IDF vectors."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import count, pairwise

import numpy as np
from scipy.sparse import csr_array

from caifeng.records import Article
from caifeng.text.words import words

_LEAD = 600
"""News says what happened first, so only this many characters are read."""
_TITLE_WEIGHT = 3
_TERMS = 50


def terms(article: Article) -> Counter[str]:
    """Words of two characters or more, but no numbers. Those of the title count for more."""
    found = words(article.title or "") * _TITLE_WEIGHT + words(article.text[:_LEAD])
    return Counter([word for word in found if len(word) > 1 and not word[0].isdigit()])


def vectorise(articles: Iterable[Article]) -> csr_array:
    """One row of length 1 for each article, cut down to its weightiest terms."""
    columns: defaultdict[str, int] = defaultdict(count().__next__)
    indices, counts, starts = array("i"), array("f"), [0]
    for article in articles:
        found = terms(article)
        indices.extend(map(columns.__getitem__, found))
        counts.extend(found.values())
        starts.append(len(indices))
    rarity = np.log1p((len(starts) - 1) / np.bincount(indices)).astype(np.float32)
    weights = (1 + np.log(counts)) * rarity[indices]
    for start, end in pairwise(starts):
        row = weights[start:end]
        row[np.argsort(-row, kind="stable")[_TERMS:]] = 0
        row /= np.linalg.norm(row) or 1
    vectors = csr_array((weights, np.array(indices), starts), shape=(len(starts) - 1, len(columns)))
    vectors.eliminate_zeros()
    return vectors
