"""Cuts long texts into passages, and turns a tagger's scores back into spans."""

import re
from collections.abc import Iterator

import msgspec
import numpy as np

from caifeng.reader.network import Scores

LONGEST = 160
_ENDS = re.compile(r".{40,}[。！？!?\n]", re.DOTALL), re.compile(r".{40,}[，,；;、\s]", re.DOTALL)


class Span(msgspec.Struct, frozen=True, gc=False):
    start: int
    end: int
    label: int
    confidence: float


def pieces(text: str) -> Iterator[tuple[int, str]]:
    """Yields offsets and pieces of at most `LONGEST` characters, cut after a sentence or else a clause."""
    start = 0
    while len(text) - start > LONGEST:
        cuts = (end.match(text, start, start + LONGEST) for end in _ENDS)
        stop = next((cut.end() for cut in cuts if cut), start + LONGEST)
        yield start, text[start:stop]
        start = stop
    if start < len(text):
        yield start, text[start:]


def decode(edges: Scores, labels: Scores | None = None, *, threshold: float = 0.5) -> list[list[Span]]:
    """Returns the spans of each row of a batch.

    `edges` says whether each character is outside a span, begins one or continues one, and `labels` gives its class.
    A span takes the class that its characters favour together, so that one stray character cannot split it.
    """
    rows, width, _ = edges.shape
    presence = 1 - edges[..., 0]
    inside = presence > threshold
    inside[:, -1] = False  # always padding, which keeps rows apart once they are flattened
    inside = inside.ravel()
    follows = np.zeros(len(inside) + 1, np.bool_)
    follows[1:-1] = inside[:-1] & inside[1:] & (edges[..., 2] >= edges[..., 1]).ravel()[1:]
    starts, ends = np.flatnonzero(inside & ~follows[:-1]), np.flatnonzero(inside & ~follows[1:]) + 1
    found: list[list[Span]] = [[] for _ in range(rows)]
    if len(starts):
        votes = presence[..., None] if labels is None else presence[..., None] * labels
        means = span_means(votes, starts, ends)
        columns = starts, ends, means.argmax(axis=1), means.max(axis=1)
        for start, end, label, confidence in zip(*(column.tolist() for column in columns), strict=True):
            row, offset = divmod(start, width)
            found[row].append(Span(offset, offset + end - start, label, confidence))
    return found


def span_means(scores: Scores, starts: np.typing.NDArray[np.intp], ends: np.typing.NDArray[np.intp]) -> Scores:
    """Averages a batch's scores over spans, whose offsets count through the rows in turn."""
    lengths = ends - starts
    firsts = lengths.cumsum() - lengths
    inside = np.arange(lengths.sum()) + np.repeat(starts - firsts, lengths)
    sums = np.add.reduceat(scores.reshape(-1, scores.shape[-1])[inside], firsts)
    return np.asarray(sums / lengths[:, None], np.float32)
