"""Turns a file's bytes into text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TextIO

import chardet

from dbt_qgate.errors import InputError
from dbt_qgate.files import limits
from dbt_qgate.files.table import BLOCK_BYTES

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str | None = None
    """None for Unicode or Windows-1252."""

    def pieces(self) -> Iterator[bytes]:
        """Streams the text as UTF-8, in pieces that end with a line."""
        line = 1
        with self._open() as file:
            try:
                while text := file.read(BLOCK_BYTES) + (end := file.readline(limits.ROW_BYTES)):
                    piece = (text.lstrip("\ufeff") if line == 1 else text).encode()
                    if (nul := piece.find(b"\0")) >= 0:
                        raise InputError(
                            f"{self.path}, line {line + count_lines(piece[:nul])}: holds a NUL character, "
                            "which is not text. Save the file as UTF-8, or ask for it again."
                        )
                    if len(end) == limits.ROW_BYTES and self.path.suffix.lower() != ".json":
                        raise row_too_long(self.path, line + count_lines(piece.rstrip()))
                    line += count_lines(piece)
                    yield piece
            except UnicodeEncodeError as error:
                line += count_lines(error.object[: error.start].encode())
                raise _not_text(f"{self.path}, line {line}", file.encoding) from None
            except UnicodeError:
                raise _not_text(str(self.path), file.encoding) from None

    @cached_property
    def _encoding(self) -> str:
        return self.encoding or _usual_encoding(self.path)

    def _open(self) -> TextIO:
        encoding = self._encoding
        try:
            # An escaped byte fails when its piece is encoded, where its line is known.
            return self.path.open(encoding=encoding, errors="surrogateescape", newline="")
        except LookupError:
            raise InputError(
                f"--encoding: {encoding} is not an encoding. Name one such as windows-1252 or shift_jis."
            ) from None


def _usual_encoding(path: Path) -> str:
    """Judged up to the first line that is not ASCII, so damage further on is an error, not an encoding."""
    with path.open("rb") as file:
        sample = file.read(BLOCK_BYTES) + file.readline(BLOCK_BYTES)
        while sample.isascii() and (block := file.read(BLOCK_BYTES) + file.readline(BLOCK_BYTES)):
            sample = sample if block.isascii() else block
    # No Western word has four such letters in a row, and nearly every Cyrillic, Greek or Asian one does.
    foreign = re.search(rb"[\x80-\xff]{4}", sample)
    sample = sample[: line.end()] if (line := re.search(rb"[\x80-\xff][^\n]*\n?\0?", sample)) else sample
    encoding = chardet.detect(sample, max_bytes=len(sample), include_encodings=_ENCODINGS)["encoding"]
    return "utf-8" if encoding is None or (encoding == "Windows-1252" and foreign) else encoding


def _not_text(place: str, encoding: str) -> InputError:
    return InputError(
        f"{place}: not {encoding.upper().removesuffix('-SIG')} text. The file has another encoding, "
        "or is damaged or cut off.\n"
        '  Save it as UTF-8 (in Excel: "CSV UTF-8") or as xlsx, or pass its encoding, '
        "such as --encoding windows-1251."
    )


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
