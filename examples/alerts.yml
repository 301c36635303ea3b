# Prometheus alert rules over `qgate metrics`. See docs/monitoring.md.
groups:
  - name: qgate
    rules:
      - alert: QgateStale
        expr: qgate_oldest_age_runs > qgate_max_age_runs
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.gate }}: an entry or a stopped batch has waited {{ $value }} runs."
          description: "See: qgate status {{ $labels.gate }}"

      # The same, for a gate with max_age.
      - alert: QgateStaleByTime
        expr: qgate_oldest_age_seconds > qgate_max_age_seconds
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.gate }}: an entry or a stopped batch has waited {{ $value | humanizeDuration }}."
          description: "See: qgate status {{ $labels.gate }}"

      - alert: QgateBatchStopped
        expr: qgate_stopped_batches > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.gate }}: a stopped batch waits to be accepted or rejected."
          description: "See: qgate status {{ $labels.gate }}"

      - alert: QgateRunFailed
        expr: qgate_run_state{state="failed"} == 1
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.gate }}: the last run failed or was killed."

      # A gate that no longer runs may never turn stale. This suits a daily schedule.
      - alert: QgateNotRunning
        expr: time() - qgate_last_run_timestamp_seconds > 26 * 3600
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.gate }} has not run for {{ $value | humanizeDuration }}."
