"""Turns a file's bytes into text."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import chardet

from dbt_qgate.errors import InputError
from dbt_qgate.files import limits
from dbt_qgate.files.table import BLOCK_BYTES
from dbt_qgate.output import cell

_SAMPLE_BYTES = 100_000
_WORD_BEYOND_ASCII = re.compile(r"[A-Za-z]{0,20}([^\0-\x7f]{1,20})\w{0,20}")
_CODE_PAGES = ["cp1252", "cp1250", "cp1251", "cp1253", "cp932", "gb18030"]
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", *_CODE_PAGES]


class TextFile:
    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path = path
        with path.open("rb") as file:
            # Only bytes beyond ASCII tell encodings apart, and the first may come late.
            blocks = iter(lambda: file.read(_SAMPLE_BYTES) + file.readline(_SAMPLE_BYTES), b"")
            start = next(blocks, b"")
            sample = next((block for block in chain([start], blocks) if not block.isascii()), start)
        self.encoding = (
            encoding or chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
        )
        try:
            words = {
                word[1]: word[0]
                for word in _WORD_BEYOND_ASCII.finditer(sample.decode(self.encoding, "replace"))
            }
        except LookupError:
            raise InputError(
                f"{encoding} is not an encoding. Name one such as windows-1252 or shift_jis."
            ) from None
        shown = ", ".join(f'"{cell(word)}"' for word in list(words.values())[:4])
        note = f"{cell(path.name)}: read as {self.encoding}: {shown}. If that is wrong, pass --encoding."
        self.notes = [note] if words and not codecs.lookup(self.encoding).name.startswith("utf") else []

    def pieces(self) -> Iterator[bytes]:
        """Streams the text as UTF-8, in pieces that end with a line."""
        line = 1
        # An escaped byte fails when its piece is encoded, where its line is known.
        with self.path.open(encoding=self.encoding, errors="surrogateescape", newline="") as file:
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
