"""`reinsert`, `fix` and `restore`. The macros judge and post; this hands them cells, and reports."""

import hashlib
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from dbt_qgate.corrections.belonging import refuse_another_gates_export
from dbt_qgate.corrections.cells import Cells, sort_cells
from dbt_qgate.corrections.lines import Column, Lines, lines_of_cells, lines_of_file
from dbt_qgate.corrections.results import CAUSES, Change, Reinsertion, RowOutcome
from dbt_qgate.entries import Selection, viewer
from dbt_qgate.entries.access import masked_columns
from dbt_qgate.entries.reasons import blank_reasons, waivable_reasons
from dbt_qgate.entries.values import column_named, failing_cells
from dbt_qgate.errors import InputError, RefusedError
from dbt_qgate.output import cell, progress
from dbt_qgate.warehouse import Project, Row, Session, bulk
from dbt_qgate.warehouse.state import Gate, moment_of_decision, person


@dataclass
class _Request:
    """The macros' `request`."""

    action: str
    operator: str | None
    note: str | None
    waive: Sequence[str]
    dry_run: bool
    as_tried: str | None = None
    amend: bool = False
    look: Callable[[str], Any] | None = None
    """Gives the write that logs what the person learns of these entries' raw rows."""
    blank_reasons: Mapping[str, str] = field(default_factory=dict)
    columns: list[Column] = field(default_factory=list)
    loose: bool = True

    def __post_init__(self) -> None:
        self.waive = [self.waive] if isinstance(self.waive, str) else list(dict.fromkeys(self.waive))
        if self.operator or not self.dry_run:
            self.operator = person(self.operator)
        if self.waive and not self.dry_run and not (self.note or "").strip():
            raise InputError('a waiver needs its grounds, for the trail. Add --note "...".')


def reinsert(
    project: Project,
    gate: str,
    file: Path | str,
    *,
    operator: str | None = None,
    note: str | None = None,
    waive: Sequence[str] = (),
    amend: bool = False,
    also: Sequence[str] = (),
    as_typed: bool = False,
    encoding: str | None = None,
    dry_run: bool = False,
    as_tried: str | None = None,
) -> Reinsertion:
    """Post a file of corrected rows, matched by entry_id or else by key. It can always be run again.

    `amend` replaces corrections that were posted before. A change to a cell that did not fail is
    posted only in the columns that `also` names. `as_typed` says that no spreadsheet touched the
    file, so that every change is meant, even 7 for 007. A dry run needs no operator.
    """
    path = Path(file).absolute()
    request = _Request("reinserted", operator, note, waive, dry_run, as_tried, amend)
    named = [also] if isinstance(also, str) else also
    try:
        result = _post_lines(
            project, gate, request, lambda _, opened: lines_of_file(opened, path, named, as_typed, encoding)
        )
    except InputError:
        refuse_another_gates_export(project, gate, path, encoding)
        raise
    if result.counts["refused"] == sum(result.counts.values()):
        refuse_another_gates_export(project, gate, path, encoding)
    return result


def correct(
    project: Project,
    gate: str,
    corrections: Mapping[str, Mapping[str, str | None]],
    *,
    operator: str | None = None,
    note: str | None = None,
    waive: Sequence[str] = (),
    amend: bool = False,
    dry_run: bool = False,
    as_seen: str | None = None,
) -> Reinsertion:
    """As `reinsert`, from `{entry_id: {column: text}}`. Empty text for NULL, or the reverse, is no change.

    `as_seen` is the version of a `survey` of these entries.
    """

    def read(session: Session, opened: Gate) -> Lines:
        if as_seen is not None:
            Selection(list(corrections), as_seen=as_seen).condition(session, opened)
        return lines_of_cells(opened, corrections)

    return _post_lines(
        project, gate, _Request("reinserted", operator, note, waive, dry_run, amend=amend), read
    )


def fix(
    project: Project,
    gate: str,
    column: str,
    old: str,
    new: str,
    selection: Selection | None = None,
    *,
    operator: str | None = None,
    note: str | None = None,
    waive: Sequence[str] = (),
    dry_run: bool = False,
    as_tried: str | None = None,
    unmask: bool = False,
) -> Reinsertion:
    """Put `new` for `old` in each selected open entry that fails in `column`. Empty text stands for NULL.

    It tells which rows have that value, so even a dry run is logged as a look, and a masked column needs
    `unmask`.
    """
    request = _Request("fixed", operator, note, waive, dry_run, as_tried)

    def read(session: Session, opened: Gate) -> Lines:
        name = column_named(opened, column)
        who = viewer(session, opened, operator, unmask, note)
        who.require_sight_of(name)
        request.look = lambda entries: who.access(session, opened, entries, "shown", f"the value of {name}")
        _, cells = failing_cells(session, opened, name, selection or Selection())
        if not (ids := [each["entry_id"] for each in cells if each["value"] == old]):
            raise RefusedError(
                f"{gate}: no open entry fails with that value in {name}. "
                f"See those that do with: qgate values {gate} --column {shlex.quote(name)}"
            )
        return lines_of_cells(opened, {entry_id: {name: new or None} for entry_id in ids})

    return _post_lines(project, gate, request, read)


