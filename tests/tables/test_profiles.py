import numpy as np
import pandas as pd
import pytest
from tables_for_tests import mixed

import core
from core.tables import review
from core.tables.profiles import guess_input, profiles_of


def guessed(frame):
    target, profiles = core.guess_target(frame), profiles_of(frame)
    return target, guess_input(frame, profiles, target, np.arange(len(frame)))


def test_the_best_predictor_is_guessed():
    assert guessed(mixed()[["b", "flag", "a", "kind", "y"]]) == ("y", "a")


def test_an_id_is_guessed_only_when_nothing_else_is_numeric():
    rows = np.arange(1, 31)
    frame = pd.DataFrame({"level": rows, "name": rows.astype(str), "pay": rows**2 + 0.5})
    assert guessed(frame) == ("pay", "level")
    assert guessed(frame.assign(age=rows % 7)[["level", "age", "pay"]]) == ("pay", "age")


@pytest.mark.parametrize(("last", "target"), [("three", "three"), ("remark", "out"), ("id", "out")])
def test_the_last_predictable_column_is_the_target(last, target):
    frame = mixed().rename(columns={"y": "out"}).assign(remark="checked", id=range(120))
    assert guessed(frame[["a", "out", last]])[0] == target


def test_doubtful_inputs_are_pointed_out():
    frame = mixed().assign(id=range(120), same=1, cents=lambda rows: rows["y"] * 100)
    inputs = "a", "id", "same", "cents"
    notes = [str(note) for note in review.input_notes(frame, profiles_of(frame), "y", inputs)]
    assert [note.count("“id”") for note in notes] == [1, 0, 0]
    assert "“same”" in notes[1]
    assert "“cents”" in notes[2]


def test_copies_of_training_rows_are_counted():
    frame = pd.concat([mixed(), mixed()[:3]], ignore_index=True)
    (note,) = review.copy_notes(frame, np.arange(100), np.arange(100, 123))
    assert str(note).startswith("3 of 23 test rows")


def test_stray_labels_do_not_move_the_target():
    frame = mixed()[["a", "b", "three"]]
    frame.loc[[3, 50], "three"] = ["Low", "hihg"]
    assert core.guess_target(frame) == "three"


def test_the_only_labels_among_many_measurements_are_the_target_unless_a_grade_comes_last():
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(120, 9))).add_prefix("peak ")
    frame.insert(0, "grape", mixed()["three"])
    assert core.guess_target(frame) == "grape"
    assert core.guess_target(frame.assign(stars=np.arange(120) % 5)) == "stars"
