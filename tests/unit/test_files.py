"""Files as people save them read as the clean file does, or are refused with the place."""

import csv
import datetime
import functools
import io
import zipfile
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from dbt_qgate.errors import InputError
from dbt_qgate.files import limits, match_names, open_table, text
from dbt_qgate.landing.totals import with_total_held
from hypothesis import given, settings
from hypothesis import strategies as st

CLEAN = 'order_id,name,price\n007,José,"1,5"\n8,null,€2\n'
COLUMNS = ["order_id", "name", "price"]
ROWS = [
    {"order_id": "007", "name": "José", "price": "1,5"},
    {"order_id": "8", "name": "null", "price": "€2"},
]


@pytest.fixture
def save(tmp_path):
    def save(content, name="file.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def values(path, expected=(), encoding=None):
    return [row.values for row in open_table(path, expected, encoding).rows()]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def repacked(path, changes):
    """The workbook with these texts replaced, in its parts and in their names."""

    def changed(text):
        return functools.reduce(lambda text, pair: text.replace(*pair), changes.items(), text)

    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(changed(name), changed(part))
    return path


SAME_AS_CLEAN = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "windows-1252": CLEAN.encode("cp1252"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "two marks": ("\ufeff" + CLEAN).encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line break": CLEAN.rstrip(),
    "semicolons": "order_id;name;price\n007;José;1,5\n8;null;€2\n",
    "tabs": "order_id\tname\tprice\n007\tJosé\t1,5\n8\tnull\t€2\n",
    "sep line": "sep=^\norder_id^name^price\n007^José^1,5\n8^null^€2\n",
    "title": "Orders; January\nExported,2026-01-31\n\n" + CLEAN,
    "padded title": "Orders,,\n,,\n" + CLEAN,
    "empty rows": '\norder_id,name,price\n\n007,José,"1,5"\n,,\n  \n8,null,€2\n,,\n\n',
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separator on rows": 'order_id,name,price\n007,José,"1,5",\n8,null,€2,\n',
    "space after separators": 'order_id, name, price\n007, José, "1,5"\n8, null, €2\n',
    "balance line": 'Balance,2026-01-31,"12,50"\n' + CLEAN,
    "account block": "Account;XX00\n\nBalance;12,50 EUR\n\norder_id;name;price\n007;José;1,5\n8;null;€2\n",
    "block as wide": "Holder,Bank,Account\nAda,Town Bank,XX00\n\n" + CLEAN,
    "margin": ',order_id,name,price\n,007,José,"1,5"\n,8,null,€2\n',
}


@pytest.mark.parametrize("expected", [(), COLUMNS])
@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_saved_forms_read_as_the_clean_file(save, form, expected):
    assert values(save(SAME_AS_CLEAN[form]), expected) == ROWS


@pytest.mark.parametrize("word", ["é", "€5", "Müller", "it\u2019s", "5°", "Åse Ø", "Straße"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_one_accent_in_a_tiny_file(save, word, encoding):
    assert values(save(f"a,b\n1,{word}\n".encode(encoding))) == [{"a": "1", "b": word}]


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("Łódź", "cp1250"),
        ("Москва", "windows-1251"),
        ("Αθήνα", "cp1253"),
        ("北京", "gbk"),
        ("ラーメン", "shift_jis"),
    ],
)
@pytest.mark.parametrize(
    ("name", "form"), [("f.csv", "a\nx\n%s\n"), ("f.jsonl", '{"a": "x"}\n\n{"a": "%s"}')]
)
def test_a_code_page_is_read_and_named(save, word, encoding, name, form):
    path = save((form % word).encode(encoding), name)
    for named in (None, encoding):
        assert values(path, encoding=named) == [{"a": "x"}, {"a": word}]
        assert f'"{word}". If that is wrong, pass --encoding' in open_table(path, encoding=named).notes[0]
    assert not open_table(save(form % word, name)).notes
    with pytest.raises(InputError, match=r"(?s)line 3: not UTF-8 text.*--encoding"):
        values(save((form % word).encode(encoding), name), encoding="utf-8")


def test_first_accent_far_into_the_file(save):
    content = "a,b\n" + f"1,{'x' * 1000}\n" * 2500 + "2,José\n"
    assert values(save(content))[-1] == {"a": "2", "b": "José"}
    assert values(save(content.encode("cp1252")))[-1] == {"a": "2", "b": "José"}


@pytest.mark.parametrize("encoding", ["ansii", "base64"])
def test_an_unknown_encoding_is_named(save, encoding):
    with pytest.raises(InputError, match=f"{encoding} is not an encoding"):
        values(save(CLEAN), encoding=encoding)


def test_headers_take_the_expected_spelling(save):
    path = save(' PRICE ,Order  ID,Name,Note\n"1,5",007,José,x\n')
    assert values(path, COLUMNS) == [{**ROWS[0], "Note": "x"}]


def test_closer_names_match_first_and_a_leading_underscore_counts():
    assert match_names(["order id", "order_id", "batch"], ["order_id", "_batch"]) == [
        "order id",
        "order_id",
        "batch",
    ]


def test_any_mark_between_words_matches():
    expected = ["Province/State", "order_no"]
    assert match_names(["Province_State", "Order No."], expected) == expected


@pytest.mark.parametrize("place", [1, 2, 3])
@pytest.mark.parametrize("width", [2, 3])
def test_rows_that_were_sorted_above_the_header_are_not_dropped(save, tmp_path, place, width):
    rows = [row[:width] for row in (["1", "Ann", "4.50"], ["2", "Lee", "3"], ["3", "Roy", "1"])]
    rows.insert(place, COLUMNS[:width])
    for path in save("".join(",".join(row) + "\n" for row in rows)), workbook(tmp_path / "f.xlsx", Data=rows):
        with pytest.raises(InputError, match=f" {place + 1}: the header has rows of data above it"):
            open_table(path, COLUMNS)


@pytest.mark.parametrize("title", ["Exported,2026-01-31", "Sales,2026,by shop", "7,Total,9\n"])
def test_a_title_with_numbers_is_no_row(save, title):
    assert values(save(f"{title}\n{CLEAN}"), COLUMNS) == ROWS


@pytest.mark.parametrize(
    ("content", "columns", "rows"),
    [
        ("Shop, Leeds\nday;sum\n1.2.26;1,5\n2.2.26;2,5\n", ["day", "sum"], 2),
        ("land,2020,2021\nFrance,5,6\nSpain,2013,8\nItaly,1,2\n", ["land", "2020", "2021"], 3),
        ("land,1/22/20\nFrance,5\n", ["land", "1/22/20"], 1),
        ("name,town\nAda,Lyon\nBo,Oslo\nCy,Graz,a\nDi,Bern,b\nEd,Rome,c\nFlo,Riga,d\n", ["name", "town"], 6),
        ("id,qty\nA,1\n\nid,qty\nB,2\nC,3\n", ["id", "qty"], 4),
        ("Day,day,Day_2,Day\n1,2,3,4\n", ["Day", "day_3", "Day_2", "Day_4"], 1),
    ],
)
def test_the_header_is_found_and_no_row_is_dropped(save, content, columns, rows):
    table = open_table(save(content))
    assert (table.columns, len(list(table.rows()))) == (columns, rows)


def test_given_names_stand_in_for_a_header(save, tmp_path):
    def read(path, *columns):
        return [row.values for row in open_table(path, columns=columns).rows()]

    bare = save("007;José;1,5\n8;null;€2\n", "bare.csv")
    sheet = workbook(tmp_path / "f.xlsx", Data=[list(row.values()) for row in ROWS])
    for path in (bare, sheet, save(CLEAN)):
        assert read(path, *COLUMNS) == ROWS
    assert read(save("tags\na;b\nc,d\ne;f\n"), "tags") == [{"tags": "a;b"}, {"tags": "c,d"}, {"tags": "e;f"}]


@pytest.mark.parametrize("last", ["nut", '"open', '"Hi"', '3"', '"a" b'])
@pytest.mark.parametrize("end", ["\n", ""])
def test_a_quote_in_a_tsv_is_a_character(save, last, end):
    items = ['"Long reach', "bolt", 'pipe 3"', last]
    content = "id\titem\n" + "\n".join(f"{n}\t{item}" for n, item in enumerate(items)) + end
    assert [row["item"] for row in values(save(content, "f.tsv"))] == items


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_a_tsv_that_a_program_quoted_is_unquoted(save, quoting):
    items, written = ['12" pizza', "two\nlines", "plain", '"Hi"'], io.StringIO()
    csv.writer(written, delimiter="\t", quoting=quoting).writerows([("id", "item"), *enumerate(items)])
    assert [row["item"] for row in values(save(written.getvalue(), "f.tsv"))] == items


@pytest.mark.parametrize(
    ("last", "is_total"),
    [
        ("Total;x;6;1.013,50", True),
        ("Gesamtsumme:;;;99,00", True),
        (";;6;1.013,50", True),
        ("Total;fuel;40;60,00", False),
        ("pin;x;6;1.013,50", False),
        ("3;Total Recall;6;9,99", False),
        (";;7;1.013,50", False),
    ],
)
@pytest.mark.parametrize("block_bytes", [1, 1000])
def test_a_row_of_totals_is_set_apart(save, monkeypatch, last, is_total, block_bytes):
    monkeypatch.setattr(text, "BLOCK_BYTES", block_bytes)
    path = save(f"item;kind;qty;sum\nbolt;a;2;1.000,00\nnut;b;4;13,50\n{last}\nEnd of report\n")
    marks = [(row.malformed or "")[:8] for row in with_total_held(open_table(path)).rows()]
    assert marks == ["", "", "[total] " * is_total, "End of r"]


def test_null_and_empty_text_differ(save):
    assert values(save('a,b,c\n1,,""\n')) == [{"a": "1", "b": None, "c": ""}]


@pytest.mark.parametrize("line", ["2,x", "2,x,y,z", '2,"12" pizza,y', '2,"x,y', '2,"x\ny"'])
def test_a_line_that_does_not_fit_is_kept_verbatim(save, line):
    table = open_table(save(f'a,b,c\n1,"p\nq",r\n{line}\n3,"s, t",u\n'))
    rows = list(table.rows())
    assert [(row.line, row.values["a"], row.malformed) for row in rows] == [
        (2, "1", None),
        (4, None, line),
        (5 + line.count("\n"), "3", None),
    ]
    assert pa.Table.from_batches(table.batches())["_malformed"].to_pylist() == [None, line, None]


def test_rows_that_all_have_a_cell_too_many_do_not_replace_the_header(save):
    table = open_table(save("a,b,c\n1,x,y,z\n2,x,y,z\n3,x,y,z\n"))
    assert table.columns == ["a", "b", "c"]
    assert [row.malformed for row in table.rows()] == ["1,x,y,z", "2,x,y,z", "3,x,y,z"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("f.csv", "", "is empty"),
        ("f.csv", "\n \n", "is empty"),
        ("f.csv", "\ufeff", "is empty"),
        ("f.csv", "order_id,na", "line 1: the file is cut off"),
        ("f.csv", "a,b,c\n1,2,3\n4,5", "line 3: the file is cut off"),
        ("f.csv", 'a,b,c\n1,2,3\n4,5,"six\nsev', "line 3: the file is cut off"),
        ("f.csv", "a,b\n1,é\n2,é".encode()[:-1], "line 3: not UTF-8 text.* cut off"),
        ("f.csv", "a,b\n1,é\n".encode("utf-16")[:-1], "not UTF-16 text.* cut off"),
        ("f.csv", "a,b\n1,x\n2,\0\n", "line 3: holds a NUL"),
        ("f.csv", ("a,b\n" + "1,é\n" * 30_000).encode() + b"2,\xe9\n", "line 30002: not UTF-8"),
        ("f.csv", bytes(range(256)) * 4, "not UTF-"),
        ("f.csv", "14.01.2026;Miete;-900,00\n15.01.2026;Lohn;2000,00\n", "line 1: .* no header.*--columns"),
        ("f.csv", "Ada,Lyon,open\nBo,Oslo,open\nCy,Graz,open\n", "no header"),
        ("f.csv", "A-1,n/a,4.50\nA-2,7,3\nA-3,8,1.25\n", "no header"),
        ("f.csv", "name\nDoe, Jane\nRoe, Rich\n", "the name of the only column"),
        ("f.csv", "amount\n1,50\n2,75\n", "the name of the only column"),
        ("f.csv", b"\x89PNG\r\n", "an image"),
        ("f.xls", "<html><table>", "HTML or XML"),
        ("f.ods", b"PK\x03\x04" + bytes(26) + b"mimetypeapplication/vnd.oasis.opendocument", "OpenDocument"),
        ("f.csv", ",".join(f"c{n}" for n in range(1001)) + "\n", "the limit is 1,000"),
        ("f.csv", b"\x1f\x8b\x08", "gzip"),
        ("f.jsonl", '{"a": 1}\n{"a": ', "line 2: the file is cut off"),
        ("f.jsonl", '{"a": "\\u0000"}\n', "line 1: the cell in column a holds a NUL"),
        ("f.jsonl", '{"a": "\\ud800"}\n', "line 1: .* surrogate"),
        ("f.json", '[{"a": 1},\n{"a": "x', "line 2: the file is cut off"),
        ("f.json", '[{"a": 1}\n{"a": 2}]', "line 2, column 1: not valid JSON"),
        ("f.json", "[" * 100_000, "nested too deeply"),
        ("f.json", "[]", "is empty"),
        ("f.xlsx", b"PK\x03\x04 and no more", "cut off"),
        ("f.parquet", b"PAR1 and no more", "cut off"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_are_refused_with_the_place(save, name, content, message):
    with pytest.raises(InputError, match=message):
        values(save(content, name))


def test_limits(save, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CELL_BYTES", 100)
    with pytest.raises(InputError, match="line 3: the cell in column b is over the limit"):
        values(save(f"a,b\n1,x\n2,{'x' * 101}\n"))
    monkeypatch.setattr(limits, "ROW_BYTES", 1000)
    with pytest.raises(InputError, match="line 2: the row is over the limit"):
        values(save('a,b\n1,"x\n' + "2,y\n" * 1000))
    monkeypatch.setattr(text, "BLOCK_BYTES", 100)
    with pytest.raises(InputError, match="line 2: the row is over the limit"):
        values(save(f'{{"a": 1}}\n{{"a": "{"x" * 2000}"}}\n', "f.jsonl"))
    with pytest.raises(InputError, match="a row or a cell is over the limit"):
        values(repacked(workbook(tmp_path / "g.xlsx", Data=[["a"], ["big"]]), {"big": "x" * 200_000}))
    monkeypatch.setattr(limits, "JSON_VALUES", 100)
    with pytest.raises(InputError, match="over the limit of 100 values"):
        values(save(str([[]] * 100), "f.json"))
    monkeypatch.setattr(limits, "UNPACKED_WORKBOOK_BYTES", 10_000)
    with zipfile.ZipFile(tmp_path / "f.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 10_001)
    with pytest.raises(InputError, match="unpacked, the workbook is over the limit"):
        values(tmp_path / "f.xlsx")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    rows=st.lists(st.lists(st.text('ab ,;"\n\r\té', max_size=6), min_size=2, max_size=2), max_size=12),
    ending=st.sampled_from(["\r\n", "\n"]),
    block_bytes=st.integers(30, 80),
)
def test_any_cells_survive_any_block_boundary(tmp_path_factory, rows, ending, block_bytes):
    written, lines = io.StringIO(newline=""), []
    writer = csv.writer(written, quoting=csv.QUOTE_ALL, lineterminator=ending)
    writer.writerow(["id", "left", "right"])
    for number, row in enumerate(rows):
        lines.append(len(written.getvalue().encode().splitlines()) + 1)
        writer.writerow([number, *row])
    path = tmp_path_factory.getbasetemp() / "property.csv"
    path.write_bytes(written.getvalue().encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "BLOCK_BYTES", block_bytes)
        read = list(open_table(path).rows())
    assert [[row.values["left"], row.values["right"]] for row in read] == rows
    assert [row.line for row in read] == lines


RECORDS = ['{"id": 1.10, "tags": [1e3, {"k": "é"}], "ok": true}', '{"ID": "007", "ok": null, "note": ""}']


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("f.jsonl", "\n\n".join(RECORDS)),
        ("f.json", "\r\n".join(RECORDS)),
        ("f.json", f"[{','.join(RECORDS)}]"),
        ("f.jsonl", f"[{','.join(RECORDS)}]"),
        ("f.json", f'{{"count": 2, "orders": [{",".join(RECORDS)}]}}'),
    ],
)
def test_json_values_stay_as_written(save, name, content):
    first, second = open_table(save(content, name)).rows()
    assert first.values == {"id": "1.10", "tags": '[1e3,{"k":"é"}]', "ok": "true", "note": None}
    assert second.values == {"id": "007", "tags": None, "ok": None, "note": ""}
    assert second.kinds == {"tags": "absent"}


@pytest.mark.parametrize("line", ['{"a": 2', "[2]", '{"a": 2, "a": 3}'])
def test_a_json_line_that_is_no_record_is_kept_verbatim(save, line):
    rows = open_table(save(f'{{"a": 1}}\n{line}\n{{"a": 4}}\n', "f.jsonl")).rows()
    assert [(row.values["a"], row.malformed) for row in rows] == [("1", None), (None, line), ("4", None)]


def test_workbook_cells_say_what_they_were(tmp_path):
    rows = [
        ["Orders"],
        [],
        ["id", "price", "day", "at", "paid"],
        ["007", 0.1 + 0.2, datetime.date(2026, 3, 4), datetime.datetime(2026, 3, 4), True],
        [],
        [7, 1e20],
        [8, None, None, None, None, None, "stray"],
    ]
    first, second, third = open_table(workbook(tmp_path / "f.xlsx", Notes=[["Read me"]], Data=rows)).rows()
    assert list(first.values.values()) == ["007", "0.3", "2026-03-04", "2026-03-04 00:00:00", "true"]
    assert first.kinds == {"price": "number", "day": "date", "at": "date", "paid": "boolean"}
    assert (second.line, second.values["price"], second.kinds["id"]) == (6, "1" + "0" * 20, "number")
    assert third.malformed == "8,,,,,,stray"


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (2139, "00000;@", "02139"),
        (1234, "00\\-000", "01-234"),
        (1067, '"D-"00000', "D-01067"),
        (1234567, "000-00", "12345-67"),
        (1234, "#,##0.00", "1234"),
        (25.5 / 24, "[h]:mm", "25:30:00"),
        (-1.5 / 24, "[h]:mm", "-1:30:00"),
        (100.1 - 100, "0.00", "0.1"),
        (1 / 3, "0.00", "0.333333333333333"),
        (1.2345, "0.00", "1.2345"),
        (1.00000000001, "0.00", "1.00000000001"),
        ("a_x005F_x0020_b_x000D_", "@", "a_x0020_b\r"),
    ],
)
def test_a_cells_format_adds_what_it_shows_and_takes_no_digit(tmp_path, value, code, shown):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "v", value
    book.active["A2"].number_format = code
    book.save(tmp_path / "f.xlsx")
    assert values(tmp_path / "f.xlsx") == [{"v": shown}]


