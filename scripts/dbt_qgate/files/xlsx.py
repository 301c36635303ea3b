"""An xlsx workbook's cells as text.

openpyxl cannot open the Strict form or bound a cell's size, and calamine drops formats and errors.
"""

import datetime
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import XMLPullParser

from dbt_qgate.errors import InputError
from dbt_qgate.files import limits

_BAD_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)
_BAD_CONTENT = (SyntaxError, LookupError, ValueError, TypeError, ArithmeticError)
_ESCAPE = re.compile(r"_x((?![Dd][89A-Fa-f])[0-9A-Fa-f]{4})_")
_FORMAT_PART = re.compile(r'"([^"]*)"|\\(.)|\[.*?\]|[_*].|(.)')


class Workbook:
    def __init__(self, path: Path) -> None:
        from openpyxl.styles.numbers import BUILTIN_FORMATS  # Slow to import.

        self.path = path
        with self._readable():
            book = dict(self._links("").values())["officeDocument"]
            links = self._links(book)
            parts, top = dict(links.values()), list(self._elements(book, "sheet", "workbookPr"))
            self._is_1904 = any(each.get("date1904") in ("1", "true") for each in top)
            visible = (
                each for each in top if each.tag == "sheet" and each.get("state", "visible") == "visible"
            )
            self.sheets = {
                s.get("name"): links[id][1] for s in visible for name, id in s.items() if name.endswith("}id")
            }
            self._strings = [_text(each) for each in self._elements(parts.get("sharedStrings"), "si")]
            styles = {
                each.tag: list(each) for each in self._elements(parts.get("styles"), "numFmts", "cellXfs")
            }
            codes = BUILTIN_FORMATS | {
                int(f.get("numFmtId")): f.get("formatCode") for f in styles.get("numFmts", ())
            }
            self._formats = [
                codes.get(int(xf.get("numFmtId", 0)), "") for xf in styles.get("cellXfs", ())
            ] or [""]

    def rows(self, title: str) -> Iterator[tuple[int, dict[int, tuple[str, str | None]]]]:
        """Each row's number, and its cells by place: the text, and what the cell was if it was not text."""
        from openpyxl.utils import column_index_from_string

        number = 0
        with self._readable():
            for row in self._elements(self.sheets[title], "row"):
                number, at, cells = int(row.get("r", number + 1)), -1, {}
                for cell in row.findall("c"):
                    at = (
                        column_index_from_string(r.rstrip("0123456789")) - 1
                        if (r := cell.get("r"))
                        else at + 1
                    )
                    if (read := self._cell(cell))[0]:
                        cells[at] = read
                yield number, cells

    def _cell(self, cell: Any) -> tuple[str, str | None]:
        kind, value, formula = cell.get("t", "n"), cell.findtext("v"), cell.findtext("f")
        if kind == "inlineStr":
            return "".join(map(_text, cell.findall("is"))), None
        if not value:
            return (
                (f"={formula}", "formula")
                if formula is not None and (value is None or kind != "str")
                else ("", None)
            )
        if kind in ("s", "str"):
            return self._strings[int(value)] if kind == "s" else _unescaped(value), None
        if kind in ("b", "e"):
            return (value, "error") if kind == "e" else (str(value in ("1", "true")).lower(), "boolean")
        code = self._formats[int(cell.get("s", 0))]
        if moment := _moment(value, kind, code, self._is_1904):
            return moment, "date"
        return _number(value, code, formula is not None), "number"

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """What a part refers to, by id: the kind, and the name in the archive."""
        folder, name = posixpath.split(part)
        links = self._elements(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship")
        return {
            link.get("Id"): (
                posixpath.basename(link.get("Type")),
                posixpath.normpath(posixpath.join("/", folder, link.get("Target")))[1:],
            )
            for link in links
        }

    def _elements(self, part: str | None, *tags: str) -> Iterator[Any]:
        """Streams them, without namespaces, which are all that sets the Strict form apart."""
        if part is None:
            return
        parser: Any = XMLPullParser()
        with zipfile.ZipFile(self.path) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_WORKBOOK_BYTES:
                raise self._too_large("unpacked, the workbook", limits.UNPACKED_WORKBOOK_BYTES)
            with archive.open({name.lower(): name for name in archive.namelist()}[part.lower()]) as file:
                start = 0
                while chunk := file.read(65536):
                    parser.feed(chunk)
                    for _, element in parser.read_events():
                        element.tag = element.tag.rpartition("}")[2]
                        if element.tag in tags:
                            yield element
                            del element[:]
                            start = file.tell()
                    if file.tell() - start > limits.ROW_BYTES:
                        raise self._too_large("a row or a cell", limits.ROW_BYTES)
        parser.close()

    def _too_large(self, what: str, limit: int) -> InputError:
        return InputError(
            f"{self.path}: {what} is over the limit of {limit // limits.MIB:,} MiB. Save the sheet as CSV."
        )

    @contextmanager
    def _readable(self) -> Iterator[None]:
        try:
            yield
        except (*_BAD_ARCHIVE, *_BAD_CONTENT):
            raise InputError(
                f"{self.path}: the file is cut off or damaged, or is a zip archive but not an xlsx workbook. "
                "Ask for it again, unpack it, or save it as xlsx or CSV."
            ) from None


def _text(element: Any) -> str:
    return _unescaped("".join(part.text or "" for part in element.findall("t") + element.findall("r/t")))


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)


def _moment(value: str, kind: str, code: str, is_1904: bool) -> str | None:
    from openpyxl.styles.numbers import is_date_format, is_timedelta_format
    from openpyxl.utils import datetime as excel

    if kind != "d" and not (is_date_format(code) and abs(float(value)) < 2_900_000):
        return None
    epoch = excel.MAC_EPOCH if is_1904 else excel.WINDOWS_EPOCH
    read = (
        excel.from_ISO8601(value)
        if kind == "d"
        else excel.from_excel(float(value), epoch, is_timedelta_format(code))
    )
    if isinstance(read, datetime.timedelta):
        hours, rest = divmod(abs(read), datetime.timedelta(hours=1))
        return f"{'-' * (read.days < 0)}{hours}{str(rest)[1:]}"
    return str(read) if "h" in code.lower() else str(read).removesuffix(" 00:00:00")


def _number(value: str, code: str, is_formula: bool) -> str:
    parts = _FORMAT_PART.findall(code.split(";")[0])
    digits = "".join(sign for _, _, sign in parts if sign not in " -/()")
    if value.isdecimal() and len(digits) > 1 and not digits.strip("0"):
        # A format such as 00000 or 00-000 shows a code, with its zeros.
        padded = value.zfill(len(digits))
        pieces = iter([padded[: 1 - len(digits)], *padded[1 - len(digits) :]])
        return "".join(next(pieces) if part[2] == "0" else "".join(part) for part in parts)
    if value.lstrip("-").isdecimal():
        return value
    # A spreadsheet keeps 15 digits. A difference has noise before that, which its format hides.
    number, places = Decimal(f"{float(value):.15g}"), re.search(r"\.(0+)(?!.*E)", digits)
    shown = round(float(number), len(places[1]) + 2 * ("%" in digits) if places else 2)
    if (
        len(number.as_tuple().digits) > 12
        and abs(shown - float(number)) < 1e-9
        and (places or (is_formula and shown))
    ):
        number = Decimal(f"{shown + 0:.15g}")
    return f"{number:f}"
