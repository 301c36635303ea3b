"""A gate's queue: listing its entries, reviewing them, and their trail."""

from dbt_qgate.entries.access import viewer
from dbt_qgate.entries.listing import (
    Entry,
    Group,
    Page,
    count_entries,
    group_entries,
    list_entries,
    page_of_entries,
)
from dbt_qgate.entries.review import Decision, claim, drop, unclaim
from dbt_qgate.entries.selection import Selection
from dbt_qgate.entries.trail import Event, Failure, Shown, log, show

__all__ = [
    "Decision",
    "Entry",
    "Event",
    "Failure",
    "Group",
    "Page",
    "Selection",
    "Shown",
    "claim",
    "count_entries",
    "drop",
    "group_entries",
    "list_entries",
    "log",
    "page_of_entries",
    "show",
    "unclaim",
    "viewer",
]
