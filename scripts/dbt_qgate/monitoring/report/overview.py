"""What the overview shows: counts, names of reasons and batches, and no value of a row."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from dbt_qgate.entries.reasons import read_reasons
from dbt_qgate.gates.history import BatchRecord, read_runs
from dbt_qgate.gates.status import Status, read_status
from dbt_qgate.monitoring.report.needs import Need, needs
from dbt_qgate.warehouse import Project, Row, Session
from dbt_qgate.warehouse.state import Gate, bound_gate, readable_gates

SHOWN_BATCHES = 40
SHOWN_DAYS = 14


@dataclass(frozen=True)
class GateOverview:
    status: Status
    needs: list[Need]
    """The most urgent first."""
    batches: list[BatchRecord]
    backlog: dict[str, dict[str, int]]
    """Open entries after each recent run, and now. Each counts once, under all its reasons: "a + b"."""
    review: list[Row]
    """The rows of `qgate_review_metrics`: the whole gate's, then each reason's."""
    days: dict[str, dict[str, int]]
    """How many entries reached each state on each recent day, the latest first."""
    descriptions: dict[str, str]
    """By reason: the rule's description, or else its explanation."""

    @property
    def needs_a_person(self) -> bool:
        return any(need.level != "note" for need in self.needs)


def overview(project: Project, gate: str | None = None) -> list[GateOverview]:
    """One gate, or all of them with the most urgent first."""
    with project.reader() as session:
        gates = [_read(session, each) for each in readable_gates(session, gate)]
    return sorted(gates, key=lambda each: min((need.rank for need in each.needs), default=float("inf")))


def _read(session: Session, gate: Gate) -> GateOverview:
    status = read_status(session, gate)
    backlog: dict[str, Counter[str]] = defaultdict(Counter)
    for query in (
        session.call("backlog_query", gate, SHOWN_BATCHES),
        session.call("open_entries_query", gate),
    ):
        for row in session.query(query):
            moment = f"run {row['run']}" if "run" in row else "now"
            backlog[moment][(row["reasons"] or "").replace(",", " + ")] += int(row["entries"])
    reasons = read_reasons(session, bound_gate(session, gate)) if status.last_run else {}
    days: dict[str, dict[str, int]] = defaultdict(dict)
    for row in session.query(session.call("review_days_query", gate)):
        days[str(row["day"])][row["state"]] = row["entered"]
    review = session.query(session.call("review_metrics_query", gate))
    review.sort(key=lambda row: (-row["open_entries"], -row["entries"], row["reason"] or ""))
    return GateOverview(
        status=status,
        needs=needs(status),
        batches=read_runs(session, gate, last=SHOWN_BATCHES),
        backlog={moment: dict(+counts) for moment, counts in {**backlog, "now": backlog["now"]}.items()},
        review=review,
        days={day: days[day] for day in sorted(days, reverse=True)[:SHOWN_DAYS]},
        descriptions={name: each.description or each.explanation for name, each in reasons.items()},
    )
