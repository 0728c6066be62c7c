"""Rebuilds the referee of film aspects. Run it again whenever the film lists or the film sentiment model change."""

import argparse
import hashlib
import json
from collections import Counter
from pathlib import Path

import numpy as np
from corpora import reviews
from scipy.optimize import minimize
from scipy.special import log_softmax

from caifeng.reviews.aspects import lexicon
from caifeng.reviews.aspects.pairing import findings
from caifeng.reviews.aspects.referee import SYMBOLS, VERDICTS, WEIGHTS, cases
from caifeng.reviews.aspects.tokens import Scanner, folded

LABELS = Path(__file__).with_name("aspect_labels.tsv")
FEWEST = 3  # cases that a cue must occur in
PENALTY = 5.0
LEANING = (-0.3, 0, 0, 1.2)  # by verdict: the fit alone passes over too many opinions, and mixed ones most of all


def labelled(data: Path) -> dict[str, dict[str, str]]:
    """By text, the symbol of each category that it judges."""
    rows = [line.split("\t") for line in LABELS.read_text("utf-8").splitlines() if not line.startswith("#")]
    labels = {digest: {label[:-1]: label[-1] for label in own} for digest, *own in rows}
    texts = {hashlib.sha1(row["text"].encode()).hexdigest()[:12]: row["text"] for row in reviews(data, "films")}
    return {texts[digest]: own for digest, own in labels.items()}


def fit(features: np.ndarray, verdicts: np.ndarray) -> np.ndarray:
    """Multinomial logistic regression."""
    truths = np.eye(len(VERDICTS))[verdicts]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(-1, len(VERDICTS))
        logs = log_softmax(features @ weights, axis=1)
        gradient = features.T @ (np.exp(logs) - truths) + PENALTY * weights
        return PENALTY / 2 * flat @ flat - (logs * truths).sum(), gradient.ravel()

    start = np.zeros(features.shape[1] * len(VERDICTS))
    return minimize(loss, start, jac=True, method="L-BFGS-B").x.reshape(-1, len(VERDICTS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    labels = labelled(parser.parse_args().data)
    texts, truths, scanner = list(folded(list(labels))), list(labels.values()), Scanner(lexicon("film"))
    examples = cases(texts, [findings(scanner.clauses(text)) for text in texts])
    cues = sorted(cue for cue, n in Counter(cue for case in examples for cue in case.cues).items() if n >= FEWEST)
    symbols = [SYMBOLS[verdict] for verdict in VERDICTS]
    weights = fit(
        np.array([[case.cues.get(cue, 0) for cue in cues] for case in examples], float),
        np.array([symbols.index(truths[case.review].get(case.category, SYMBOLS[None])) for case in examples]),
    )
    weights[cues.index("always")] += LEANING
    lines = [
        f"{json.dumps(cue, ensure_ascii=False)}: {row.round(2).tolist()}"
        for cue, row in zip(cues, weights, strict=True)
    ]
    WEIGHTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    print(f"{len(cues)} cues from {len(examples)} cases in {len(texts)} comments")


if __name__ == "__main__":
    main()
