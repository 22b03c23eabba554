import csv
import io
import json

import polars as pl
import pytest

from frontwatch import FrontwatchError, Result
from frontwatch.cli.options import OutputFormat
from frontwatch.cli.output import show, show_table

AWKWARD = pl.DataFrame(
    {
        "title": ["=SUM(A1)", "[bold]Öl[/bold] \x1b[2J", "-5", "<script>"],
        "score": [0.5, float("nan"), None, -2.0],
        "topics": [["a", "b"], [], None, ["c"]],
    }
)
RESULT = Result("test", "The headline.", {"main": AWKWARD, "other": pl.DataFrame({"n": [7]})}, ("A note.",))


def test_json_is_all_that_stdout_holds(capsys):
    show(RESULT, OutputFormat.JSON)
    out, err = capsys.readouterr()
    assert json.loads(out)[:2] == [
        {"title": "=SUM(A1)", "score": 0.5, "topics": ["a", "b"]},
        {"title": "[bold]Öl[/bold] \x1b[2J", "score": None, "topics": []},
    ]
    assert err == "The headline.\nA note.\n"


def test_csv_keeps_formulas_as_text_and_numbers_as_numbers(capsys):
    show_table(AWKWARD, OutputFormat.CSV)
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert (rows[0]["title"], rows[2]["title"], rows[3]["score"]) == ("'=SUM(A1)", "-5", "-2.0")
    assert json.loads(rows[0]["topics"]) == ["a", "b"]


def test_markup_and_escape_codes_do_not_reach_the_terminal(capsys):
    show(RESULT, OutputFormat.TABLE)
    out = capsys.readouterr().out
    assert out.startswith("The headline.\n")
    assert "[bold]Öl[/bold]" in out
    assert "\x1b" not in out


def test_an_unknown_table_names_the_known_ones():
    with pytest.raises(FrontwatchError, match="main, other"):
        show(RESULT, OutputFormat.CSV, "nothing")


def test_a_result_gives_pandas_and_escaped_html():
    assert RESULT["other"]["n"].tolist() == [7]
    assert "&lt;script&gt;" in RESULT._repr_html_()
    assert "<script>" not in RESULT._repr_html_()
