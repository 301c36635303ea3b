"""The way back for quarantined rows: export them, correct them, and post them or send them upstream."""

from dbt_qgate.corrections.exporting import Exported, export, return_entries
from dbt_qgate.corrections.posting import correct, reinsert, restore
from dbt_qgate.corrections.results import OUTCOMES, Change, Reinsertion, RowOutcome

__all__ = [
    "OUTCOMES",
    "Change",
    "Exported",
    "Reinsertion",
    "RowOutcome",
    "correct",
    "export",
    "reinsert",
    "restore",
    "return_entries",
]
