import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from theorems import UsageError
from theorems.conformance.table import read_table

CLEAN = "日付,city,size,Price\n2024-01-13,kyoto,1.5,1200.25\n2024-02-03,nara,,30\n"
EXPECTED = pd.DataFrame(
    {
        "日付": [19735.0, 19756.0],
        "city": ["kyoto", "nara"],
        "size": [1.5, np.nan],
        "Price": [1200.25, 30],
    }
)
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def read(tmp_path, text, encoding=None, saved_as="utf-8"):
    (tmp_path / "t.csv").write_bytes(text.encode(saved_as))
    return read_table(tmp_path / "t.csv", "price", encoding)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS.replace("1200", "1.200"),
        CLEAN.replace("1200.25", '"$1,200.25"').replace(",30", ",$30"),
        "House prices, 2024\n\n" + CLEAN,
        "Price,,,\n,,,\n" + CLEAN,
        CLEAN.replace("\n", "\n\n,,,\n"),
        CLEAN.replace("nara,,", "NARA ,n/a,").replace("30", "３０"),
        CLEAN.replace("2024-01-13", "13/01/2024").replace("2024-02-03", "03/02/2024"),
        CLEAN.replace("2024-01-13", "1/13/2024").replace("2024-02-03", "2/3/2024"),
        CLEAN.replace("2024-01-13", "2024年1月13日").replace("2024-02-03", "3 Feb 2024"),
    ],
)
def test_other_spellings_give_the_clean_table(tmp_path, text):
    pd.testing.assert_frame_equal(
        read(tmp_path, text).frame.reset_index(drop=True), EXPECTED, check_dtype=False
    )


def test_another_encoding_must_be_named(tmp_path):
    assert read(tmp_path, CLEAN, "cp932", "cp932").frame.columns[0] == "日付"
    with pytest.raises(UsageError, match="--encoding"):
        read(tmp_path, CLEAN, None, "cp932")
    with pytest.raises(UsageError, match="no text encoding"):
        read(tmp_path, CLEAN, "klingon")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no table"),
        (
            CLEAN.replace("Price", "Cost"),
            "no column 'price'. The columns are: '日付', 'city', 'size', 'Cost'",
        ),
        (CLEAN.replace("size", "PRICE"), "More than one column"),
        (CLEAN.replace("size", "city"), "both named 'city'"),
        (CLEAN + "2024-03-01,nara,2,3O\n", "Line 4, column 'Price': '3O' is not a number"),
        (CLEAN + "2024-03-01,nara,2\n", "Line 4 has 3 cells"),
        (CLEAN + "2024-03-01,nara,2,5,6\n", "Line 4 has 5 cells"),
        (CLEAN + ",Total,1.5,1230.25\n", "Line 4 starts with 'total'"),
        (CLEAN + "2024-02-31,nara,2,5\n", "Line 4, column '日付': '2024-02-31' is not a date"),
        (CLEAN.replace("2024-01-13", "01/02/2024"), "day or the month first"),
        ("born,price\n03/15/58,1\n05/25/80,2\n", "Line 2, column 'born': '03/15/58' .* century"),
        ("day,price\n24/01/15,1\n24/02/16,2\n", "the day or the year first"),
        ("a,price\n" + "1,2\n" * 40 + "x,2\n1,y\n" * 15, "(?s)30 cells cannot .*Line 42.*Line 71"),
        ("size;price\n1;1,234\n2;5,678\n", "decimal or a number of thousands"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_named(tmp_path, text, cause):
    with pytest.raises(UsageError, match=cause):
        read(tmp_path, text)


def test_the_command_writes_json_and_one_page(cli):
    rng = np.random.default_rng(0)
    y = rng.normal(size=40)
    pd.DataFrame(
        {"x": rng.normal(size=40), "<script>": 2 * y, "who": np.arange(40) // 2, "Y": y}
    ).to_csv("t.csv", index=False)
    Path("mine.py").write_text("from sklearn.linear_model import Lasso\nmodel = Lasso(0.1)")
    models = [
        "--model",
        "ridge",
        "--model",
        "mine.py:model",
        "--model",
        "sklearn.dummy:DummyRegressor",
    ]
    status, out, _ = cli(
        "audit", "t.csv", "--target", "y", "--group", "WHO", *models, "--json", "a.json"
    )
    saved = json.loads(Path("a.json").read_text("utf-8"))
    assert (status, saved["format"], saved["rows"], saved["units"], len(saved["models"])) == (
        1,
        1,
        40,
        20,
        3,
    )
    assert [finding["kind"] for finding in saved["findings"]] == ["target-leak"]
    assert out.startswith("Pick no model yet") and "winner" not in out
    page = Path("reports/audit.html").read_text("utf-8")
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert cli("audit", "t.csv", "--target", "y", "--model", "mine.py:absent")[0] == 2
    assert Path("reports/audit.html").read_text("utf-8") == page


def test_one_word_late_in_a_long_column_changes_no_number(tmp_path):
    frame = read(tmp_path, "a;price\n" + "8,655;1,5\n" * 300_000 + "Null;1,5\n").frame
    assert (frame["a"].dropna() == 8.655).all() and frame["a"].isna().sum() == 1


def test_far_dates_and_short_years(tmp_path):
    assert list(read(tmp_path, "d,price\n9999-12-31,1\n1970-01-02,2\n").frame["d"]) == [2932896, 1]
    assert list(read(tmp_path, "d,price\n01/13/70,1\n3 Feb 71,2\n").frame["d"]) == [12, 398]


@pytest.mark.parametrize(
    ("text", "target"), [("5.1,1\n4.9,0\n4.7,1\n", "1"), ("5,yes\n4,yes\n3,yes\n", "yes")]
)
def test_a_table_without_a_header(tmp_path, text, target):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(UsageError, match="no header"):
        read_table(tmp_path / "t.csv", target)
    (tmp_path / "t.csv").write_text("0,1\n" + text)
    assert len(read_table(tmp_path / "t.csv", "1").frame) == 3


def test_a_workbook_and_parquet_read_like_the_clean_table(tmp_path):
    typed = EXPECTED.assign(日付=pd.to_datetime(["2024-01-13", "2024-02-03"]))
    typed.to_parquet(tmp_path / "t.parquet")
    first, second = typed.astype(object).to_numpy().tolist()
    rows = [["House prices"], [], list(typed), first, [], [*second[:3], " 30"]]
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        pd.DataFrame([["Notes"]]).to_excel(book, sheet_name="About", header=False, index=False)
        pd.DataFrame(rows).to_excel(book, sheet_name="Data", header=False, index=False, startcol=1)
    for name in ("t.xlsx", "t.parquet"):
        table = read_table(tmp_path / name, "price")
        frame = table.frame.dropna(axis=1, how="all").reset_index(drop=True)
        pd.testing.assert_frame_equal(frame, EXPECTED, check_dtype=False)
        assert table.dates == ["日付"]
    with pytest.raises(UsageError, match=r"is an Excel workbook.*\.xlsx"):
        read_table((tmp_path / "t.xlsx").rename(tmp_path / "t.csv"), "price")
    (tmp_path / "t.xlsx").write_text(CLEAN)
    with pytest.raises(UsageError, match="cannot be read as a workbook"):
        read_table(tmp_path / "t.xlsx", "price")
