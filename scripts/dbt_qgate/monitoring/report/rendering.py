"""The templates, with the filters and charts that they use."""

import jinja2

from dbt_qgate.entries.selection import STATES
from dbt_qgate.monitoring.report import charts
from dbt_qgate.output import cell, time_span


def environment(*loaders: jinja2.BaseLoader) -> jinja2.Environment:
    """An environment that escapes every value. Pass a loader to add templates of your own."""
    found = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*loaders, jinja2.PackageLoader("dbt_qgate.monitoring.report")]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found.filters.update(cell=cell, percent=charts.percent, duration=duration, time_span=time_span)
    found.globals.update(charts=charts, states=STATES, for_a_terminal=True)
    return found


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} s"