def restore(
    project: Project,
    gate: str,
    selection: Selection,
    *,
    operator: str | None = None,
    note: str | None = None,
    waive: Sequence[str] = (),
    dry_run: bool = False,
    as_tried: str | None = None,
) -> Reinsertion:
    """Post raw rows as they came, if they pass today's rules but for those in `waive`."""
    request = _Request("restored", operator, note, waive, dry_run, as_tried)
    selection.require("restore")
    with progress(f"Restoring rows of {gate}"), project.session() as session:
        opened = _open(session, gate, request)
        lines = session.call("lines_of_entries", selection.relation(session, opened))
        matched = session.call("match_corrections", opened, lines, vars(request))
        return _decide(session, opened, matched, request, Cells())


def _post_lines(
    project: Project, name: str, request: _Request, read: Callable[[Session, Gate], Lines]
) -> Reinsertion:
    with progress(f"Judging corrections for {name}"), project.session() as session:
        gate = _open(session, name, request)
        lines = read(session, gate)
        request.columns, request.loose = list(lines.columns.values()), lines.loose
        staged = session.call("stage_corrections", gate, vars(request))
        names = ["line", "entry_id", "absent", "unreadable", *(f"c{c['index']}" for c in request.columns)]
        bulk.insert(session, staged, names, lines.batches())
        matched = session.call("match_corrections", gate, staged, vars(request))
        queries = session.call("changed_cells", matched, vars(request))
        cells = sort_cells(gate, lines, (row for sql in queries for row in session.query(sql)), request.amend)
        return _decide(session, gate, matched, request, cells, lines.ignored, lines.table.notes)


def _open(session: Session, name: str, request: _Request) -> Gate:
    gate: Gate = session.call("open_for_posting", name, request.dry_run)
    waivable, request.blank_reasons = waivable_reasons(gate), blank_reasons(gate)
    for reason in request.waive:
        if reason in waivable or (reason == "duplicate_key" and gate["key"]):
            continue
        if any(check["name"] == reason for check in gate["checks"]):
            raise InputError(
                f"{reason} cannot be waived: the fact table could not hold the value. "
                f"Correct the rows with: qgate export {name} --reason {reason} -o FILE"
            )
        raise InputError(f"{name} has no rule {cell(reason)}. It has: {', '.join(waivable) or 'none'}")
    return gate


def _decide(
    session: Session,
    gate: Gate,
    matched: str,
    request: _Request,
    cells: Cells,
    ignored: Sequence[str] = (),
    notes: Sequence[str] = (),
) -> Reinsertion:
    overruled = None
    if cells.kept or cells.refused:
        overruled = session.call("stage_overruled_cells", gate)
        batch: pa.RecordBatch = cells.overruled()
        bulk.insert(session, overruled, batch.schema.names, [batch])
    plan = session.call("judge_corrections", gate, matched, overruled, vars(request))
    judged = session.query(session.call("reported_outcomes", plan))
    version = hashlib.sha256(repr(sorted(tuple(row.values()) for row in judged)).encode()).hexdigest()[:24]
    if request.as_tried not in (None, version):
        raise RefusedError("The outcomes have changed since the dry run. Nothing was posted: read it again.")
    writes = [] if request.dry_run else session.call("correction_writes", gate, plan, vars(request))
    if request.look:
        writes.insert(0, request.look(plan["outcomes"]))
    if writes:
        session.call("apply", gate, writes)
    moment = None if request.dry_run else moment_of_decision(session, gate)
    grouped: dict[str, list[str]] = session.call("correction_outcomes")
    session.call("commit", gate)

    counts = {name: sum(plan["causes"].get(cause, 0) for cause in causes) for name, causes in grouped.items()}
    outcomes = {cause: name for name, causes in grouped.items() for cause in causes}
    withheld = [column["name"] for column in gate["columns"]] if gate["retention"] else masked_columns(gate)
    left_open = "newer" in plan["causes"] and any(row["cause"] == "newer" for row in judged)
    return Reinsertion(
        counts,
        request.dry_run,
        bool(counts["still_invalid"] or counts["refused"] or left_open),
        cells.kept_counts(),
        cells.unconfirmed_counts(),
        list(ignored),
        notes,
        moment,
        version,
        lambda: _rows(judged, outcomes, cells, withheld),
    )


def _rows(
    judged: Iterable[Row], outcomes: Mapping[str, str], cells: Cells, withheld: Sequence[str]
) -> list[RowOutcome]:
    changes = defaultdict(list)
    for line, column, before, after in cells.changes:
        changes[line].append(Change(column, None if column in withheld else before, after))

    def outcome(line: int, entry_id: str | None, cause: str, failed: Any) -> RowOutcome:
        reasons = failed.split(",") if outcomes[cause] == "still_invalid" else []
        kept = [column["name"] for column in cells.kept.get(line, ())]
        text = cells.refused[line] if cause == "cell" else CAUSES[cause]
        if reasons:
            text = f"it fails {', '.join(reasons)}"
            text += f"; the change in {', '.join(kept)} looks like a spreadsheet's own" if kept else ""
        return RowOutcome(line, entry_id, outcomes[cause], text, reasons, changes.get(line, []), kept)

    return sorted((outcome(*row.values()) for row in judged), key=lambda row: row.line)
