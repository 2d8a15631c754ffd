"""Columns that are read together give what they would one by one, as pandas' own types are."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core.advice.ranking import rank_inputs
from core.tables.giveaways import giveaways
from core.tables.plain import plain_columns
from core.tables.profiles import profile_of, profiles_of


def one_by_one(frame):
    nullable = {"f": "Float64", "i": "Int64"}
    return frame.astype({name: nullable[frame[name].dtype.kind] for name in frame})


def odd_table(seed, rows, classes=0):
    rng = np.random.default_rng(seed)
    y = [rng.normal(size=rows), rng.lognormal(0, 2, rows), rng.poisson(0.3, rows) * 1.0][seed % 3]
    noise, grades = rng.normal(size=(4, rows)), np.digitize(y, np.quantile(y, [0.3, 0.8]))
    columns = {
        "noise": noise[0],
        "near": y + noise[1] * y.std() / 10,
        "unit": np.round(-y * 254),
        "log": np.log1p(y - y.min()),
        "grade": np.array([7, 1, 4])[grades],
        "part": y - noise[2] * y.std(),
        "rest": noise[2] * y.std(),
        "flag": (noise[3] > 1.5) * 1,
        "same": np.full(rows, 0.1),
        "empty": np.full(rows, np.nan),
        "row": rng.permutation(rows),
        "card_id": 3 * 10**17 + rng.permutation(rows),
        "far": np.append(noise[3][1:], np.inf),
    }
    frame = pd.DataFrame(columns)
    for name in rng.choice(list(frame)[:8], 3):
        frame[name] = frame[name].mask(rng.random(rows) < rng.choice([0.02, 0.4]))
    return frame.assign(y=grades if classes else y)


@given(st.integers(0, 999), st.sampled_from([1, 3, 12, 90, 4500]))
def test_profiles(seed, rows):
    frame = odd_table(seed, rows)
    assert profiles_of(frame) == {name: profile_of(frame[name]) for name in frame}


@given(st.integers(0, 999), st.sampled_from([8, 15, 60, 400]), st.booleans())
def test_giveaways(seed, rows, classifies):
    frame = odd_table(seed, rows, classifies)
    names = list(frame)[:-1]
    found = giveaways(frame, "y", names, classifies)
    assert found == giveaways(one_by_one(frame), "y", names, classifies)


def test_giveaways_are_found_among_many_columns():
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(400, 300)))
    y, names = frame[3] - frame[7] + frame[250], [*frame, "unit", "grade"]
    frame = frame.assign(y=y, unit=np.round(-254 * y), grade=pd.qcut(y, 4, labels=False) * 3 % 4)
    assert giveaways(frame, "y", names, False) == ["unit", "grade", 3, 7, 250]


@given(st.integers(0, 999), st.sampled_from([15, 60, 400]), st.booleans())
def test_rankings(seed, rows, classifies):
    frame = odd_table(seed, rows, classifies)
    names = ["noise", "near", "rest", "flag", "same", "empty", "row", "far"]
    together, alone = (rank_inputs(f, "y", names, classifies) for f in (frame, one_by_one(frame)))
    assert (together.chosen, together.others) == (alone.chosen, alone.others)
    assert together.freedom == pytest.approx(alone.freedom, abs=1e-6)


@pytest.mark.parametrize("seed", range(20))
def test_inputs_are_chosen_by_the_f_test_of_what_they_add(seed):
    # Two-valued inputs have one term each, and nothing in them is drawn in.
    rng = np.random.default_rng(seed)
    x = 1.0 * (rng.normal(size=(150, 8)) + rng.normal(size=(150, 1)) > 0)
    y = np.round(x[:, :4] @ [1, 0.8, 0.6, 0.4] + rng.normal(size=150)).clip(0, 3)

    def left(places):
        terms = np.column_stack([np.ones(150), x[:, places]])
        return ((y - terms @ np.linalg.lstsq(terms, y)[0]) ** 2).sum()

    chosen = []
    while True:
        best = min(set(range(8)) - set(chosen), key=lambda k: left([*chosen, k]))
        free = 150 - 2 - len(chosen)
        if stats.f.sf((left(chosen) / left([*chosen, best]) - 1) * free, 1, free) > 0.03 / 16:
            break
        chosen.append(best)
    assert rank_inputs(pd.DataFrame(x).assign(y=y), "y", list(range(8)), False).chosen == chosen


def test_the_numbers_are_a_copy_in_the_order_asked_for():
    frame = pd.DataFrame(np.arange(40.0).reshape(4, 10))
    for names in (list(range(10)), [9, 0, 3, 1, 2, 5]):
        plain = plain_columns(frame, names)
        np.testing.assert_array_equal(plain.numbers, frame[names].to_numpy().T)
        assert not np.shares_memory(plain.numbers, frame.to_numpy())
