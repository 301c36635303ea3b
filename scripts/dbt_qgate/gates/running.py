"""Running a gate, trying it without writing, and deciding about a stopped batch."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from dbt_qgate.errors import InputError, QgateError, WarehouseError
from dbt_qgate.gates.history import FATES
from dbt_qgate.gates.status import Status, last_run, status
from dbt_qgate.gates.stops import find_stop, require_unchanged, title_of
from dbt_qgate.output import progress
from dbt_qgate.warehouse import Project, Row, Session
from dbt_qgate.warehouse.state import person, readable_gate


@dataclass(frozen=True)
class Run:
    status: Status
    message: str
    """The fates' counts or, after a stop, its cause and what to type next."""
    notes: list[str] = field(default_factory=list)
    """What happened to each file, and advice about its spelling."""
    missed_batch: bool = False
    """After `accept`: neither the model nor the state had the batch's rows."""
    accepted: str | None = None
    """After `accept`: what became of that batch. `message` is about the whole run."""


@dataclass(frozen=True)
class Check:
    rows: int
    failed: int
    reasons: dict[str, int]
    warnings: dict[str, int]
    stops: list[dict[str, str | None]]
    """The `batch` and `cause` of each batch that would stop if all its rows were new."""
    hints: list[str]
    changed_rules: dict[str, dict[str, int]]
    """For each rule edited since the last run: the `rows` and `facts` that it would newly hold."""


def run(
    project: Project,
    gate: str,
    files: Sequence[Path | str] = (),
    *,
    encoding: str | None = None,
    columns: Sequence[str] = (),
) -> Run:
    """Land the files in the gate's source, and run the gate. A stop is a result, not an exception."""
    with progress("Reading the project"), project.session() as session:
        node = _node(session, gate)
        source = _only_source(session, node) if files else None
        between = _models_that_read(session, node, source) if source else []
        run_before = last_run(session, readable_gate(session, gate))
    notes = []
    if source:
        from dbt_qgate.landing import load

        try:
            landed = load(
                project, f"{source.source_name}.{source.name}", files, encoding=encoding, columns=columns
            )
        except InputError as error:
            if len(files) == 1:
                raise
            raise InputError(
                f"{error}\nThe gate was not run. To route what landed: qgate run {gate}"
            ) from None
        notes = list(dict.fromkeys(line for file in landed for line in (str(file), *file.hints)))
    with progress(f"Running {gate}"):
        # The results of the last `dbt build` stay, so that `dbt retry` can finish it after an `accept`.
        results = project.dbt("run", "--no-write-json", "--select", *map(_selector, [*between, node])).results
    after = status(project, gate)[0]
    has_stopped = after.run_state == "stopped" and after.last_run != run_before
    for result in results:
        message = _without_dbt_frame(result.message or "")
        if result.status == "error" and not (result.node.name == gate and has_stopped):
            kind = InputError if result.message.startswith("Compilation Error") else WarehouseError
            raise kind("\n".join([*notes, message]))
    return Run(after, message, notes)


def check(
    project: Project,
    gate: str,
    file: Path | str | None = None,
    *,
    encoding: str | None = None,
    columns: Sequence[str] = (),
) -> Check:
    """Count what fails in the gate's model, or in a file in place of its source. Writes nothing."""
    with progress(f"Checking {gate}"), project.session() as session:
        node = _node(session, gate)
        sql, hints = session.compiled_sql(node), []
        if file:
            from dbt_qgate.expectations.spec import load_expectations
            from dbt_qgate.landing import spelling_hints, stage_file

            source = _only_source(session, node)
            # Without quotes, the name may be the start of another table's.
            named = re.compile(rf"{re.escape(source.relation_name)}(?!\w)")
            if not named.search(sql):
                raise InputError(
                    f"{gate} reads its source through other models, so a file cannot stand in for it. "
                    f"Land the file with qgate load, run those models, then: qgate check {gate}"
                )
            staged, table = stage_file(session, source, file, encoding, columns)
            sql = named.sub(lambda _: staged, sql)
            hints = [*table.notes, *spelling_hints(load_expectations(project.directory)[gate], table)]
        if header := node.config.get("sql_header"):
            session.query(header)
        return Check(**session.call("check", gate, sql), hints=hints)


