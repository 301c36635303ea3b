"""The advice for dates and numbers that a gate does not read."""

import pytest
import yaml
from dbt_qgate.expectations.spec import Gate
from dbt_qgate.files import open_table
from dbt_qgate.landing import spelling_hints

ISO = "%Y-%m-%d"


def hints(tmp_path, column, values):
    path = tmp_path / "file.csv"
    path.write_text("id;The Value\n" + "".join(f"1;{value}\n" for value in values), encoding="utf-8")
    return spelling_hints(Gate.model_validate({"columns": {"the_value": column}}), open_table(path))


@pytest.mark.parametrize(
    ("column", "values", "choices"),
    [
        ("date", ["31/01/2026", "01/02/2026"], [{"formats": [ISO, "%d/%m/%Y"]}]),
        ("date", ["1/31/26", "2/1/26"], [{"formats": [ISO, "%m/%d/%y"]}]),
        ("date", ["01.02.2026"], [{"formats": [ISO, "%d.%m.%Y"]}, {"formats": [ISO, "%m.%d.%Y"]}]),
        (
            "date",
            ["13/1/2026", "1/13/2026"],
            [{"formats": [ISO, "%d/%m/%Y"]}, {"formats": [ISO, "%m/%d/%Y"]}],
        ),
        ("date", ["31 Jan 2026"], [{"formats": [ISO, "%d %b %Y"]}]),
        ({"type": "date", "formats": ["%d/%m/%Y"]}, ["1/31/2026"], [{"formats": ["%m/%d/%Y"]}]),
        ("date", ["2026-01-31 10:00:00"], [{"type": "timestamp", "formats": [f"{ISO} %H:%M:%S"]}]),
        ("timestamp", ["3/22/20 23:45"], [{"formats": [f"{ISO} %H:%M:%S", "%m/%d/%y %H:%M"]}]),
        ("decimal(10,2)", ["12,5", "3"], [{"decimal_mark": ","}]),
        ("decimal(10,2)", ["1.250,50", "2,25"], [{"decimal_mark": ",", "thousands": "."}]),
        ("float", ["1\u00a0250,5"], [{"decimal_mark": ",", "thousands": "\u00a0"}]),
        ("float", ["1,250.5"] + ["2.5"] * 50, [{"decimal_mark": ".", "thousands": ","}]),
        ("float", ["1,250"], [{"decimal_mark": ","}, {"decimal_mark": ".", "thousands": ","}]),
        ({"type": "float", "decimal_mark": ","}, ["2.5"], [{"decimal_mark": "."}]),
    ],
)
def test_the_hint_gives_the_settings_to_add(tmp_path, column, values, choices):
    (hint,) = hints(tmp_path, column, values)
    assert hint.startswith("file.csv: column the_value ")
    kind = column if isinstance(column, str) else column["type"]
    lines = [yaml.safe_load(line) for line in hint.splitlines()[1:]]
    assert lines == [{"the_value": {"type": kind, **choice}} for choice in choices]


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("date", ["2026-01-31", "soon", "2026-02-30"]),
        ("date", ["2026-01-31"] * 30 + ["31/01/2026"]),
        ({"type": "date", "formats": ["%d/%m/%Y"]}, ["01/02/2026"]),
        ("timestamp", ["2026-03-01T23:30:00-05:00", "2026-03-01"]),
        ("float", ["2.5", "3.5", "1,5", "many"]),
        ("integer", ["3", "N/A", ""]),
        ("integer", ["3", "4", "5 kg"]),
        ("float", ["4.50E+00"]),
        ("text", ["1,5"]),
    ],
)
def test_bad_values_are_not_taken_for_a_spelling(tmp_path, column, values):
    assert hints(tmp_path, column, values) == []


@pytest.mark.parametrize(
    ("column", "values", "cause"),
    [
        ("date", ["46085"], "day numbers"),
        ("decimal(10,2)", ["4.50E+00", "1.2E+03"], "an exponent"),
        ("decimal(10,2)", ["$4.50", "-$1,200.00", "3"], "a currency or a unit"),
        ("float", ["4,50\u00a0€", "12 %", "EUR 3"], "a currency or a unit"),
        ("integer", ["4 kg"], "a currency or a unit"),
    ],
)
def test_a_notation_that_no_setting_reads_is_named(tmp_path, column, values, cause):
    (hint,) = hints(tmp_path, column, values)
    assert cause in hint
