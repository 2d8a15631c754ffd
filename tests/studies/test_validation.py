from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import TimeSeriesSplit
from tables_for_tests import cubic, mixed, pairs_of, refitted_loss, row_losses

import core


def assert_equals_refits(frame, spec, degrees, lams, folds=None, rel=1e-7):
    folds = np.arange(len(frame)) % 4 if folds is None else folds
    pairs = folds if isinstance(folds, list) else pairs_of(folds)
    for cell in core.sweep(frame, spec, degrees, lams, folds).itertuples():
        one = replace(spec, degree=cell.degree, lam=cell.lam)
        assert cell.cv_loss == pytest.approx(refitted_loss(frame, one, pairs), rel=rel)
        train = row_losses(core.fit(frame, one), frame.dropna(subset=spec.target)).mean()
        assert cell.train_loss == pytest.approx(train, rel=rel, abs=1e-15)


@given(
    seed=st.integers(0, 999),
    rows=st.sampled_from([24, 60, 150]),
    others=st.sets(st.sampled_from(["b", "flag", "side"])),
    group=st.sampled_from([None, "kind"]),
    scaling=st.sampled_from(["none", "max", "mean", "zscore"]),
    prescale=st.booleans(),
    cross_terms=st.booleans(),
    gaps=st.booleans(),
)
def test_any_sweep_equals_refitting(seed, rows, others, gaps, **options):
    spec = core.Spec("y", ["a", *sorted(others)], **options)
    assert_equals_refits(mixed(rows, seed, gaps), spec, [1, 3], [0.0, 0.5], rel=1e-6)


@pytest.mark.parametrize("target", ["y", "two", "three"])
@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_warm_starts_equal_refitting(target, penalty):
    task = "regression" if target == "y" else "classification"
    spec = core.Spec(target, ["a", "b", "kind"], task=task, penalty=penalty)
    assert_equals_refits(mixed(200), spec, [1, 2, 3], [0.0, 0.1, 1.0, 30.0], rel=1e-6)


@pytest.mark.parametrize("far", [30, 1e3, 1e7])
def test_a_fold_without_the_outlier(far):
    frame = cubic(80)
    frame.loc[5, "x"] = far
    assert_equals_refits(frame, core.Spec("y", ["x"]), [1, 4, 12], [0.0, 1.0])


def test_folds_in_time_order():
    frame = cubic(90).sort_values("x")
    folds = list(TimeSeriesSplit(4).split(frame))
    assert_equals_refits(frame, core.Spec("y", ["x"]), [2, 9], [0.0, 0.01], folds)


@pytest.mark.parametrize("roles", [{"inputs": ["a", "rare"]}, {"inputs": ["a"], "group": "rare"}])
@pytest.mark.parametrize("values", [(0, 1), ("usual", "odd")])
def test_a_value_that_one_fold_lacks(roles, values):
    frame = mixed().assign(rare=[values[row == 7] for row in range(120)])
    assert_equals_refits(frame, core.Spec("y", **roles), [1, 2], [0.0, 1.0])


@pytest.mark.parametrize("folds", [1, [0, 1], np.zeros(120), [([0, 1], [500])], "five", None])
def test_bad_folds_are_refused(folds):
    with pytest.raises(core.InputError, match="fold"):
        core.sweep(mixed(), core.Spec("y", ["a"]), folds=folds)
