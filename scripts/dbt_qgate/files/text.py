"""Turns a file's bytes into text."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

import chardet

from dbt_qgate.errors import InputError
from dbt_qgate.files import limits
from dbt_qgate.files.table import BLOCK_BYTES

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_SAVE_AGAIN = "Save the file as UTF-8, or ask for it again."


def read_text(path: Path) -> Iterator[bytes]:
    """Streams the file's text as UTF-8, in pieces that end with a line."""
    sample = _sample(path)
    encoding = chardet.detect(sample, max_bytes=len(sample), include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError(f"{path}: the file is not UTF-8, UTF-16 or Windows-1252 text. {_SAVE_AGAIN}")
    decoder = codecs.getincrementaldecoder(encoding)()
    line, offset, rest = 1, 0, b""
    for block in _blocks(path):
        try:
            text = decoder.decode(block)
        except UnicodeDecodeError as error:
            line += error.object[: error.start].decode(encoding, "ignore").count("\n")
            raise InputError(f"{path}, line {line}: not valid {encoding} text. {_SAVE_AGAIN}") from None
        piece = rest + (text if offset else text.lstrip("\ufeff")).encode()
        if (nul := piece.find(b"\0")) >= 0:
            line += count_lines(piece[:nul])
            raise InputError(f"{path}, line {line}: holds a NUL character, which is not text. {_SAVE_AGAIN}")
        # A carriage return at the very end may be half of a line break.
        end = max(piece.rfind(b"\n"), piece.rfind(b"\r", 0, -1)) + 1
        piece, rest = piece[:end], piece[end:]
        line += count_lines(piece)
        offset += len(block)
        if len(rest) > limits.ROW_BYTES and path.suffix.lower() != ".json":
            raise row_too_long(path, line)
        yield piece
    if decoder.getstate()[0]:
        raise cut_off(path, line, "in the middle of a character")
    yield rest


def count_lines(text: bytes) -> int:
    feeds = text.count(b"\n")
    return feeds + text.count(b"\r") - text.count(b"\r\n") if b"\r" in text else feeds


def cut_off(path: Path, line: int, where: str) -> InputError:
    return InputError(f"{path}, line {line}: the file is cut off: it ends {where}. Ask for it again.")


def row_too_long(path: Path, line: int) -> InputError:
    return InputError(
        f"{path}, line {line}: the row is over the limit of {limits.ROW_BYTES // limits.MIB} MiB. "
        "Look for a quote that is never closed, or for missing line breaks."
    )


def _sample(path: Path) -> bytes:
    """Ends with the first line that is not ASCII, so damage further on is an error, not an encoding."""
    block = next((block for block in _blocks(path) if not block.isascii()), None) or next(_blocks(path))
    return block[: telling.end()] if (telling := re.search(rb"[\x80-\xff][^\n]*\n?\0?", block)) else block


def _blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        # Reading on to a line feed keeps a character of UTF-8 within one block.
        while block := file.read(BLOCK_BYTES) + file.readline(BLOCK_BYTES):
            yield block
