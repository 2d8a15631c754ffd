"""Sparse columns give what the same columns give as one dense array."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import core
from core.models.features.design import Design
from core.models.features.rows import training_rows
from core.models.features.size import Size
from core.models.losses import Logistic, Softmax, Squared

LAYOUTS = {
    "categories only": {"inputs": ["kind", "site"]},
    "numbers beside categories": {"inputs": ["a", "kind", "b", "site"]},
    "seasons": {"inputs": ["day", "kind"], "seasons": ["year"]},
    "a curve per group": {"inputs": ["a", "b", "kind"], "group": "site"},
    "some inputs per group": {"inputs": ["a", "b"], "group": "site", "group_inputs": ["b"]},
}
layouts, seeds = st.sampled_from(list(LAYOUTS)), st.integers(0, 99)


def both_forms(layout, random):
    """On rows that include gaps, and levels which training never had."""
    frame = pd.DataFrame(random.normal(size=(60, 3)), columns=["a", "b", "y"]).assign(
        kind=random.choice([*"abcdefghijklmnopqrst", None], 60),
        site=random.choice([*"uvwxyz"], 60),
        day=pd.date_range("2020-01-01", periods=60, freq="20D"),
    )
    train = training_rows(frame[:30], core.Spec("y", **LAYOUTS[layout]))
    design, rows = Design.learn(train, 2), train.schema.inputs_of(frame)
    assert design.shape(30) == Size(train).shape(2)
    return design.sparse_matrix(rows), design.matrix(rows)


@given(layout=layouts, seed=seeds)
def test_products_of_all_columns_and_of_some(layout, seed):
    random = np.random.default_rng(seed)
    columns, array = both_forms(layout, random)
    for chosen in (slice(None), slice(2), np.flatnonzero(random.random(len(array)) < 0.7)):
        own, expected = columns[chosen], array[chosen]
        left, right = random.normal(size=(3, len(expected))), random.normal(size=(60, 2))
        np.testing.assert_array_equal(own.toarray(), expected)
        np.testing.assert_allclose(own.squared_norms(), (expected**2).sum(axis=1))
        for form in (np.asarray, sparse.csc_array):
            np.testing.assert_allclose(form(left) @ own, left @ expected, atol=1e-10)
            np.testing.assert_allclose(own @ form(right), expected @ right, atol=1e-10)


@pytest.mark.parametrize(("loss", "outputs"), [(Squared(), 1), (Logistic(), 1), (Softmax(), 3)])
@given(layout=layouts, seed=seeds)
def test_hessians(loss, outputs, layout, seed):
    random = np.random.default_rng(seed)
    (columns, array), scores = both_forms(layout, random), random.normal(size=(outputs, 60))
    expected = loss.curvature(scores, array)
    np.testing.assert_allclose(loss.curvature(scores, columns), expected, atol=1e-10)
