"""The linear sentiment model: a weight for each character n-gram, turned by negation and scaled by contrast."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from caifeng.learn import ngrams, weight_files
from caifeng.learn.characters import Characters, Floats, Ints, chunks
from caifeng.reviews.lexicon import Marked

if TYPE_CHECKING:
    from scipy.sparse import csr_array

BITS = 21
OPINION, NEGATED_OPINION = 0, 1
"""The features that all the lexicon's opinion words share."""

_NEGATED = -0.3  # what is left of an n-gram's usual weight under negation; a feature of its own corrects this
_LENGTH_PRIOR = 6


@dataclass(frozen=True)
class Linear:
    method: ClassVar[str] = "linear"

    weights: Floats

    def evidence(self, marked: Marked) -> Floats:
        """Each position's part of its text's logit."""
        slots, factors = _slots(marked.characters), _factors(marked)
        evidence: Floats = self.weights.take(slots).sum(axis=0)
        negated = np.flatnonzero(marked.negated)
        evidence[negated] *= _NEGATED
        evidence[negated] += self.weights.take(slots[:, negated] ^ 1).sum(axis=0)
        evidence[marked.opinion_starts] += marked.opinion_signs * self.weights.take(_opinion_slots(marked))
        evidence *= factors
        return evidence

    def arrays(self) -> weight_files.Arrays:
        return {"shared": self.weights[:2], **weight_files.to_bytes("weights", np.append([0, 0], self.weights[2:]))}

    @classmethod
    def from_arrays(cls, arrays: weight_files.Arrays) -> Linear:
        weights = weight_files.from_bytes("weights", arrays).reshape(2**BITS)
        weights[:2] = arrays["shared"]
        return cls(weights)


def features(texts: Sequence[str]) -> csr_array[Any]:
    """A row for each text, such that `features(texts) @ weights` is the sum of its evidence."""
    from scipy import sparse

    rows: csr_array[Any] = sparse.vstack([_features(Marked(characters)) for characters in chunks(texts)], format="csr")
    return rows


def variances(features: csr_array[Any], *, least_count: int) -> Floats:
    """The prior for fitting. A rare n-gram may weigh more than a common one, and the rarest are left out."""
    counts = np.bincount(features.indices, minlength=2**BITS)
    prior: Floats = (np.log((features.shape[0] + 1000) / (counts + 1)) / 3.5) ** 2 * (counts >= least_count)
    prior[[OPINION, NEGATED_OPINION]] = 100
    return prior


def _features(marked: Marked) -> csr_array[Any]:
    from scipy import sparse

    characters = marked.characters
    slots, factors = _slots(characters), _factors(marked)
    owners = characters.owners(np.arange(characters.size))
    negated, opinions = np.flatnonzero(marked.negated), marked.opinion_starts
    terms = [
        *((owners, row, factors * np.where(marked.negated, _NEGATED, 1)) for row in slots),
        *((owners[negated], row[negated] ^ 1, factors[negated]) for row in slots),
        (owners[opinions], _opinion_slots(marked), factors[opinions] * marked.opinion_signs),
    ]
    rows, columns, values = map(np.concatenate, zip(*terms, strict=True))
    places = rows.astype(np.int32), columns.astype(np.int32)
    return sparse.csr_array((values.astype(np.float32), places), shape=(len(characters.lengths), 2**BITS))


def _slots(characters: Characters) -> Ints:
    slots = ngrams.slots(characters, BITS)
    return np.maximum(slots, 2, out=slots)


def _opinion_slots(marked: Marked) -> Ints:
    return np.where(marked.negated.take(marked.opinion_starts), NEGATED_OPINION, OPINION)


def _factors(marked: Marked) -> Floats:
    """Evidence grows with the square root of a text's length, and 哈哈哈哈哈 says no more than 哈哈哈."""
    characters = marked.characters
    scales = (characters.lengths + _LENGTH_PRIOR).astype(np.float32) ** -0.5
    factors = np.repeat(scales, np.diff(characters.bounds)) * marked.emphasis
    same = characters.codes[1:] == characters.codes[:-1]
    factors[2:][same[1:-2] & same[:-3] & same[2:-1]] = 0
    return factors
