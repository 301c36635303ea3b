"""The way back for quarantined rows: export them, correct them, and post them or send them upstream."""

from dbt_qgate.corrections.exporting import Exported, export, return_entries
from dbt_qgate.corrections.posting import correct, fix, reinsert, restore
from dbt_qgate.corrections.results import OUTCOMES, Change, Reinsertion, RowOutcome
from dbt_qgate.corrections.reversing import Evicted, Undone, evict, undo

__all__ = [
    "OUTCOMES",
    "Change",
    "Evicted",
    "Exported",
    "Reinsertion",
    "RowOutcome",
    "Undone",
    "correct",
    "evict",
    "export",
    "fix",
    "reinsert",
    "restore",
    "return_entries",
    "undo",
]