@pytest.mark.parametrize(
    "changes",
    [
        {"xl/styles.xml": "styles.xml", '"styles.xml" Id': '"../styles.xml" Id'},
        {
            "schemas.openxmlformats.org/spreadsheetml/2006": "purl.oclc.org/ooxml/spreadsheetml",
            "schemas.openxmlformats.org/officeDocument/2006": "purl.oclc.org/ooxml/officeDocument",
            't="n"><v>46085': 't="d"><v>2026-03-04',
        },
    ],
    ids=["styles elsewhere", "strict"],
)
def test_other_forms_of_a_workbook(tmp_path, changes):
    path = workbook(tmp_path / "f.xlsx", Data=[["id", "day"], ["A", datetime.date(2026, 3, 4)]])
    assert values(repacked(path, changes)) == [{"id": "A", "day": "2026-03-04"}]


def test_a_formula_without_a_result_is_not_taken_for_an_empty_cell(tmp_path):
    path = workbook(tmp_path / "f.xlsx", Data=[["a", "b"], ["x", "=1+1"], ["y", None], ["z", "=A2"]])
    assert [(row.values["b"], row.kinds) for row in open_table(path).rows()] == [
        ("=1+1", {"b": "formula"}),
        (None, {}),
        ("=A2", {"b": "formula"}),
    ]


