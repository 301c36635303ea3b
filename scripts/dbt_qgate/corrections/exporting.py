"""`export` and `return`: entries with their raw rows, as a file."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path

from dbt_qgate.corrections.sheets import ENTRY_ID, PROBLEMS, REASONS, headers, write_sheet, writer_for
from dbt_qgate.entries import Selection, Viewer, viewer
from dbt_qgate.entries.reasons import read_reasons
from dbt_qgate.errors import InputError
from dbt_qgate.output import progress
from dbt_qgate.warehouse import Project, Session
from dbt_qgate.warehouse.state import Gate, moment_of_decision, person


@dataclass(frozen=True)
class Exported:
    file: str | None
    """None if `return` found nothing to send."""
    rows: int
    expired: int = 0
    """Entries that `export` left out, as their raw rows are gone."""
    closed: int = 0
    """Entries that `return` left alone, as they were closed already."""
    claimed: int = 0
    """Entries that `return` left alone, as another person has claimed them."""
    decided_at: datetime | None = None
    """Of a return. A `Selection` with it finds these entries, for `undo`."""


def export(
    project: Project,
    gate: str,
    file: Path | str,
    selection: Selection | None = None,
    *,
    operator: str | None = None,
    unmask: bool = False,
    note: str | None = None,
) -> Exported:
    """Write the open entries, or the selected ones, to a .csv, .xlsx or .jsonl file. The access is logged."""
    path = Path(file).absolute()
    writer_for(path)
    with progress(f"Exporting {gate}"), project.session() as session:
        opened = session.call("open_gate", gate, True)
        who = viewer(session, opened, operator, unmask, note)
        selected = (selection or Selection()).relation(session, opened)
        entries, expired = session.call("entries_to_export", opened, selected)
        count = _write(session, opened, entries, path, who)
        session.call("apply", opened, [who.access(session, opened, entries, "exported")])
        session.call("commit", opened)
    return Exported(str(path), count, expired=expired)


def return_entries(
    project: Project,
    gate: str,
    selection: Selection,
    file: Path | str | None = None,
    *,
    operator: str,
    unmask: bool = False,
    note: str | None = None,
) -> Exported:
    """Close entries as `returned`, and write the file to send upstream, which says what is wrong with each.

    The file must be new: it may be the only list of what was returned. By default it is named after the gate.
    """
    operator = person(operator)
    selection.require("return")
    path = Path(file or _unused_name(gate)).absolute()
    writer_for(path)
    with progress(f"Returning entries of {gate}"), project.session() as session:
        opened = session.call("open_gate", gate)
        who = viewer(session, opened, operator, unmask, note)
        selected = selection.relation(session, opened)
        moment = moment_of_decision(session, opened)
        decided = session.call("decide", opened, selected, "returned", "returned", operator, note)
        if decided["count"]:
            if path.exists() and path.stat().st_size:
                raise InputError(f"{path} exists already. Nothing was returned. Name a new file with -o.")
            _write(session, opened, decided["entries"], path, who)
            access = who.access(session, opened, decided["entries"], "exported")
            session.call("apply", opened, [access, *decided["writes"]])
        session.call("commit", opened)
    written = str(path) if decided["count"] else None
    return Exported(
        written, decided["count"], closed=decided["closed"], claimed=decided["claimed"], decided_at=moment
    )


def _unused_name(gate: str) -> Path:
    path, number = Path(f"{gate}_returned.csv"), 1
    while path.exists():
        number += 1
        path = Path(f"{gate}_returned_{number}.csv")
    return path


def _write(session: Session, gate: Gate, entries: str, path: Path, who: Viewer) -> int:
    names = [column["name"] for column in gate["columns"]]
    reasons = read_reasons(session, gate)
    problem = cache(lambda name, value: reasons[name].problem(value))
    rows = []
    for stored in session.query(session.call("exported_rows", gate, entries)):
        entry_id, failed, *cells = stored.values()
        row = who.sees(dict(zip(names, cells, strict=True)))
        problems = "; ".join(problem(name, reasons.value_in(row, name)) for name in failed.split(","))
        rows.append([entry_id, failed, problems, *row.values()])
    write_sheet(path, [ENTRY_ID, REASONS, PROBLEMS, *headers(names)], rows)
    return len(rows)
