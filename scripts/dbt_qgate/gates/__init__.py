"""A gate as a whole: running it, its status and history, and its stopped batches."""

from dbt_qgate.gates.running import Check, Run, accept, check, reject, run

__all__ = ["Check", "Run", "accept", "check", "reject", "run"]