def test_a_second_sheet_of_rows_is_not_dropped_silently(tmp_path):
    path = workbook(tmp_path / "f.xlsx", Jan=[["a", "b"], [1, 2]], Feb=[["a", "c"], [3, 4]])
    with pytest.raises(InputError, match=r"several sheets hold a table \(Jan, Feb\)"):
        open_table(path)
    assert values(path, ["a", "c"]) == [{"a": "3", "c": "4"}]


def test_parquet_values_become_text(tmp_path):
    moment = datetime.datetime(2026, 3, 4, 10, 0, 0, 500000)
    columns = {
        "text": ["", None],
        "small": pa.array([Decimal("0.00000001"), None], pa.decimal128(10, 8)),
        "at": pa.array([moment, moment.replace(microsecond=0)], pa.timestamp("ns")),
        "zoned": pa.array([0, None], pa.timestamp("ms", "Europe/Paris")),
        "list": [[1, 2], None],
    }
    pq.write_table(pa.table(columns), tmp_path / "f.parquet")
    assert [list(row.values()) for row in values(tmp_path / "f.parquet")] == [
        ["", "0.00000001", "2026-03-04 10:00:00.5", "1970-01-01 00:00:00Z", "[1,2]"],
        [None, None, "2026-03-04 10:00:00", None, None],
    ]
