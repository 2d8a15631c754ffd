"""Wide, sparse and many-class problems, each of which takes its own route to the optimum."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from tables_for_tests import pairs_of, refitted_loss

import core
from core import limits
from core.models.features.rows import training_rows
from core.models.features.size import Size
from core.models.solvers import loss_sums
from core.models.solvers.qr import triangle
from core.progress import watched
from core.studies.folds import make_folds
from core.studies.validation import ReducedFolds, Validation

# rows, inputs, degree, levels of one category
SHAPES = {
    "more terms than rows": (60, 170, 1, 0),
    "wide": (500, 160, 1, 0),
    "products": (400, 17, 2, 0),
    "products beyond the rows": (70, 8, 3, 0),
    "high powers": (300, 3, 7, 0),
    "many levels": (900, 2, 2, 180),
    "levels beside many inputs": (900, 30, 1, 225),
}


def table(rows, inputs, levels=0, seed=0):
    rng = np.random.default_rng(seed)
    x = (rng.normal(size=(rows, inputs)) + 0.5 * rng.normal(size=(rows, 1))) * 7 + 50
    frame = pd.DataFrame(x).add_prefix("x")
    signal = (x[:, 0] - x[:, -1]) / 7 + rng.normal(size=rows)
    columns = {"kind": [f"k{row % levels:03}" for row in range(rows)]} if levels else {}
    columns |= {"y": signal, "two": signal > 0, "three": np.digitize(signal, [-0.6, 0.6])}
    names = [*frame, *["kind"] * bool(levels)]
    return pd.concat([frame, pd.DataFrame(columns)], axis=1), names


def scaled_terms(frame, degree):
    powers = PolynomialFeatures(degree, include_bias=False)
    numbers = frame.filter(like="x").to_numpy()
    terms = make_pipeline(StandardScaler(), powers, StandardScaler()).fit_transform(numbers)
    if "kind" in frame:
        terms = np.hstack([terms, pd.get_dummies(frame["kind"], drop_first=True)])
    return terms


def spec_for(target, names, **options):
    return core.Spec(target, names, "regression" if target == "y" else "classification", **options)


def assert_optimal(frame, spec):
    """The loss pulls each weight exactly as hard as the penalty holds it."""
    model, lam = core.fit(frame, spec), spec.lam
    terms = scaled_terms(frame, spec.degree)
    weights = model.scaled_coefficients.to_numpy().reshape(terms.shape[1], -1)
    if spec.classifies:
        errors = (frame[[spec.target]].to_numpy() == model.classes) - model.predict_proba(frame)
        errors = errors[:, -weights.shape[1] :]
    else:
        errors = (frame["y"] - model.predict(frame)).to_numpy()[:, None]
    pull, used = terms.T @ errors, weights != 0
    np.testing.assert_allclose(errors.sum(axis=0), 0, atol=1e-5)
    if spec.penalty == "l2":
        np.testing.assert_allclose(pull, lam * weights, atol=2e-5)
    else:
        np.testing.assert_allclose(pull[used], lam * np.sign(weights[used]), atol=2e-5)
        assert (np.abs(pull[~used]) <= lam + 2e-5).all()


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("target", ["y", "two", "three"])
@pytest.mark.parametrize(("penalty", "lam"), [("l2", 0.01), ("l2", 30), ("l1", 0.3), ("l1", 8)])
def test_optimality_conditions(shape, target, penalty, lam):
    rows, inputs, degree, levels = SHAPES[shape]
    frame, names = table(rows, inputs, levels)
    assert_optimal(frame, spec_for(target, names, degree=degree, penalty=penalty, lam=lam))


@pytest.mark.parametrize("unit", [1e-60, 1, 1e60])
@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_steps_in_single_precision_keep_seven_digits_in_any_unit(monkeypatch, penalty, unit):
    monkeypatch.delattr(loss_sums.RowLossSum, "hessian")  # so that nothing else can finish the job
    frame, names = table(4000, 400)
    peer = (
        Ridge(2) if penalty == "l2" else Lasso(2 / 4000, tol=1e-12, precompute=True, max_iter=10**5)
    )
    peer.fit(scaled_terms(frame, 1), frame["y"])
    frame["y"] *= unit
    spec = core.Spec("y", names, penalty=penalty, lam=2 * (unit if penalty == "l1" else 1))
    weights = core.fit(frame, spec).scaled_coefficients / unit
    np.testing.assert_allclose(weights, peer.coef_, atol=1e-7)
    assert ((weights == 0) == (peer.coef_ == 0)).all()


@pytest.mark.parametrize("shape", [(200, 1100), (560, 400)])
@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize(("lam", "unit"), [(0.03, 1), (1, 1e-60), (1, 1e60), (100, 1)])
def test_ridge_on_many_terms_keeps_nine_digits(shape, smooth, lam, unit):
    frame, names = table(*shape)
    frame[names] = frame[names].cumsum(axis=1) if smooth else frame[names]
    expected = Ridge(lam, solver="svd").fit(scaled_terms(frame, 1), frame["y"]).coef_
    frame["y"] *= unit
    weights = core.fit(frame, core.Spec("y", names, lam=lam)).scaled_coefficients / unit
    np.testing.assert_allclose(weights, expected, rtol=0, atol=1e-9 * np.abs(expected).max())


def test_the_lasso_drops_one_of_two_inputs_that_differ_in_the_seventh_digit():
    x = np.random.default_rng(0).normal(size=(1500, 300))
    x[:, 1] = x[:, 0] + 1e-7 * x[:, 1]
    frame = pd.DataFrame(x).add_prefix("x")
    names, frame["y"] = list(frame), x[:, 0] + x[:, 2:10].sum(axis=1)
    weights = core.fit(frame, core.Spec("y", names, penalty="l1", lam=0.1)).scaled_coefficients
    assert np.count_nonzero(weights[:2]) == 1


def test_classes_share_no_weight_beside_an_unscaled_outlier():
    frame, names = table(1500, 300)
    frame.loc[3, "x5"] = 1e5
    weights = core.fit(frame, spec_for("three", names, scaling="none", lam=1)).coefficients
    np.testing.assert_allclose(weights.sum(axis=1), 0, atol=1e-11)


@pytest.mark.parametrize(("inputs", "levels"), [(17, 0), (8, 0), (3, 150)])
@pytest.mark.parametrize("repeated", [False, True])
def test_a_whole_lasso_path_matches_scikit_learn(inputs, levels, repeated):
    frame, names = table(600, inputs, levels)
    frame["x1"] = 2 * frame["x0"] if repeated else frame["x1"]
    lams, terms = [100, 3, 0.5, 1e4, 10, 30], scaled_terms(frame, 2)
    grid = core.sweep(frame, core.Spec("y", names, penalty="l1"), [2], lams, 2)
    for lam, loss in zip(lams, grid["train_loss"], strict=True):
        peer = Lasso(lam / 600, tol=1e-12, precompute=True, max_iter=10**5).fit(terms, frame["y"])
        assert loss == pytest.approx(((peer.predict(terms) - frame["y"]) ** 2).mean() / 2, rel=1e-8)


def test_the_lasso_keeps_its_digits_where_the_gram_matrix_loses_them():
    frame, names = table(600, 120)
    frame["x1"] = frame["x0"] + 1e-5 * (frame["y"] + frame["x1"] / 7)
    expected = LinearRegression(tol=1e-12).fit(scaled_terms(frame, 1), frame["y"]).coef_
    model = core.fit(frame, core.Spec("y", names, penalty="l1", lam=1e-13))
    np.testing.assert_allclose(model.scaled_coefficients[:2], expected[:2], rtol=1e-6)


@pytest.mark.parametrize("target", ["y", "two"])
def test_columns_too_many_to_keep(monkeypatch, target):
    monkeypatch.setattr(loss_sums, "KEPT_CELLS", 0)
    frame, names = table(2500, 110)
    assert_optimal(frame, spec_for(target, names, lam=1))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("repeated", [False, True])
def test_no_penalty_gives_the_smallest_weights(shape, repeated):
    rows, inputs, degree, levels = SHAPES[shape]
    frame, names = table(rows, inputs, levels)
    if repeated:  # a row with two targets, and an input in two units
        frame.iloc[1, :inputs] = frame.iloc[0, :inputs]
        frame["x1"] = frame["x0"] * 2
    peer = LinearRegression(tol=1e-10).fit(scaled_terms(frame, degree), frame["y"])
    model = core.fit(frame, core.Spec("y", names, degree=degree))
    np.testing.assert_allclose(model.scaled_coefficients, peer.coef_, atol=1e-6)


def test_a_wide_classifier_without_a_penalty():
    frame, names = table(1500, 110)
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    peer.fit(scaled_terms(frame, 1), frame["two"])
    model = core.fit(frame, spec_for("two", names))
    np.testing.assert_allclose(model.scaled_coefficients, peer.coef_[0], atol=1e-6)
    assert not model.separable


def test_one_level_with_one_class_is_separable():
    frame, names = table(9000, 1, 150)
    assert not core.fit(frame, spec_for("two", names)).separable
    frame.loc[frame["kind"] == "k007", "two"] = True
    assert core.fit(frame, spec_for("two", names)).separable


@pytest.mark.parametrize("shape", [*SHAPES, "tall"])
@pytest.mark.parametrize(("target", "penalty"), [("y", "l2"), ("y", "l1"), ("two", "l2")])
def test_sweeps_equal_refits(shape, target, penalty):
    rows, inputs, degree, levels = SHAPES.get(shape, (1500, 105, 1, 0))
    frame, names = table(rows, inputs, levels)
    frame.loc[::9, "x0"] = np.nan
    spec, labels = spec_for(target, names, penalty=penalty), np.arange(rows) % 7 % 3
    lams = [3.0, 30.0] if spec.iterative else [1.0, 0.0, *np.geomspace(0.01, 100, 8)]
    grid = core.sweep(frame, spec, sorted({1, degree}), lams, labels)
    for cell in grid[grid["lam"].isin(lams[:2])].itertuples():
        one = replace(spec, degree=cell.degree, lam=cell.lam)
        assert cell.cv_loss == pytest.approx(refitted_loss(frame, one, pairs_of(labels)), rel=1e-6)


def test_a_line_for_each_of_many_groups():
    frame, _ = table(1600, 1, 80)
    model = core.fit(frame, core.Spec("y", ["x0"], group="kind"))
    for _, rows in frame.groupby("kind"):
        line = np.polyval(np.polyfit(rows["x0"], rows["y"], 1), rows["x0"])
        np.testing.assert_allclose(model.predict(rows), line, atol=1e-9)


def test_a_sweep_of_over_a_thousand_terms():
    frame, names = table(1500, 1, 1010)
    spec, lams = core.Spec("y", names), np.geomspace(0.1, 100, 8)
    folds = [(np.arange(1400), np.arange(1400, 1500))]
    swept = core.sweep(frame, spec, [1], lams, folds)["cv_loss"][0]
    assert swept == pytest.approx(refitted_loss(frame, spec, folds, lam=0.1), rel=1e-6)


def test_folds_that_share_large_triangles():
    frame, names = table(2000, 3, 3)
    spec, labels = core.Spec("y", names, degree=12, lam=10), np.arange(2000) % 4
    swept = core.sweep(frame, spec, [12], folds=labels)["cv_loss"][0]
    assert swept == pytest.approx(refitted_loss(frame, spec, pairs_of(labels)), rel=1e-6)


@pytest.mark.parametrize("odd", [None, "flag", "nearly a flag", "gaps"])
def test_products_of_many_inputs_are_scaled_to_every_digit(odd):
    frame, names = table(400, 17)
    signs = np.resize([-1.0, 1.0], 400)
    changed = {"flag": signs, "nearly a flag": signs + 1e-5 * frame["x4"]}
    frame["x3"] = changed.get(odd, frame["x3"].mask((odd == "gaps") & (frame.index < 9)))
    model = core.fit(frame, core.Spec("y", names, degree=2, lam=1))
    peer = Ridge(1).fit(scaled_terms(frame.fillna(frame.median()), 2), frame["y"])
    np.testing.assert_allclose(model.scaled_coefficients, peer.coef_, atol=1e-9)


@pytest.mark.parametrize("target", ["y", "three"])
@pytest.mark.parametrize("batch", [None, 400])
def test_descent_on_many_terms_reaches_the_optimum(target, batch):
    frame, names = table(400, 17)
    spec = spec_for(target, names, degree=2, lam=200)
    run = core.descend(frame, spec, steps=400, tolerance=0, batch=batch)
    expected = core.fit(frame, spec).scaled_coefficients
    np.testing.assert_allclose(run.model.scaled_coefficients, expected, atol=1e-5)


def test_a_large_triangle_keeps_every_product():
    rows = np.random.default_rng(0).normal(size=(1100, 450))
    factor = triangle([triangle([rows[:700]], 450), rows[700:]], 450)
    np.testing.assert_allclose(factor.T @ factor, rows.T @ rows, atol=1e-9)
    assert not np.tril(factor, -1).any()


def test_memory_does_not_grow_with_the_folds():
    frame, names = table(300, 1900)
    tracemalloc.start()
    core.sweep(frame, core.Spec("y", names), [1], [0.0, 1.0], folds=20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6


@pytest.mark.parametrize("target", ["y", "three"])
@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_work_that_was_stopped_leaves_no_wrong_result(target, penalty):
    frame, names = table(200, 110)
    spec, turns = spec_for(target, names, penalty=penalty, lam=3), []
    with watched(turns.append):
        core.sweep(frame, spec, folds=3)

    def stop_halfway(_):
        del turns[-2:]
        if not turns:
            raise InterruptedError("clicked")

    rows = training_rows(frame, spec)
    validation = Validation(ReducedFolds(rows, make_folds(rows, 3), 1), spec)
    with pytest.raises(InterruptedError, match="clicked"), watched(stop_halfway):
        validation.grid([1], [3.0])
    expected = core.sweep(frame, spec, folds=3)
    pd.testing.assert_frame_equal(validation.grid([1], [3.0]), expected, rtol=1e-6)


def test_the_estimate_grows_with_the_work():
    frame, names = table(5000, 10)
    size = Size(training_rows(frame, core.Spec("y", names)))
    assert size.seconds(2) < size.seconds(4) < size.seconds(4, folds=5)
    assert size.seconds(4, False) < size.seconds(4) < size.seconds(4, iterative=True)


def test_endless_work_is_refused_before_it_starts(monkeypatch):
    frame, names = table(2000, 1000)
    with pytest.raises(core.InputError, match="Use fewer folds"):
        core.sweep(frame, spec_for("two", names), lams=np.geomspace(1e-3, 1e3, 50), folds=1000)
    monkeypatch.setattr(limits, "MAX_SECONDS", 1)
    with pytest.raises(core.InputError, match=r"the limit is 1\. "):
        core.sweep(frame, core.Spec("y", names), folds=100)
