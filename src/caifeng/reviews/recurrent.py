"""A bidirectional GRU with attention over word vectors. PyTorch trains it (recurrent_fitting.py); numpy runs it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, NamedTuple

import numpy as np
import rjieba

from caifeng.learn import weight_files
from caifeng.learn.characters import Characters, Floats, Ints
from caifeng.learn.logistic import sigmoid
from caifeng.learn.vectors import Vectors
from caifeng.reviews.lexicon import Marked

UNKNOWN = " "
"""The word in row 0, which stands for every word without a vector."""

_MOST_TOKENS = 120


class Tokens(NamedTuple):
    """The words and punctuation of many texts, one text after another. Each text has at least one."""

    words: list[str]
    positions: Ints
    counts: Ints


def tokens(characters: Characters) -> Tokens:
    """Of a long text, the opening and the end."""
    folded = characters.codes.tobytes().decode("utf-32-le")
    found, counts = [], []
    for start, end in pairwise(characters.bounds.tolist()):
        own = [(word, start + at) for word, at, _ in rjieba.tokenize(folded[start:end]) if not word.isspace()]
        del own[_MOST_TOKENS // 2 : -_MOST_TOKENS // 2]
        found += own or [(UNKNOWN, start)]
        counts.append(len(own) or 1)
    return Tokens([word for word, _ in found], np.array([at for _, at in found]), np.array(counts))


@dataclass(frozen=True)
class Recurrent:
    method: ClassVar[str] = "recurrent"

    vectors: Vectors
    layers: weight_files.Arrays
    """Named as PyTorch names them."""

    def evidence(self, marked: Marked) -> Floats:
        """Each word's verdict times the attention that it gets, at the word's position."""
        words, positions, counts = tokens(marked.characters)
        rows = np.array([self.vectors.rows.get(word, 0) for word in words])
        firsts = np.cumsum(counts) - counts
        forward = self._read(rows, firsts, counts, 1, "l0")
        states = np.hstack([forward, self._read(rows, firsts + counts - 1, counts, -1, "l0_reverse")])
        interest = self._apply("interest", np.tanh(self._apply("keys", states)))[:, 0]
        attention = np.exp(interest - np.repeat(np.maximum.reduceat(interest, firsts), counts))
        attention /= np.repeat(np.add.reduceat(attention, firsts), counts)
        evidence = np.zeros(marked.characters.size, np.float32)
        evidence[positions] = attention * self._apply("verdict", states)[:, 0]
        return evidence

    def arrays(self) -> weight_files.Arrays:
        return {**self.vectors.arrays(), **self.layers}

    @classmethod
    def from_arrays(cls, arrays: weight_files.Arrays) -> Recurrent:
        model = cls(Vectors.from_arrays(arrays), {name: array for name, array in arrays.items() if "." in name})
        model.evidence(Marked(Characters(["好"])))  # fails now, not later, if a layer is missing or misshapen
        return model

    @cached_property
    def _prompts(self) -> dict[str, Floats]:
        """What each word brings to the gates. It does not depend on the context, and is most of the arithmetic."""
        return {way: self._apply("gru", self.vectors.matrix, f"_ih_{way}") for way in ("l0", "l0_reverse")}

    def _apply(self, layer: str, inputs: Floats, suffix: str = "") -> Floats:
        outputs: Floats = inputs @ self.layers[f"{layer}.weight{suffix}"].T + self.layers[f"{layer}.bias{suffix}"]
        return outputs

    def _read(self, rows: Ints, firsts: Ints, counts: Ints, step: int, direction: str) -> Floats:
        """The state after each word, with all the texts advancing together, longest first."""
        prompts = self._prompts[direction]
        size = prompts.shape[1] // 3
        firsts = firsts[np.argsort(-counts)]
        state, states = np.zeros((len(counts), size), np.float32), np.empty((len(rows), size), np.float32)
        for n in range(counts.max()):
            places = firsts[: (counts > n).sum()] + n * step
            state, prompt = state[: len(places)], prompts.take(rows[places], axis=0)
            memory = self._apply("gru", state, f"_hh_{direction}")
            reset, keep = np.hsplit(sigmoid(prompt[:, :-size] + memory[:, :-size]), 2)
            new = np.tanh(prompt[:, -size:] + reset * memory[:, -size:])
            states[places] = state = new + keep * (state - new)
        return states
