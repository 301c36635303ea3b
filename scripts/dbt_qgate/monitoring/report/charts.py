"""The overview's charts, as inline SVG. They carry no script and no style: style.css colours them."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pygal
from markupsafe import Markup

from dbt_qgate.gates.history import BatchRecord
from dbt_qgate.monitoring.report.overview import GateOverview
from dbt_qgate.output import cell

MOST_REASONS = 5
MOST_AGES = 8
_LABELS = 4
_LABEL_LENGTH = 11


@dataclass(frozen=True)
class Chart:
    svg: Markup
    legend: list[str]
    """The series' names. The stylesheet colours the nth as `color-n`."""


def percent(ratio: float) -> str:
    return f"{ratio * 100:.3g}%"


def failure_ratios(gate: GateOverview) -> Chart | None:
    """Each delivery's failure ratio, the limit that applied to it, and its stop."""
    batches = [b for b in gate.batches if (b.judged or b.state == "stopped") and not b.was_accepted]
    if not batches:
        return None
    limits = [batch.max_ratio or 0 for batch in batches]
    top = max(*limits, *(batch.failure_ratio or 0 for batch in batches))
    chart = _chart(pygal.Line, [batch.batch or f"run {batch.run}" for batch in batches], top or 0.01, percent)
    chart.add("ratio", [_point(batch) for batch in batches], dots_size=3)
    chart.add("limit", limits, show_dots=len(batches) == 1)
    legend = ["failure ratio", "limit", "stopped"]
    stops = [batch for batch in batches if batch.state == "stopped"]
    # Such as one rule's limit, or that of several batches together. The line does not show those.
    others = [batch for batch in stops if (batch.failure_ratio or 0) <= (batch.max_ratio or 0)]
    for marked in ([batch for batch in stops if batch not in others], others):
        chart.add("", [_point(b) if b in marked else None for b in batches], stroke=False, dots_size=5.5)
    return Chart(_svg(chart), legend + ["stopped by another limit"] * bool(others))


def _point(batch: BatchRecord) -> dict[str, Any]:
    ratio = batch.failure_ratio or 0
    what = (
        f"stopped: {batch.cause}"
        if batch.cause
        else f"{batch.failed:,} of {batch.judged:,} fail ({percent(ratio)})"
    )
    return {"value": ratio, "tooltip": cell(f"{batch.batch or 'Batch'}, run {batch.run}: {what}")}


def backlog(gate: GateOverview) -> Chart | None:
    """Open entries by reason after each run, and now. A bar is as high as the queue was long."""
    moments = gate.backlog
    totals = sum(map(Counter, moments.values()), Counter[str]())
    if not totals:
        return None
    ranked = sorted(totals, key=lambda name: (-moments["now"].get(name, 0), -totals[name], name))
    groups = {name: [name] for name in ranked[:MOST_REASONS]}
    if rest := ranked[MOST_REASONS:]:
        groups[rest[0] if len(rest) == 1 else f"{len(rest)} other reasons"] = rest
    top = max(sum(counts.values()) for counts in moments.values())
    chart = _chart(pygal.StackedBar, list(moments), max(top, 4), _count)
    for label, names in groups.items():
        counts = {moment: sum(each.get(name, 0) for name in names) for moment, each in moments.items()}
        chart.add("", [{"value": n, "tooltip": cell(f"{at}: {label} {n:,}")} for at, n in counts.items()])
    return Chart(_svg(chart), list(groups))


def ages(gate: GateOverview) -> Chart | None:
    """Open entries by age. No bar spans the limit, so each is either within it or past it."""
    counts, limit = gate.status.ages, gate.status.last_fresh_age
    if not counts:
        return None
    oldest = max(*counts, MOST_AGES // 2 - 1)
    spans = [*_spans(0, min(limit, oldest)), *_spans(limit + 1, oldest)]
    labels = [str(span[0]) if len(span) == 1 else f"{span[0]}-{span[-1]}" for span in spans]
    totals = [sum(count for age, count in counts.items() if age in span) for span in spans]
    chart = _chart(pygal.StackedBar, labels, max(*totals, 4), _count, every_label=max(map(len, labels)) <= 5)
    for past in (False, True):
        bars = zip(spans, labels, totals, strict=True)
        chart.add(
            "",
            [
                {"value": total, "tooltip": f"age {label}: {total:,}"} if (span[0] > limit) == past else None
                for span, label, total in bars
            ],
        )
    return Chart(_svg(chart), ["within the limit", "stale"])


def _spans(first: int, last: int) -> list[range]:
    width = max(math.ceil((last - first + 1) / (MOST_AGES // 2)), 1)
    return [range(start, min(start + width, last + 1)) for start in range(first, last + 1, width)]


def _count(value: float) -> str:
    return f"{value:,.0f}"


def _chart(
    kind: Any, labels: Sequence[str], top: float, shown: Callable[[float], str], every_label: bool = False
) -> Any:
    magnitude = 10 ** math.floor(math.log10(top / 4))
    step = next(size * magnitude for size in (1, 2, 5, 10) if size * magnitude * 4 >= top * 0.999)
    ticks = [step * n for n in range(math.ceil(top / step - 1e-9) + 1)]
    every = 1 if every_label else math.ceil(len(labels) / _LABELS)
    return kind(
        width=380,
        height=200,
        margin=6,
        margin_right=30 if kind is pygal.Line else 6,
        style=pygal.style.Style(label_font_size=11, major_label_font_size=11),
        css=[],
        js=[],
        no_prefix=True,
        show_legend=False,
        disable_xml_declaration=True,
        truncate_label=-1,
        x_labels=[
            _short(text) if (len(labels) - 1 - at) % every == 0 else "" for at, text in enumerate(labels)
        ],
        y_labels=ticks,
        range=(0, ticks[-1]),
        value_formatter=shown,
    )


def _short(label: str) -> str:
    """Batches' names tend to differ at the end."""
    label = cell(label)
    return label if len(label) <= _LABEL_LENGTH else "…" + label[1 - _LABEL_LENGTH :]


def _svg(chart: Any) -> Markup:
    chart.add_xml_filter(_bare)
    return Markup(chart.render(is_unicode=True))


def _bare(root: Any) -> Any:
    """Keep the drawing. The rest is for pygal's scripts, which a self-contained page does without."""
    for parent in list(root.iter()):
        for child in list(parent):
            unused = child.tag in ("defs", "desc") or "tooltip" in (child.get("class") or "").split()
            if unused or not isinstance(child.tag, str) or (parent is root and child.tag == "title"):
                parent.remove(child)
    root.attrib.pop("id", None)
    return root
