"""Logistic regression on sparse features."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from caifeng.learn.characters import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MEMORY = 6


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def fit(
    features: csr_array[Any],
    targets: Floats,
    weights: Floats,
    *,
    variances: Floats,
    offsets: Floats | float = 0.0,
    steps: int = 40,
) -> Floats:
    """Coefficients under a Gaussian prior with a variance for each; zero leaves a feature out.

    Targets may lie between 0 and 1. `offsets` are logits to build on, such as another model's. This is L-BFGS
    scaled by the diagonal curvature: text features differ so in frequency that SciPy's needs several times the steps.
    """
    used = np.flatnonzero(variances)
    features = features[:, used].astype(np.float32)
    targets, weights = targets.astype(np.float32), weights.astype(np.float32)
    precisions = (1 / variances[used]).astype(np.float32)
    scaling = 1 / (precisions + features.power(2).T @ weights / 8)
    found, logits = np.zeros(len(used), np.float32), np.zeros_like(targets) + np.asarray(offsets, np.float32)
    gradient = features.T @ (weights * (sigmoid(logits) - targets))
    history: list[tuple[Floats, Floats]] = []
    for _ in range(steps):
        direction = -_newton_step(gradient, history, scaling)
        change = features @ direction
        slope, bend = float((precisions * found) @ direction), float(precisions @ direction**2)
        if bend < 1e-10:
            break
        length = _line_search(logits, change, targets, weights, slope, bend)
        found += length * direction
        logits += length * change
        before, gradient = gradient, features.T @ (weights * (sigmoid(logits) - targets)) + precisions * found
        if length * direction @ (gradient - before) < 1e-8:
            break
        history = [*history[1 - _MEMORY :], (length * direction, gradient - before)]
    coefficients = np.zeros(len(variances), np.float32)
    coefficients[used] = found
    return coefficients


def _newton_step(gradient: Floats, history: list[tuple[Floats, Floats]], scaling: Floats) -> Floats:
    step, shares = gradient.copy(), []
    for moved, turned in reversed(history):
        shares.append(moved @ step / (moved @ turned))
        step -= shares[-1] * turned
    step *= scaling
    if history:
        moved, turned = history[-1]
        step *= moved @ turned / (turned @ (scaling * turned))
    for (moved, turned), share in zip(history, reversed(shares), strict=True):
        step += (share - turned @ step / (moved @ turned)) * moved
    return step


def _line_search(logits: Floats, change: Floats, targets: Floats, weights: Floats, slope: float, bend: float) -> float:
    """Newton's method, kept between lengths known to be too short and too long."""
    length, short, long = 0.0, 0.0, np.inf
    for _ in range(6):
        chances = sigmoid(logits + length * change)
        first = float((weights * (chances - targets)) @ change + slope + length * bend)
        second = float((weights * chances * (1 - chances)) @ change**2 + bend)
        short, long = (length, long) if first < 0 else (short, length)
        length -= first / second
        if not short <= length <= long:
            length = (short + long) / 2
    return length


def temperature(logits: Floats, targets: Floats, weights: Floats) -> float:
    """The factor that calibrates held-out logits. A weak prior holds it near 1 when they are few."""
    return _line_search(np.zeros_like(logits), logits, targets, weights, slope=-2.0, bend=2.0)


def calibration_error(probabilities: Floats, truths: Floats, bins: int = 10) -> float:
    """The mean gap between what was promised and what happened, over bins of equal width."""
    gaps = np.bincount(np.minimum(probabilities * bins, bins - 1).astype(int), probabilities - truths)
    return float(np.abs(gaps).sum() / len(truths))
