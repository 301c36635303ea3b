"""What a gate's status asks of a person."""

import shlex
from dataclasses import dataclass

from dbt_qgate.gates.status import Status
from dbt_qgate.output import counted

_LEVELS = {
    "failed": "urgent",
    "stopped": "urgent",
    "stale": "urgent",
    "open": "waiting",
    "drift": "waiting",
    "never run": "note",
}


@dataclass(frozen=True)
class Need:
    gate: str
    kind: str
    text: str
    commands: list[str]

    @property
    def level(self) -> str:
        return _LEVELS[self.kind]

    @property
    def rank(self) -> int:
        return list(_LEVELS).index(self.kind)


def needs(status: Status) -> list[Need]:
    gate, found = status.gate, []
    if status.run_state == "failed":
        text = f"Run {status.last_run} failed or was interrupted. dbt's log has the cause."
        found.append(Need(gate, "failed", text, [f"qgate run {gate}"]))
    for stopped in status.stopped_batches:
        name = "" if stopped.name is None else f" {shlex.quote(stopped.name)}"
        waits = "is accepted, and waits for a run" if stopped.accepted else "waits for a decision"
        text = f"{'Batch' + name if name else 'A batch'} {waits}: {stopped.cause}."
        steps = [f"qgate {verb} {gate}{name}" for verb in ("inspect", "accept", "reject")]
        found.append(Need(gate, "stopped", text, [f"qgate run {gate}"] if stopped.accepted else steps))
    overdue = sum(count for age, count in status.ages.items() if age > status.last_fresh_age)
    if status.open:
        text = counted(status.open, "open entry", "open entries")
        if overdue:
            text += f", {overdue:,} past the age limit of {status.max_age}"
        text += f". Most often: {next(iter(status.reasons))}."
        if status.growing:
            text += f" Growing: {', '.join(list(status.growing)[:3])}."
        found.append(Need(gate, "stale" if overdue else "open", text, [f"qgate list {gate}"]))
    for drift in status.drift:
        text = (
            f"The usual ratio{f' of {drift.rule}' if drift.rule else ''} has drifted from "
            f"{drift.written_ratio:.2%} to {drift.recent_ratio:.2%}."
        )
        found.append(Need(gate, "drift", text, [f"qgate thresholds {gate}"]))
    if status.run_state == "never_run":
        found.append(Need(gate, "never run", "It has not run on this target.", [f"qgate run {gate}"]))
    return found
