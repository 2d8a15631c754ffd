import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Lasso
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from tables_for_tests import cubic, mixed

import core
from core.models.solvers import lasso


def scaled_terms(inputs, degree):
    terms = PolynomialFeatures(degree, include_bias=False)
    return make_pipeline(StandardScaler(), terms, StandardScaler()).fit_transform(inputs)


def assert_optimal(pull, weights, lam):
    """Each weight in use is pulled exactly λ towards its sign, and no other more than λ."""
    used = weights != 0
    np.testing.assert_allclose(pull[used], lam * np.sign(weights[used]), rtol=1e-4)
    assert (np.abs(pull[~used]) <= lam * (1 + 1e-4)).all()


@given(rows=st.sampled_from([10, 30, 200]), seed=st.integers(0, 99), power=st.floats(-4, 3))
def test_optimality_conditions_at_degree_15(rows, seed, power):
    frame, lam = cubic(rows, seed), 10**power
    model = core.fit(frame, core.Spec("y", ["x"], degree=15, penalty="l1", lam=lam))
    pull = (frame["y"] - model.predict(frame)).to_numpy() @ scaled_terms(frame[["x"]], 15)
    assert_optimal(pull, model.scaled_coefficients.to_numpy(), lam)


@pytest.mark.parametrize("target", ["two", "three"])
@pytest.mark.parametrize("lam", [0.01, 1, 10])
def test_optimality_conditions_of_log_loss(target, lam):
    frame = mixed(200)
    spec = core.Spec(target, ["a"], task="classification", degree=15, penalty="l1", lam=lam)
    model = core.fit(frame, spec)
    errors = (frame[[target]].to_numpy() == model.classes) - model.predict_proba(frame)
    weights = model.scaled_coefficients.to_numpy().reshape(15, -1)
    assert_optimal(scaled_terms(frame[["a"]], 15).T @ errors[:, -weights.shape[1] :], weights, lam)
    assert (weights == 0).any()


def test_matches_scikit_learn_with_the_same_zeros():
    frame = mixed()
    peer = Lasso(5 / len(frame), tol=1e-13, max_iter=10**6)
    peer.fit(scaled_terms(frame[["a", "b"]], 3), frame["y"])
    model = core.fit(frame, core.Spec("y", ["a", "b"], degree=3, penalty="l1", lam=5))
    np.testing.assert_allclose(model.scaled_coefficients, peer.coef_, rtol=1e-7)


def test_zeros_survive_in_the_users_units_without_centering():
    spec = core.Spec("y", ["x"], degree=6, scaling="max", penalty="l1", lam=20)
    model = core.fit(cubic(100), spec)
    assert list(model.coefficients == 0) == list(model.scaled_coefficients == 0)
    assert model.coefficients["x^2"] == 0


@pytest.mark.parametrize("unit", [1e-60, 1, 1e60])
def test_a_path_on_correlated_terms_needs_about_one_factor_for_each_lam(monkeypatch, unit):
    random, factors, factorize = np.random.default_rng(0), [], lasso.damped_cholesky
    monkeypatch.setattr(lasso, "damped_cholesky", lambda x: factors.append(x) or factorize(x))
    x = random.normal(size=(500, 150)) + 2 * random.normal(size=(500, 1))
    y, lams = unit * (x[:, 0] + random.normal(size=500)), unit * np.geomspace(1, 100, 10)
    path = lasso.Lasso(x.T @ x).path(lambda weights: (y - x @ weights) @ x, lams)
    for lam, weights in zip(lams, path, strict=True):
        assert_optimal((y - x @ weights) @ x, weights, lam)
    assert len(factors) <= 15
