import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, log_expit
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from tables_for_tests import mixed

import core
from core.models.losses import Logistic

INPUTS = ["a", "b"]


def classifier(target, **options):
    return core.Spec(target, options.pop("inputs", INPUTS), task="classification", **options)


@pytest.mark.parametrize("target", ["two", "three"])
@pytest.mark.parametrize(("degree", "lam"), [(1, 0), (2, 0), (3, 0.01), (6, 1), (6, 300)])
def test_matches_scikit_learn(target, degree, lam):
    frame = mixed(300)
    peer = make_pipeline(
        StandardScaler(),
        PolynomialFeatures(degree, include_bias=False),
        StandardScaler(),
        LogisticRegression(C=1 / lam if lam else np.inf, solver="newton-cholesky", tol=1e-12),
    ).fit(frame[INPUTS], frame[target])
    model = core.fit(frame, classifier(target, degree=degree, lam=lam))
    expected = peer.predict_proba(frame[INPUTS])
    np.testing.assert_allclose(model.predict_proba(frame), expected, atol=1e-7)
    assert list(model.predict(frame)) == list(peer.predict(frame[INPUTS]))
    assert not model.notes


def test_unscaled_powers_reach_the_optimum():
    frame = mixed(300)
    free = core.fit(frame, classifier("two", inputs=["a"], degree=7))
    held = core.fit(frame, classifier("two", inputs=["a"], degree=7, scaling="none", lam=1e-12))
    np.testing.assert_allclose(held.predict_proba(frame), free.predict_proba(frame), atol=1e-7)


@pytest.mark.parametrize("labels", [(False, True), (1, 2), ("否", "是")])
def test_any_labels_come_back_as_given(labels):
    frame = mixed()
    frame["own"] = [labels[answer == "yes"] for answer in frame["two"]]
    own, plain = core.fit(frame, classifier("own")), core.fit(frame, classifier("two"))
    assert list(own.predict(frame)) == [labels[a == "yes"] for a in plain.predict(frame)]


@pytest.mark.parametrize(
    "labels", [list("aaaabbbb"), list("aaababbb")[:3] + list("bcbcc"), list("aabbccdd")]
)
def test_separable_classes_use_a_tiny_lambda(labels):
    frame = pd.DataFrame({"x": np.arange(8), "y": labels})
    model = core.fit(frame, classifier("y", inputs=["x"]))
    tiny = core.fit(frame, classifier("y", inputs=["x"], lam=1e-6))
    assert "separable" in str(model.notes[0])
    np.testing.assert_allclose(model.coefficients, tiny.coefficients, rtol=1e-4)


def test_duplicate_inputs_share_the_weight():
    model = core.fit(mixed().eval("twice = 2 * a"), classifier("two", inputs=["a", "twice"]))
    assert model.scaled_coefficients["a"] == pytest.approx(model.scaled_coefficients["twice"])


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        (["a"] * 120, "one class"),
        (["a"] * 119 + ["b"], "single row"),
        (range(120), "120 different"),
    ],
)
def test_unusable_targets_get_a_message(labels, words):
    with pytest.raises(core.InputError, match=words):
        core.fit(mixed().assign(label=list(labels)), classifier("label"))


@pytest.mark.parametrize("size", [1, 40, 150, 900])
@pytest.mark.parametrize("all_right", [False, True])
def test_the_summed_log_loss_keeps_its_digits(size, all_right):
    rng = np.random.default_rng(0)
    scores = rng.choice([-1, 1], 1003) * rng.uniform(size / 2, size, 1003)
    target = 1.0 * (scores > 0 if all_right else rng.random(1003) > 0.5)
    value, slope = Logistic().sum_and_slope(scores[None], target)
    expected = -log_expit(np.where(target, scores, -scores)).sum()
    assert value == pytest.approx(expected, rel=1e-13, abs=1e-80)
    stack = np.array([scores, -scores])
    expected = -log_expit(np.where(target, stack, -stack)).sum(axis=1)
    totals = Logistic().total(stack[:, None], target)
    np.testing.assert_allclose(totals, expected, rtol=1e-13, atol=1e-80)
    np.testing.assert_allclose(slope[0], expit(scores) - target, atol=1e-15)
