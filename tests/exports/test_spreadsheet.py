import csv
import io

import pandas as pd
import pytest

from core.exports.spreadsheet import to_csv


def cells(content, separator=","):
    return list(
        csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=separator)
    )


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "＝1", "-1+cmd|' /C'!A0"]
)
def test_formulas_are_defused_in_cells_and_names(text):
    assert cells(to_csv(pd.DataFrame({text: [text]}))) == [[f"'{text}"], [f"'{text}"]]


def test_numbers_gaps_and_chinese_are_left_alone():
    frame = pd.DataFrame({"城市": ["北京", None], "typed": ["-1,5", "+3%"], "n": [-0.1, 2.0]})
    content = to_csv(frame)
    assert content.startswith(b"\xef\xbb\xbf")
    assert cells(content)[1:] == [["北京", "-1,5", "-0.1"], ["", "+3%", "2.0"]]


def test_a_decimal_comma_brings_semicolons():
    assert cells(to_csv(pd.DataFrame({"a": [1.5], "b": ["x;y"]}), ","), ";")[1] == ["1,5", "x;y"]


@pytest.mark.parametrize(("decimal", "other"), [(".", ";"), (",", ",")])
def test_no_formula_appears_under_the_other_separator(decimal, other):
    content = to_csv(pd.DataFrame({"n": [1], "a": [f"x{other}=1+1\n@y"]}), decimal)
    assert not [cell for row in cells(content, other) for cell in row if cell[0] in "=@"]
