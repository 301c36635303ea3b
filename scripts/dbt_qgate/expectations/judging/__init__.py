"""What the judging macros need worked out beforehand, and the functions that SQLite lacks."""

from dbt_qgate.expectations.judging.formats import check_format
from dbt_qgate.expectations.judging.patterns import check_pattern

__all__ = ["check_format", "check_pattern"]
