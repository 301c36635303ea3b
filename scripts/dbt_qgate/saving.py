"""Writes a command's output file."""

from pathlib import Path

from dbt_qgate.compiler import write_atomically
from dbt_qgate.errors import InputError


def save(path: Path, text: str) -> None:
    # Replacing a device or a pipe, such as /dev/stdout, would put a plain file in its place.
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file. Give -o the path of one.")
    try:
        write_atomically(path.resolve(), text.encode())
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Give -o another path.") from None
