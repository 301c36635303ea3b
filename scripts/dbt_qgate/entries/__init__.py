"""A gate's queue: listing its entries, reviewing them, and their trail."""

from dbt_qgate.entries.access import Viewer, viewer
from dbt_qgate.entries.listing import (
    Entry,
    Group,
    Page,
    Survey,
    count_entries,
    group_entries,
    list_entries,
    page_of_entries,
    survey,
)
from dbt_qgate.entries.review import Decision, claim, drop, unclaim
from dbt_qgate.entries.selection import Selection
from dbt_qgate.entries.trail import Event, Failure, Rival, Shown, log, show
from dbt_qgate.entries.values import Value, offending_values

__all__ = [
    "Decision",
    "Entry",
    "Event",
    "Failure",
    "Group",
    "Page",
    "Rival",
    "Selection",
    "Shown",
    "Survey",
    "Value",
    "Viewer",
    "claim",
    "count_entries",
    "drop",
    "group_entries",
    "list_entries",
    "log",
    "offending_values",
    "page_of_entries",
    "show",
    "survey",
    "unclaim",
    "viewer",
]
