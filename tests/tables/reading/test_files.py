import io
import zipfile
from datetime import date

import openpyxl
import pandas as pd
import pytest

from core.messages import InputError
from core.tables.reading import read_table, sheet_names, workbooks

FRENCH = "ville;température\nOrléans;12,5\nSète;17\nNîmes;16,25\n"
SIMPLIFIED = "城市,面积,价格\n北京,70,520\n上海,85,610\n广州,90,380\n"
TRADITIONAL = "測站,項目,溫度\n豐原,雨量,14\n臺北,風速,17\n高雄,濕度,25\n"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def archive(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (FRENCH, "cp1252"),
        ("price\n£5\n£7\n", "cp1252"),
        ("x,town\n" + "1,Lyon\n" * 40_000 + "2,Orléans\n", "cp1252"),
        ("x,town\n" + "1,Lyon\n" * 40_000 + "2,北京市\n", "gb18030"),
        (SIMPLIFIED * 9_000, "utf_8"),
        (SIMPLIFIED * 9_000, "gb18030"),
        ("面积,价格\n" + "70,520.5\n" * 3_000, "gb18030"),
        ("Höhe,Länge\n" + "70,520.5\n" * 3_000, "cp1252"),
        (FRENCH, "utf_16"),
        (FRENCH, "utf_16_le"),
        (SIMPLIFIED, "gb18030"),
        (TRADITIONAL, "cp950"),
    ],
    ids=lambda value: value[:12],
)
def test_encodings_are_guessed(text, encoding):
    table = read_table(text.encode(encoding))
    pd.testing.assert_frame_equal(table.frame, read_table(text.encode()).frame)
    assert table.reading.encoding == encoding


def test_the_reading_can_be_given_back_as_options(tmp_path):
    path = tmp_path / "villes.xls"
    path.write_bytes(("Relevé\n\n" + FRENCH).encode("cp1252"))
    table = read_table(path)
    options = {"encoding": "cp1252", "separator": ";", "decimal": ",", "header_row": 3}
    assert {name: getattr(table.reading, name) for name in options} == options
    pd.testing.assert_frame_equal(read_table(path, **options).frame, table.frame)


def test_a_workbook_is_read_by_sheet():
    rows = [["Sales"], [], ["day", "ratio", "text", "paid"]]
    rows += [[date(2024, 1, 5), 25.461, "1,5", True], [date(2024, 1, 6), 1.234, "2,5", False]]
    data = workbook(
        blank=[], cover=[["Read me"], ["From the shop"]], sales=rows, other=[["x"], [1]]
    )
    table = read_table(data)
    assert table.frame.iloc[0].tolist() == [pd.Timestamp("2024-01-05"), 25.461, 1.5, "TRUE"]
    assert (table.reading.sheet, table.reading.header_row) == ("sales", 3)
    assert read_table(data, as_text=True).frame["ratio"].tolist() == ["25.461", "1.234"]
    assert read_table(data, sheet="other").frame["x"].tolist() == [1]
    assert sheet_names(data) == ("blank", "cover", "sales", "other")
    assert sheet_names(data[:200]) == sheet_names(b"x\n1") == ()


REFUSED = {
    "empty": (b"", {}, "empty"),
    "separators only": (b",,\n \n", {}, "empty"),
    "names only": (b"area,price\n", {}, "no rows"),
    "image": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "image"),
    "binary": (bytes(range(256)) * 8, {}, "not text"),
    "json": (b'[{"x": 1, "y": 2}]', {}, "JSON"),
    "enormous line": (b"1," * 600_000, {}, "One line"),
    "wide": (b"1," * 2_000 + b"1", {}, "2,001 columns"),
    "archive": (archive("a.csv", "x\n1"), {}, "Unpack"),
    "far cell": (workbook(s=[["x"]] + [[]] * 9_999 + [{"XFD": 1}]), {}, "stray cells"),
    "wrong encoding": (FRENCH.encode("cp1252"), {"encoding": "utf_8"}, "another encoding"),
    "wrong separator": (b"x,y\n1,2\n3,4\n", {"separator": ";"}, "does not split"),
    "wrong sheet": (workbook(s=[["x"], [1]]), {"sheet": "t"}, "no sheet"),
    "sheet of text": (b"x\n1\n", {"sheet": "t"}, "no sheets"),
    "separator of a workbook": (workbook(s=[["x"], [1]]), {"separator": ";"}, "no encoding"),
}


@pytest.mark.parametrize(("data", "options", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_names_its_cause(data, options, cause):
    with pytest.raises(InputError, match=cause):
        read_table(data, **options)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_MEGABYTES", 1)
    with pytest.raises(InputError, match="unpacks to 3 MB"):
        read_table(archive("xl/worksheets/sheet1.xml", bytes(3 * 2**20)))
