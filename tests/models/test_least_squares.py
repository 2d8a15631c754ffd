import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, PolynomialFeatures, StandardScaler
from tables_for_tests import exact_predictions, mixed

import core

SHAPES = {
    "uniform": lambda rng, n: rng.uniform(0, 10, n),
    "skewed": lambda rng, n: rng.lognormal(9, 1.2, n).round(),
    "years": lambda rng, n: rng.integers(1980, 2025, n).astype(float),
    "unix": lambda rng, n: 1.7e9 + rng.integers(0, 10**7, n),
    "tiny": lambda rng, n: rng.uniform(1e-6, 1e-5, n),
    "outlier": lambda rng, n: np.append(rng.normal(0, 1, n - 1), 1e4),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("degree", "scaling", "prescale", "lam"),
    [
        (20, "zscore", True, 0.0),
        (20, "none", True, 0.0),
        (20, "zscore", True, 1.0),
        (15, "zscore", True, 1e-12),
        (15, "zscore", False, 0.01),
        (12, "mean", True, 0.01),
        (12, "max", True, 1e-3),
        (4, "none", True, 100.0),
        (12, "none", True, 1.0),
    ],
)
def test_hard_inputs_match_exact_arithmetic(shape, degree, scaling, prescale, lam):
    rng = np.random.default_rng(1)
    x = SHAPES[shape](rng, 60)
    frame = pd.DataFrame({"x": x, "y": np.sin(x.argsort().argsort() / 9) + rng.normal(0, 0.2, 60)})
    spec = core.Spec("y", ["x"], degree=degree, scaling=scaling, prescale=prescale, lam=lam)
    exact = exact_predictions(frame, frame, spec)
    np.testing.assert_allclose(core.fit(frame, spec).predict(frame), exact, atol=1e-6)


@pytest.mark.parametrize(
    ("inputs", "degree", "rows"), [(["a"], 14, 8), (["a", "b"], 5, 12), (["a", "flag"], 3, 40)]
)
def test_ties_go_to_the_smallest_weights(inputs, degree, rows):
    frame, spec = mixed(rows + 10), core.Spec("y", inputs, degree=degree, scaling="none")
    model = core.fit(frame[:rows], spec)
    exact = exact_predictions(frame[:rows], frame[rows:], spec)
    np.testing.assert_allclose(model.predict(frame[rows:]), exact, rtol=1e-6, atol=1e-7)
    assert "equally good" in str(model.notes[0])


@pytest.mark.parametrize(("scaling", "scaler"), [("zscore", StandardScaler), ("max", MaxAbsScaler)])
@given(degree=st.integers(1, 5), power=st.integers(-2, 3), seed=st.integers(0, 99))
def test_ridge_is_scikit_learns(scaling, scaler, degree, power, seed):
    frame, inputs = mixed(50, seed), ["a", "b"]
    terms = PolynomialFeatures(degree, include_bias=False)
    peer = make_pipeline(scaler(), terms, scaler(), Ridge(10.0**power))
    peer.fit(frame[inputs], frame["y"])
    model = core.fit(frame, core.Spec("y", inputs, degree=degree, scaling=scaling, lam=10**power))
    np.testing.assert_allclose(model.scaled_coefficients, peer[-1].coef_, atol=1e-8)
    np.testing.assert_allclose(model.scaled_intercept, peer[-1].intercept_, atol=1e-8)


@given(
    shift=st.sampled_from([2000, 1.7e9, 1.7e12]), degree=st.integers(1, 15), lam=st.integers(0, 1)
)
def test_an_offset_changes_nothing(shift, degree, lam):
    near = pd.DataFrame({"x": np.arange(21.0), "y": np.sin(np.arange(21))})
    far, spec = near.assign(x=near["x"] + shift), core.Spec("y", ["x"], degree=degree, lam=lam)
    expected = core.fit(near, spec).predict(near)
    np.testing.assert_allclose(core.fit(far, spec).predict(far), expected, atol=1e-9)


def test_a_duplicate_in_other_units_shares_the_weight():
    frame = mixed().assign(inches=lambda rows: rows["a"] / 2.54)
    single = core.fit(frame, core.Spec("y", ["a"])).scaled_coefficients["a"]
    double = core.fit(frame, core.Spec("y", ["a", "inches"]))
    assert list(double.scaled_coefficients) == pytest.approx([single / 2] * 2)


@pytest.mark.parametrize("scaling", ["none", "max", "mean", "zscore"])
@pytest.mark.parametrize("lam", [0.0, 1.0])
def test_a_constant_input_gets_no_weight(scaling, lam):
    frame = mixed().assign(same=0.1)
    model = core.fit(frame, core.Spec("y", ["a", "same"], scaling=scaling, lam=lam))
    without = core.fit(frame, core.Spec("y", ["a"], scaling=scaling, lam=lam))
    assert model.coefficients["same"] == 0
    np.testing.assert_allclose(model.predict(frame.assign(same=9)), without.predict(frame))
    assert "same" in str(model.notes[0])
