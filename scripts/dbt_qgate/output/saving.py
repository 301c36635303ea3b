"""Replaces a file in one step, so that nothing reads half of it."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dbt_qgate.errors import InputError


def write_atomically(path: Path, content: bytes) -> None:
    with _replacing(path) as draft:
        draft.write_bytes(content)


@contextmanager
def output_file(path: Path) -> Iterator[Path]:
    """The file to write in place of a command's `-o`."""
    # Replacing a device or a pipe, such as /dev/stdout, would put a plain file in its place.
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file. Give -o the path of one.")
    try:
        with _replacing(path) as draft:
            yield draft
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Give -o another path.") from None


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """A link stays a link, and a private file stays private."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        if path.exists():
            draft.touch(0o600)
        yield draft
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
