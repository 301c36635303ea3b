models:
  - name: qgate_status
    description: A row for each gate, as `qgate status` shows it.
    columns:
      - &gate {name: gate, description: The name of the gated model.}
      - {name: run_state, description: "How the last run ended: succeeded, stopped, failed or never_run."}
      - name: data_state
        description: clean; incomplete while an entry or a stopped batch is open; stale once one is older than the gate's limit.
      - {name: open_entries, description: Entries that are held or in review.}
      - {name: stopped_batches, description: Stopped batches that wait for a decision.}
      - {name: oldest_age_runs, description: The age in runs of the oldest open entry or stopped batch. NULL without one.}
      - {name: max_age_runs, description: "The gate's limit on that age, as of this model's last build. NULL with max_age."}
      - {name: oldest_age_seconds, description: "The same age in seconds, by the warehouse's clock."}
      - {name: max_age_seconds, description: "The gate's max_age, as of this model's last build. NULL without one."}
      - {name: oldest_run, description: The run that the oldest one dates from.}
      - {name: last_run, description: The number of the last run that has ended.}
      - {name: last_run_at, description: When it started.}
      - {name: running, description: "1 while a run is in progress, on an engine that can tell."}

  - name: qgate_runs
    description: A row for each routing of a batch, and for each run that failed, as `qgate runs` shows them.
    columns:
      - *gate
      - &run {name: run, description: The number of the gate's run.}
      - &take {name: take, description: "The number of this routing within the gate. With `gate`, it joins qgate_runs to qgate_reasons."}
      - &batch {name: batch, description: "The batch's value, as text."}
      - {name: state, description: "succeeded, stopped or failed."}
      - {name: row_count, description: "The batch's rows. The six fates add up to it, unless the batch stopped."}
      - {name: decided, description: Rows whose entry a person has closed.}
      - {name: seen_again, description: Rows that have an open entry already.}
      - {name: unchanged, description: Rows that the fact table has already.}
      - {name: outdated, description: "Rows with a newer version, or that repeat a row of the batch."}
      - {name: deletion, description: Rows that meet deleted_when and are the newest version of their key.}
      - {name: quarantined, description: Rows that got a new open entry.}
      - {name: loaded, description: Rows inserted into the fact table or updated there.}
      - {name: deleted, description: "Facts that the run deleted, on its last batch. They are no rows of the batch."}
      - {name: failed, description: Failing rows that the gate had not seen before.}
      - {name: judged, description: The rows that `failed` is a share of.}
      - {name: failure_ratio, description: "`failed` over `judged`."}
      - {name: max_ratio, description: The gate's limit on that ratio at the time.}
      - {name: usual, description: 1 if `qgate thresholds` learns from this batch.}
      - {name: cause, description: Why the batch stopped.}
      - {name: decision, description: "What a person decided about the stop: accepted or rejected."}
      - &recorded_at {name: recorded_at, description: When the run recorded it.}

  - name: qgate_reasons
    description: A row for each reason, and each warning, of each routing of a batch.
    columns:
      - *gate
      - *run
      - *take
      - *batch
      - {name: state, description: "The batch's: succeeded or stopped."}
      - {name: reason, description: The name of the rule or check that failed.}
      - {name: is_warning, description: 1 if the rule only warns and the rows were loaded.}
      - {name: row_count, description: Rows not seen before that failed it. A row counts once for each of its reasons.}
      - {name: failure_ratio, description: "`row_count` over the batch's judged rows."}
      - *recorded_at

  - name: qgate_review_metrics
    description: >
      What became of the entries of each reason. A reason whose entries are nearly all restored may be a rule that is
      too strict. Entries that retention has deleted no longer count.
    columns:
      - *gate
      - {name: reason, description: "NULL in the row for the whole gate, where each entry counts once."}
      - {name: entries, description: All entries with this reason. The next seven columns add up to it.}
      - {name: open_entries, description: Held or in review.}
      - {name: restored, description: Corrected or waived by a person.}
      - {name: dropped, description: Dropped by a person.}
      - {name: returned, description: Sent back upstream by a person.}
      - {name: expired, description: Dropped by retention.}
      - {name: superseded, description: Closed by a newer version of the key.}
      - {name: released, description: Passed when judged again.}
      - {name: withdrawn, description: Closed because the source no longer has their rows.}
      - {name: restored_share, description: "`restored` over `restored` plus `dropped`."}
      - {name: median_seconds_to_decision, description: From an entry's creation until a person closed it.}

  - name: qgate_review_days
    description: A row for each day and each state that an entry reached or left on that day.
    columns:
      - *gate
      - {name: day, description: The day in UTC.}
      - {name: state, description: An entry's state.}
      - {name: entered, description: How often an entry reached the state on that day.}
      - {name: entries, description: Entries in the state at the end of that day.}