def accept(
    project: Project,
    gate: str,
    batch: str | None = None,
    *,
    operator: str,
    note: str | None = None,
    as_seen: int | None = None,
) -> Run:
    """Route a stopped batch as usual, now. `as_seen` is the `version` of the stop that the person saw."""
    decided = _decide(project, gate, batch, "accepted", operator, note, as_seen)
    title = title_of(decided)
    try:
        result = run(project, gate)
    except QgateError as error:
        raise type(error)(
            f"{title} is accepted, but the run failed. "
            f"The next run takes it, unless it is rejected first.\n{error}"
        ) from error
    with project.reader() as session:
        seqs = [record["seq"] for record in decided]
        now = session.query(session.call("latest_records", readable_gate(session, gate), seqs))
    if any(record["state"] == "stopped" for record in now):
        return replace(result, accepted=f"{title} has changed since it stopped, and has stopped again.")
    if any(record["state"] == "accepted" for record in now):
        return replace(result, accepted=f"{title} is accepted, but waits, as the whole run has stopped.")
    counts = {fate: sum(record[fate] or 0 for record in now) for fate in reversed(FATES)}
    if fates := ", ".join(f"{count:,} {fate.replace('_', ' ')}" for fate, count in counts.items() if count):
        return replace(result, accepted=f"{title} is accepted: {fates}.")
    if decided[0]["batch"] is None:
        return replace(result, accepted=f"{title} is accepted.")
    advice = (
        f"{title} is accepted, but its rows are gone, so none of them was loaded. "
        f"If the model needs --vars to select them, give those to: qgate run {gate}"
    )
    return replace(result, accepted=advice, missed_batch=True)


def reject(
    project: Project,
    gate: str,
    batch: str | None = None,
    *,
    operator: str,
    note: str | None = None,
    as_seen: int | None = None,
) -> Status:
    """Keep a stopped batch's rows out."""
    _decide(project, gate, batch, "rejected", operator, note, as_seen)
    return status(project, gate)[0]


def _decide(
    project: Project,
    name: str,
    batch: str | None,
    decision: str,
    operator: str,
    note: str | None,
    as_seen: int | None = None,
) -> list[Row]:
    operator = person(operator)
    with project.session() as session:
        gate = session.call("open_gate", name)
        if as_seen is not None:
            require_unchanged(session, gate, as_seen)
        # A person may think again about a rejected batch.
        records = find_stop(session, gate, batch, also_rejected=decision == "accepted")
        session.call("decide_stop", gate, records[0]["stop"], decision, operator, note)
    return records


def _node(session: Session, gate: str) -> Any:
    session.call("find_gate", gate)
    return session.gate_nodes()[gate]


def _selector(node: Any) -> str:
    """Not its name, which would also select a folder of that name, nor its path, which may hold a space."""
    return f"package:{node.package_name},resource_type:model,file:{Path(node.original_file_path).name}"


def _only_source(session: Session, node: Any) -> Any:
    """The source that a gate's files belong in. Tables that its rules look things up in do not count."""
    lookups = [rule["to"] for rule in node.config.meta["qgate"]["rules"] if rule["type"] == "references"]
    sources = session.sources_of(node)
    if len(sources) > 1:
        direct = [source for source in sources if source.unique_id in node.depends_on.nodes] or sources
        sources = [each for each in direct if {"source": [each.source_name, each.name]} not in lookups]
    if len(sources) != 1:
        raise InputError(
            f"{node.name} reads {len(sources)} sources, so it is not clear where a file belongs. "
            f"Land it with: qgate load SOURCE.TABLE FILE, then: qgate run {node.name}"
        )
    return sources[0]


def _models_that_read(session: Session, node: Any, source: Any) -> list[Any]:
    """The models between a source and a gate, which must be built for a landed file to reach it."""
    parents = (session.manifest.nodes.get(parent) for parent in node.depends_on.nodes)
    readers = [parent for parent in parents if parent and source in session.sources_of(parent)]
    return [each for parent in readers for each in (*_models_that_read(session, parent, source), parent)]


def _without_dbt_frame(message: str) -> str:
    if not (framed := re.match(r"(?s)Compilation Error in .*?\n(.*?)(\n\s*> (in|called by) .*)?$", message)):
        return message
    return re.sub(r"(?m)^  ", "", framed[1]).strip()
