"""The boosted trees as ONNX Runtime runs them, against LightGBM's own predictions."""

import lightgbm
import numpy as np
import onnx
import pytest

from evcoref.config import LinkerParams
from evcoref.linking.train.trees import Examples, fit_trees
from evcoref.runtime.backend import OnnxGraph

DIRECTIONS = [1, -1, 0, 0]


def random_features(seed, count=4000):
    return np.random.default_rng(seed).normal(size=(count, 4)).astype(np.float32)


@pytest.fixture(scope="module")
def examples():
    """The first two columns wave against their directions. In the third, NaN is telling."""
    rng, features = np.random.default_rng(0), random_features(1)
    rising, falling, often_unknown, _ = features.T
    unknown = rng.random(len(features)) < 0.3
    logits = rising + 2 * np.sin(4 * rising) - falling + 2 * np.sin(4 * falling) + features[:, 3]
    logits += np.where(unknown, 2, -often_unknown)
    features[unknown, 2] = np.nan
    labels = logits + rng.logistic(size=len(features)) > 0
    return Examples(features, labels, rng.uniform(0.5, 2, len(labels)).astype(np.float32))


@pytest.fixture
def fit(tmp_path, monkeypatch):
    """Returns the graph as a function, and LightGBM's booster and data set behind it."""
    train, trained = lightgbm.train, []

    def recording(settings, data, *others, **named):
        trained.append((train(settings, data, *others, **named), data))
        return trained[-1][0]

    def fit(examples, directions=DIRECTIONS, start=None):
        model = fit_trees(examples, directions, LinkerParams(trees=60, learning_rate=0.2), start)
        onnx.save(model, tmp_path / "trees.onnx")
        graph = OnnxGraph(tmp_path / "trees.onnx", threads=1)
        return lambda features: graph({"features": features})["logits"], *trained[-1]

    monkeypatch.setattr(lightgbm, "train", recording)
    return fit


def test_the_graph_gives_lightgbms_logits_whichever_values_are_unknown(fit, examples):
    logits, booster, _ = fit(examples)
    features = random_features(2)
    # Also in the columns in which training saw none.
    features[np.random.default_rng(3).random(features.shape) < 0.3] = np.nan
    features[:10] = 0
    expected = booster.predict(features, raw_score=True)
    assert expected.std() > 1
    assert logits(features) == pytest.approx(expected, abs=1e-4)


def test_a_graph_that_corrects_a_logit_starts_where_training_started(fit, examples):
    logits, booster, data = fit(examples, start=3)
    start = data.get_init_score()
    assert np.corrcoef(start, examples.features[:, 3])[0, 1] > 0.99
    expected = start + booster.predict(examples.features, raw_score=True)
    assert logits(examples.features) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("column", [0, 1])
def test_a_score_never_moves_against_a_features_direction(fit, examples, column):
    swept = random_features(4, 50).repeat(41, axis=0)
    swept[:, column] = np.tile(np.linspace(-2, 2, 41), 50)

    def steps(directions):
        logits, *_ = fit(examples, directions)
        return DIRECTIONS[column] * np.diff(logits(swept).reshape(50, 41))

    held = steps(DIRECTIONS)
    assert held.min() > -1e-5 and held.max() > 0.1
    assert steps([0, 0, 0, 0]).min() < -0.1  # The data does pull the other way.


def test_too_few_examples_for_any_split_still_give_a_graph(fit, examples):
    few = Examples(examples.features[:6], np.arange(6) < 2, np.ones(6, np.float32))
    logits, *_ = fit(few)
    assert logits(random_features(5, 3)) == pytest.approx([np.log(2 / 4)] * 3, abs=1e-4)
