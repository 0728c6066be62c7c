import numpy as np
import pytest
from scipy import sparse

from caifeng.learn import logistic


def test_the_fit_is_the_optimum():
    random = np.random.default_rng(0)
    features = sparse.csr_array(random.normal(size=(300, 8)) * (random.random((300, 8)) < 0.4))
    targets, weights, offsets = random.random(300), random.random(300), random.normal(size=300)
    variances = np.array([0, *range(1, 8)], float)
    found = logistic.fit(features, targets, weights, variances=variances, offsets=offsets)
    gradient = features.T @ (weights * (logistic.sigmoid(features @ found + offsets) - targets))
    assert found[0] == 0
    assert gradient[1:] + found[1:] / variances[1:] == pytest.approx(0, abs=1e-2)


def test_temperature_undoes_overconfidence():
    random = np.random.default_rng(0)
    logits = random.normal(0, 6, 20_000)
    truths = (random.random(20_000) < logistic.sigmoid(logits / 3)) * 1.0
    factor = logistic.temperature(logits, truths, np.ones(20_000))
    assert factor == pytest.approx(1 / 3, rel=0.05)
    assert logistic.calibration_error(logistic.sigmoid(logits), truths) > 0.1
    assert logistic.calibration_error(logistic.sigmoid(logits * factor), truths) < 0.02
