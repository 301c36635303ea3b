"""The gates' status for other people and programs: metrics, and a report."""
