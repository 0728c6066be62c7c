"""Rebuilds the bundled sentiment models: python training/sentiment_models.py DATA_FOLDER."""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import examples
import numpy as np
from examples import Example

from caifeng.learn import logistic
from caifeng.learn.characters import Floats
from caifeng.reviews import linear
from caifeng.reviews.lexicon import DATA
from caifeng.reviews.sentiment import Model

RECIPES = {
    "film": {"films": 1.0, "goods": 0.015, "clauses": 0.03, "facts": 0.02, "patterns": 0.15},
    "shop": {"films": 0.15, "goods": 1.0, "clauses": 0.5, "facts": 0.1, "patterns": 0.4},
    "general": {"films": 1.0, "goods": 0.5, "clauses": 0.3, "facts": 0.1, "patterns": 0.4},
}
"""How much an example of each source weighs in each model."""

CALIBRATED_ON = {"film": ["films"], "shop": ["goods"], "general": ["films", "goods"]}


def read_sources(data: Path) -> dict[str, list[Example]]:
    read = examples.films, examples.goods, examples.clauses, examples.facts
    return {reader.__name__: reader(data) for reader in read} | {"patterns": list(examples.patterns())}


class Pool:
    """All the examples as arrays, so that their features are made once."""

    def __init__(self, sources: Mapping[str, Sequence[Example]]) -> None:
        pooled = [example for source in sources.values() for example in source]
        self.sources = np.repeat(list(sources), list(map(len, sources.values())))
        self.subjects = np.array([example.subject for example in pooled], object)
        self.targets = np.array([example.target for example in pooled])
        self.weights = np.array([example.weight for example in pooled])
        self.features = linear.features([example.text for example in pooled])
        self.held_out = np.array([e.held_out for e in pooled]) & np.isin(self.sources, ["films", "goods"])
        self.prior = linear.variances(self.features, least_count=4) * ~self._names()

    def _names(self) -> np.ndarray:
        """The n-grams that belong to one much-discussed film or product: its cast, its characters, its catchphrases."""
        overall = np.bincount(self.features.indices, minlength=2**linear.BITS)
        own = np.zeros(len(overall), bool)
        for subject, count in Counter(self.subjects).items():
            if subject and count >= 500:
                counts = np.bincount(self.features[self.subjects == subject].indices, minlength=len(overall))
                own |= counts > 0.8 * overall
        return own

    def fit(self, recipe: Mapping[str, float], rows: np.ndarray | bool = True) -> Floats:
        weights = self.weights * sum((self.sources == name) * share for name, share in recipe.items()) * rows
        return logistic.fit(self.features, self.targets, weights, variances=self.prior, steps=20)

    def trial(self, coefficients: Floats, source: str) -> tuple[Floats, Floats, Floats]:
        """Logits, truths and weights of a source's held-out praise and complaints, each side weighing the same."""
        rows = self.held_out & (self.sources == source) & (np.abs(self.targets - 0.5) > 0.4)
        truths, weights = self.targets[rows].round(), self.weights[rows]
        weights = weights * 1000 / np.where(truths, weights @ truths, weights @ (1 - truths))
        return self.features[rows] @ coefficients, truths, weights

    def build(self, name: str) -> Model:
        """Calibrated on held-out films and products, then fitted again on everything."""
        draft = self.fit(RECIPES[name], ~self.held_out)
        trials = [self.trial(draft, source) for source in CALIBRATED_ON[name]]
        for source, (logits, truths, weights) in zip(CALIBRATED_ON[name], trials, strict=True):
            print(f"{name} on held-out {source}: {np.average((logits > 0) == truths, weights=weights):.3f}")
        temperature = logistic.temperature(*map(np.concatenate, zip(*trials, strict=True)))
        return Model(linear.Linear(self.fit(RECIPES[name])), temperature)


if __name__ == "__main__":
    pool = Pool(read_sources(Path(sys.argv[1])))
    for name in RECIPES:
        model = pool.build(name)
        with (DATA / f"{name}.npz").open("wb") as file:
            model.write(file)
