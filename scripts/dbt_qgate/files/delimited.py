"""Reads CSV and TSV. A strict pattern finds the rows, as Arrow would join them at a stray quote."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, compress

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from dbt_qgate.errors import InputError
from dbt_qgate.files import limits
from dbt_qgate.files.headers import SAMPLE_ROWS, Header, could_be_names, find_header
from dbt_qgate.files.table import Block, Table
from dbt_qgate.files.text import TextFile, count_lines, cut_off, row_too_long

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", _NO_SEPARATOR: "one column"}
_SEP_LINE = re.compile(rb'"?sep=([ !#-~\t])"?[,;\t]*(\r\n?|\n)', re.IGNORECASE)
_SAMPLE_BYTES = 512 * 1024


class _Dialect:
    def __init__(self, separator: str, is_spaced: bool, quotes_all: bool) -> None:
        """`is_spaced`: a space belongs to each separator, as in `a, b, c`."""
        self.separator, self.is_spaced, is_tsv = separator, is_spaced, separator == "\t"
        sep = re.escape(separator)
        plain, end = rf"[^{sep}\r\n]", r"(?:\r\n?|\n)"
        start = f"(?:(?<!{plain})|(?<={sep} ))" if is_spaced else f"(?<!{plain})"
        opened = '"(?>(?:[^"]++|"")*)'
        if is_tsv:
            # Here a quote is a character, unless a program has plainly put it round a whole cell.
            opened = '"' + (not quotes_all) * r'(?="|[^"\t]*?(?:[,;\r\n]|""))' + r'(?>(?:[^"\t]++|"")*)'
        quoted = f'{opened}"(?!{plain})'
        stray = rf'(?!{start}{opened}\Z)"' if is_tsv else f'(?!{start})"'
        row = rf'(?>(?:[^"\r\n]++|{start}{quoted}|{stray})*)'
        self._row = re.compile(rf"({row}{end})|{row}{opened}\Z|[^\r\n]*{end}".encode())
        self.is_open = re.compile(rf"{row}{opened}".encode()).fullmatch
        self._cell = re.compile(f"(?<!{plain}){' ?' * is_spaced}(?:({quoted})|({plain}*))".encode())

    def rows(self, text: bytes) -> tuple[list[bytes], list[bytes]]:
        """Each row's text; and the same, but empty for a misquoted line or a row still inside quotes."""
        sound = self._row.findall(text)
        return sound if all(sound) else [found[0] for found in self._row.finditer(text)], sound

    def cells(self, row: bytes) -> list[str]:
        found = self._cell.finditer(row.rstrip(b"\r\n"))
        return [(cell[1][1:-1].replace(b'""', b'"') if cell[1] else cell[2]).decode() for cell in found]

    def as_csv(self, text: bytes) -> bytes:
        """Whole rows, in the one form that Arrow reads."""
        if not self.is_spaced and (self.separator != "\t" or b'"' not in text):
            return text
        return self._cell.sub(lambda c: c[1] or (c[2] and b'"%s"' % c[2].replace(b'"', b'""')), text)


def read_delimited(file: TextFile, expected: Sequence[str], given: Sequence[str]) -> Table:
    start = b""
    for piece in file.pieces():
        if len(start := start + piece) > _SAMPLE_BYTES:
            break
    declared = _SEP_LINE.match(start)
    skipped = declared[0] if declared else b""
    sample = start[len(skipped) : _SAMPLE_BYTES].decode(errors="ignore").encode() + b"\n"
    quotes_all = sample.lstrip().startswith(b'"')
    readings = []
    for separator in declared[1].decode() if declared else _SEPARATORS:
        dialect = _Dialect(separator, True, quotes_all)
        texts, sound = dialect.rows(sample)
        texts = [sound[at] or text.splitlines(True)[0] for at, text in enumerate(texts[:SAMPLE_ROWS])]
        rows = [dialect.cells(text) for text in texts]
        if header := find_header(rows, expected, given):
            readings.append((_fit(header, rows), separator, header, texts))
    if not readings:
        raise InputError(f"{file.path}: the file is empty: it has no header. Ask for it again.")
    _, separator, header, texts = max(readings, key=lambda reading: reading[0])

    top = skipped + b"".join(texts[: header.index + 1])
    line = count_lines(top)
    if len(top) > _SAMPLE_BYTES - 4:
        raise InputError(
            f"{file.path}, line {line}: the header is over the limit of 512 KiB. Is this a CSV file?"
        )
    if len(top) > len(start):
        raise cut_off(file.path, line, "in its header")
    columns = header.names(f"{file.path}, line {line}", expected)
    named = f"the header on line {line}" if header.index >= 0 else "no header"
    separator = separator if len(header.cells) > 1 else _NO_SEPARATOR
    reading = f"{named}, {_NAMES.get(separator, repr(separator))}, {file.encoding}"
    pieces = texts[max(header.index, 0)].split(separator.encode())[1:]
    dialect = _Dialect(separator, bool(pieces) and all(each.startswith(b" ") for each in pieces), quotes_all)
    return Table(
        file.path,
        columns,
        lambda: _blocks(file, dialect, header, top),
        "line",
        reading,
        file.notes,
        separator,
    )


