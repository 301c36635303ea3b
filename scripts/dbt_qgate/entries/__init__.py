"""A gate's queue: listing its entries, reviewing them, and their trail."""

from dbt_qgate.entries.access import viewer
from dbt_qgate.entries.listing import Entry, list_entries
from dbt_qgate.entries.selection import Selection

__all__ = ["Entry", "Selection", "list_entries", "viewer"]
