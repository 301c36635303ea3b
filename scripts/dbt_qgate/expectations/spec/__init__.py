"""expectations.yml: its settings, and reading it strictly."""

from dbt_qgate.expectations.spec.loading import check_document, load_expectations
from dbt_qgate.expectations.spec.models import Column, Examples, Gate, Limit, Retention, Rule, Stop

__all__ = [
    "Column",
    "Examples",
    "Gate",
    "Limit",
    "Retention",
    "Rule",
    "Stop",
    "check_document",
    "load_expectations",
]
