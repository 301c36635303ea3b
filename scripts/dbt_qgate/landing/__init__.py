"""Lands files as text in a dbt source's table, one batch each."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from dbt_qgate.errors import InputError, QgateError
from dbt_qgate.files import MALFORMED, Table, open_bytes
from dbt_qgate.landing.hints import spelling_hints
from dbt_qgate.landing.leased import source_table
from dbt_qgate.landing.shape import Shape, shape_of
from dbt_qgate.landing.tables import BATCH, ROW, SourceTable
from dbt_qgate.landing.totals import TOTAL
from dbt_qgate.output import cell, counted, progress
from dbt_qgate.warehouse import Project, Session, bulk

__all__ = ["Landed", "SourceTable", "load", "spelling_hints", "stage_file"]


@dataclass(frozen=True)
class Landed:
    file: str
    batch: int
    rows: int
    already_landed: bool = False
    """The same content landed before, as `batch`, and nothing was written now."""
    malformed: int = 0
    new_columns: list[str] = field(default_factory=list)
    """Columns added to a table that existed."""
    hints: list[str] = field(default_factory=list)
    """How a code page was read, and the `spelling_hints` of the gates that read the source."""
    totals: int = 0

    def __str__(self) -> str:
        name = cell(Path(self.file).name)
        if self.already_landed:
            return f"{name}: already landed as batch {self.batch}; nothing was added."
        notes = [f"{name}: landed {counted(self.rows, 'row', 'rows')} as batch {self.batch}"]
        if self.malformed:
            notes.append(f"{self.malformed:,} of them did not fit the header, kept whole in {MALFORMED}")
        if self.totals:
            notes.append(f"{counted(self.totals, 'row', 'rows')} of totals, kept apart in {MALFORMED}")
        if self.new_columns:
            notes.append(f"new columns: {cell(', '.join(self.new_columns))}")
        return "; ".join(notes) + "."


def load(
    project: Project,
    source: str,
    files: Sequence[Path | str],
    *,
    encoding: str | None = None,
    columns: Sequence[str] = (),
) -> list[Landed]:
    """Lands each file in the table of the source `SOURCE.TABLE`, in order, whole or not at all.

    A bad file ends the load, so that batches keep the files' order; the error says what had landed.
    """
    paths = [Path(file).absolute() for file in files]
    landed: list[Landed] = []
    with progress("Reading the project") as show, project.session() as session:
        node = session.source(source)
        table, shape = source_table(session, node), shape_of(session, node)
        for number, path in enumerate(paths):
            try:
                landed.append(_land(table, shape, path, encoding, columns, show))
            except QgateError as error:
                if len(paths) == 1:
                    raise
                raise type(error)(f"{error}\n{_account(landed, paths[number:])}") from None
    return landed


def stage_file(
    session: Session, source: Any, path: Path | str, encoding: str | None = None, columns: Sequence[str] = ()
) -> tuple[str, Table]:
    """Puts a file in a table that lasts as long as the session, as `load` would land it next in `source`.

    Returns that table's name, and the file as it was read.
    """
    table, shape = source_table(session, source), shape_of(session, source)
    existing = table.columns()
    file = shape.open(path, existing, encoding, columns)
    new = shape.new_columns(file, existing)
    table.check_names(path, new)
    staged = list(dict.fromkeys([*existing, *new, BATCH, ROW]))
    name = table.scratch_table(staged)
    _fill(table, name, staged, file, table.next_batch(existing), show=lambda _: None)
    return name, file


def _land(
    table: SourceTable,
    shape: Shape,
    path: Path,
    encoding: str | None,
    columns: Sequence[str],
    show: Callable[[str], None],
) -> Landed:
    show(f"Reading {path.name}")
    with open_bytes(path) as content:
        before = path.stat()
        sha256 = hashlib.file_digest(content, "sha256").hexdigest()

    table.lock()
    if not (existing := table.columns()):
        table.forget_files()
    if known := table.find_file(sha256):
        return Landed(str(path), known["batch"], known["row_count"], already_landed=True)
    file = shape.open(path, existing, encoding, columns)
    new = shape.new_columns(file, existing)
    table.check_names(path, new)
    batch = table.next_batch(existing)
    rows, malformed, totals = _fill(
        table, table.open_batch(existing, new), [*existing, *new], file, batch, show
    )
    if BATCH not in existing:
        table.index_batches()
    table.update_statistics()
    table.record_file(sha256, path.name, batch, rows)
    hints = [*file.notes, *(hint for gate in shape.gates.values() for hint in spelling_hints(gate, file))]
    if (before.st_size, before.st_mtime_ns) != (path.stat().st_size, path.stat().st_mtime_ns):
        raise InputError(f"{path}: the file changed while it was read. Load it again once it is complete.")
    table.commit()
    added = [name for name in new if existing and name != MALFORMED]
    return Landed(str(path), batch, rows, False, malformed, added, list(dict.fromkeys(hints)), totals)


def _fill(
    table: SourceTable, name: str, existing: list[str], file: Table, batch: int, show: Callable[[str], None]
) -> tuple[int, int, int]:
    """Inserts the file into the table called `name`. Counts all its rows, the malformed, and the totals."""
    rows = malformed = totals = 0
    starts_well = False

    def numbered() -> Iterator[pa.RecordBatch]:
        nonlocal rows, malformed, totals, starts_well
        for some in file.batches():
            count = len(some)
            starts_well |= not rows and some[MALFORMED][:2].null_count == 2
            totals += (found := pc.starts_with(some[MALFORMED], TOTAL).true_count)
            malformed += count - some[MALFORMED].null_count - found
            some = some if malformed or totals else some.drop_columns(MALFORMED)
            some = some.append_column(BATCH, pa.repeat(batch, count))
            yield some.append_column(ROW, pc.cumulative_sum(pa.repeat(1, count), start=rows))
            rows += count
            show(f"{file.path.name}: {rows:,} rows")

    for columns, batches in groupby(numbered(), lambda some: list(some.schema.names)):
        if MALFORMED in columns and MALFORMED not in existing:
            table.session.query(f"alter table {name} add column {table.definitions([MALFORMED])}")
        bulk.insert(table.session, name, columns, batches)
    if not rows:
        raise InputError(f"{file.path}: the file is empty: it has a header but no rows. Nothing was landed.")
    # Rows that fit straight under the header show that it is the file which changes further down.
    if 2 * malformed > rows and not starts_well:
        raise InputError(
            f"{file.path}: {malformed:,} of {rows:,} rows do not fit the header. Nothing was landed.\n"
            f"  Read as: {file.reading}\n  Columns: {cell(', '.join(file.columns))}\n"
            "  Correct the header, or quote the cells that hold the separator. If it has none: --columns"
        )
    return rows, malformed, totals


def _account(landed: Iterable[Landed], rest: Sequence[Path]) -> str:
    lines = [*map(str, landed), f"{rest[0].name}: not landed."]
    lines += [f"{path.name}: not tried, so that the files keep their order." for path in rest[1:]]
    return "\n".join(["", *lines])