def _fit(header: Header, rows: list[list[str]]) -> tuple[int, ...]:
    """How well a separator explains the rows. A wrong one leaves the true header among them, unsplit."""
    width, body = len(header.cells), [row for row in rows[header.index + 1 :] if any(row)]
    misfits = [row for row in body if len(row) != width]
    if width == 1 or 2 * len(misfits) > len(body):
        return header.matches, 0, 2 * sum(len(row) > 1 for row in body) > len(body), -header.index, width
    return header.matches, 1, -sum(map(could_be_names, misfits)), -header.index, width


def _blocks(file: TextFile, dialect: _Dialect, header: Header, top: bytes) -> Iterator[Block]:
    line, pending, skip = count_lines(top) + 1, b"", len(top)
    # An empty last row shows that a quote which is still open in a TSV is a character.
    for piece in chain(file.pieces(), [b"\t\n"] * (dialect.separator == "\t")):
        piece, skip = piece[skip:], max(skip - len(piece), 0)
        unfinished = bool(piece) and not piece.endswith((b"\n", b"\r"))
        texts, sound = dialect.rows(pending + piece + b"\n" * unfinished)
        pending = texts[-1] if texts and not sound[-1] and dialect.is_open(texts[-1]) else b""
        if pending:
            texts, sound = texts[:-1], sound[:-1]
        if texts:
            block, line = _parse(texts, sound, line, dialect, header)
            last = dialect.cells(sound[-1]) if unfinished and not pending else []
            if "".join(last).strip() and len(last) < len(header.cells):
                raise cut_off(file.path, line - 1, "in the middle of a row")
            yield block
        if len(pending) > limits.ROW_BYTES:
            raise row_too_long(file.path, line)
    if pending:
        raise cut_off(file.path, line, "inside a quoted cell that starts in this row")


def _parse(
    texts: list[bytes], sound: list[bytes], line: int, dialect: _Dialect, header: Header
) -> tuple[Block, int]:
    """Also gives the line after the last row."""
    count, text, names = len(texts), b"".join(sound), [str(at) for at in range(len(header.cells))]
    well_quoted = list(compress(range(count), sound))
    misfits = set() if all(sound) else set(range(count)).difference(well_quoted)

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        misfits.add(well_quoted[row.number - 2])
        return "skip"

    # The empty first line keeps Arrow from taking a byte-order mark off the first cell.
    plain = b"\r\n" + dialect.as_csv(text)
    table = pyarrow.csv.read_csv(
        pa.BufferReader(plain),
        pyarrow.csv.ReadOptions(use_threads=False, block_size=len(plain) + 1, column_names=names),
        pyarrow.csv.ParseOptions(
            delimiter=dialect.separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
            check_utf8=False,
        ),
    ).slice(1)
    if misfits:
        fitting = iter(range(len(table)))
        order = [None if at in misfits else next(fitting) for at in range(count)]
        table = table.take(pa.array(order, pa.int64()))
    cells = [column.combine_chunks() for column in table.columns]
    starts: Sequence[int] = range(line, line + count + 1)
    if count_lines(text) != len(well_quoted):
        starts = list(accumulate(map(count_lines, texts), initial=line))

    used, margins = (
        [cells[at] for at in header.used],
        [c for at, c in enumerate(cells) if at not in header.used],
    )
    faulty = {index for index in misfits if "".join(dialect.cells(texts[index])).strip()}
    faulty.update(pc.indices_nonzero(_any_filled(margins, count)).to_pylist())
    filled = _any_filled(used, count)
    if not faulty and not filled.false_count:
        return Block(used, starts[:-1]), starts[-1]
    kept = sorted(faulty.union(pc.indices_nonzero(filled).to_pylist()))
    malformed = {at: texts[index].decode().rstrip("\r\n") for at, index in enumerate(kept) if index in faulty}
    take = pa.array([None if index in faulty else index for index in kept], pa.int64())
    return Block([array.take(take) for array in used], [starts[index] for index in kept], malformed), starts[
        -1
    ]


def _any_filled(cells: list[pa.Array], rows: int) -> pa.Array:
    filled = pa.repeat(False, rows)
    for array in cells:
        filled = pc.or_(filled, pc.not_equal(pc.ascii_trim_whitespace(array), "").fill_null(False))
        if not filled.false_count:
            break
    return filled
