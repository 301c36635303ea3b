"""The way into a dbt project and its warehouse. Only this and the plugin touch dbt's internals."""

from dbt_qgate.warehouse.project import Project
from dbt_qgate.warehouse.session import Row, Session

__all__ = ["Project", "Row", "Session"]
