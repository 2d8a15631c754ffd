import numpy as np
import pandas as pd
import pytest
from tables_for_tests import cubic, mixed

import core
from core.advice.gap import gap_remark
from core.experiment.dataset import Dataset
from core.experiment.diagnosis import diagnosis
from core.experiment.experiment import Experiment
from core.experiment.reconcile import reconcile
from core.experiment.settings import opening
from core.results.errors import by_degree_and_lam
from core.samples import sample_frame


@pytest.mark.parametrize("penalty", ["l2", "l1"])
@pytest.mark.parametrize(
    ("degree", "lam", "verdict"),
    [(1, 0, "underfit"), (3, 0, "good"), (16, 0, "overfit"), (3, 1e4, "underfit")],
)
def test_verdicts_on_a_known_truth(degree, lam, verdict, penalty):
    spec = core.Spec("y", ["x"], degree=degree, lam=lam, penalty=penalty)
    verdicts = [core.diagnose(cubic(35, seed), spec).verdict for seed in range(8)]
    assert verdicts.count(verdict) >= 7


@pytest.mark.parametrize(
    ("degree", "lam", "verdict"), [(1, 0, "underfit"), (2, 0.1, "good"), (7, 0, "overfit")]
)
def test_verdicts_on_rings(degree, lam, verdict):
    spec = core.Spec("class", ["x1", "x2"], task="classification", degree=degree, lam=lam)
    found = core.diagnose(sample_frame("rings"), spec)
    assert (found.verdict, found.suggestion.degree) == (verdict, 2)


def test_of_two_that_tie_the_simpler_is_suggested():
    found = core.diagnose(cubic(5000), core.Spec("y", ["x"], degree=9))
    assert (found.verdict, found.suggestion.degree) == ("good", 3)


def test_a_perfect_fit_is_good():
    frame = cubic(30).eval("y = 2 * x + 1")
    assert core.diagnose(frame, core.Spec("y", ["x"])).verdict == "good"


def test_it_says_when_it_cannot_tell():
    assert "too few to tell" in " ".join(core.diagnose(cubic(6), core.Spec("y", ["x"])).caveats)
    noise = cubic(200).assign(y=np.random.default_rng(5).normal(size=200))
    assert core.diagnose(noise, core.Spec("y", ["x"])).verdict == "no_signal"


@pytest.mark.parametrize("target", ["y", "two"])
@pytest.mark.parametrize("split", ["random", "last"])
def test_the_test_rows_change_no_suggestion(target, split):
    frame = mixed()[["a", "b", target]]
    settings = opening("upload", target=target, split=split, degree=6)
    test = Dataset(frame).positions(settings.split, target, Dataset(frame).task(settings.spec))[1]
    spoiled = frame.copy()
    spoiled.loc[test, ["a", "b"]] *= -50
    if target == "y" or split == "last":  # a stratified split is itself made from the labels
        spoiled.loc[test, target] = frame[target][test[0]]
    first, second = (
        Experiment.of(reconcile(settings, data, guess=True)[0], data)
        for data in map(Dataset, (frame, spoiled))
    )
    assert first.scores.test != second.scores.test
    assert diagnosis(first).suggestion == diagnosis(second).suggestion
    pd.testing.assert_frame_equal(by_degree_and_lam(first).frame, by_degree_and_lam(second).frame)


def test_folds_in_time_validate_only_on_later_rows():
    experiment = Experiment.of(opening("sales"))
    folds, weeks = experiment.data.folds, experiment.data.train_frame["week"].to_numpy()
    assert len(folds.plan) == 5
    for train, held_out in folds.plan:
        assert weeks[folds.index(train)].max() < weeks[folds.index(held_out)].min()


def test_a_gap_is_put_down_to_luck_only_when_it_is():
    def remarks(dataset):
        settings = opening("upload", target="y", inputs=("x",))
        runs = [Experiment.of(settings.replace(seed=seed), dataset) for seed in range(20)]
        return [gap_remark(diagnosis(run), run.scores) or "" for run in runs]

    by_chance = remarks(Dataset(cubic(50)))
    assert any("luck of the split" in remark for remark in by_chance)
    assert not any("differ" in remark for remark in by_chance)
    drifted = cubic(300).eval("y = y + 6 * (index >= 240)")
    run = Experiment.of(
        opening("upload", target="y", inputs=("x",), split="last"), Dataset(drifted)
    )
    assert "differ" in gap_remark(diagnosis(run), run.scores)
