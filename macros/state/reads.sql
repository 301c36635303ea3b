{# Queries over the state, for the commands and for models. Age and the data state are derived here, never stored.
   All but `readable` only return SQL text. #}

{# A gate for reading: before its first run, its tables read as empty. #}
{% macro readable(gate) %}
  {% set found = qgate.with_meta(gate) %}
  {{ return(found if found.meta else qgate.without_state(found)) }}
{% endmacro %}

{% macro latest_batches(gate) -%}
  (select * from {{ gate.state.batches }} b
   where take in (select max(take) from {{ gate.state.batches }} l group by seq))
{%- endmacro %}

{# Whether a record is of a batch of today's batch column. #}
{% macro is_of_today(gate) -%}
  (lower(batched_by) = {{ qgate.literal(qgate.batched_by(gate)) }} and seq >= {{ gate.meta.get('first_seq', 1) }})
{%- endmacro %}

{% macro batches_of_today(gate) -%}
  (select * from {{ gate.state.batches }} b where {{ qgate.is_of_today(gate) }})
{%- endmacro %}

{# A row for each stop that waits, with the first of its batches. #}
{% macro waiting_batches(gate) -%}
  (select seq, run, batch, state, cause, since, cast(stopped_rows as bigint) as row_count,
    {{ qgate._clock(gate) }} - since as age_runs
   from (
     select b.*, sum(row_count) over (partition by stop) as stopped_rows, min(seq) over (partition by stop) as first_seq
     from {{ gate.state.batches }} b
     where state in ('stopped', 'accepted')
       and not exists (select 1 from {{ gate.state.batches }} later where later.seq = b.seq and later.take > b.take)
   ) b where seq = first_seq)
{%- endmacro %}

{% macro _clock(gate) -%}
  (select max(clock) from {{ gate.state.meta }} m)
{%- endmacro %}

{# How long ago, by the warehouse's time, the run clock reached each of its values. Without transactions, a run that
   has not ended may have moved the clock already. The machine that ran dbt may be ahead of the warehouse. #}
{% macro clock_ages(gate) -%}
  {%- set seconds = qgate.seconds_between('min(started_at)', qgate.current_moment()) -%}
  (select clock, cast(case when {{ seconds }} > 0 then {{ seconds }} else 0 end as bigint) as age_seconds
   from (
     select coalesce(clock, {{ qgate._clock(gate) }}) as clock, started_at from {{ gate.state.runs }} r
     where clock is not null or run = (select max(run) from {{ gate.state.runs }} l)
   ) r group by clock)
{%- endmacro %}

{% macro entries_with_age(gate) -%}
  (select e.*, case when e.is_open = 1 then {{ qgate._clock(gate) }} - e.since end as age_runs
  from {{ gate.state.entries }} e)
{%- endmacro %}

{# A run is on record as failed until it ends. This is the number of the one that has not ended yet, or 0. #}
{% macro _running(gate) -%}
  (select coalesce(max(run), 0) from (select run, state from {{ gate.state.runs }} r order by run desc limit 1) r
   where state = 'failed' and {{ qgate.run_in_progress(gate) }})
{%- endmacro %}

{# One row. #}
{% macro status_query(gate) %}
  {% set clock = qgate._clock(gate) %}
  {% set max_runs, max_seconds = gate.max_age_runs, gate.get('max_age_seconds') %}
  select {{ qgate.literal(gate.name) }} as gate, coalesce(r.state, 'never_run') as run_state,
    case when s.oldest is null then 'clean'
      {%- if max_seconds %}
      when a.age_seconds > {{ max_seconds }} then 'stale'
      {%- else %}
      when {{ clock }} - s.oldest > {{ max_runs }} then 'stale'
      {%- endif %}
      else 'incomplete' end as data_state,
    s.open_entries, s.stopped_batches, {{ clock }} - s.oldest as oldest_age_runs,
    cast({{ 'null' if max_seconds else max_runs }} as bigint) as max_age_runs,
    a.age_seconds as oldest_age_seconds, cast({{ max_seconds or 'null' }} as bigint) as max_age_seconds,
    (select min(run) from {{ gate.state.runs }} o where o.clock = s.oldest) as oldest_run,
    r.run as last_run, r.started_at as last_run_at, case when {{ qgate._running(gate) }} > 0 then 1
      else 0 end as running
  from (
    select min(since) as oldest, cast(sum(entries) as bigint) as open_entries,
      cast(sum(batches) as bigint) as stopped_batches
    from (
      select min(since) as since, count(*) as entries, 0 as batches from {{ gate.state.entries }} e where is_open = 1
      union all select min(since), 0, count(*) from {{ qgate.waiting_batches(gate) }} b
    ) waiting
  ) s
  left join {{ qgate.clock_ages(gate) }} a on a.clock = s.oldest
  left join (select * from {{ gate.state.runs }} r where run <> {{ qgate._running(gate) }} order by run desc limit 1) r
    on 1 = 1
{% endmacro %}

{% macro waiting_batches_query(gate) %}
  select batch, run, state, row_count, cause, age_runs, a.age_seconds from {{ qgate.waiting_batches(gate) }} b
  left join {{ qgate.clock_ages(gate) }} a on a.clock = b.since order by seq
{% endmacro %}

{# Open entries by their list of reasons and their age. `growth` is the change since the run before the latest one
   that routed rows: a stop says nothing about them. Of the closed entries it reads only those closed since. #}
{% macro open_entries_query(gate) %}
  {% set routed -%}
    (select max(coalesce(clock, {{ qgate._clock(gate) }})) from {{ gate.state.runs }} r where run = (
       select max(run) from {{ gate.state.batches }} b where state = 'succeeded'))
  {%- endset %}
  {% set earlier -%}
    (select min(finished_at) from {{ gate.state.runs }} r where clock = {{ routed }} - 1)
  {%- endset %}
  select reasons, {{ qgate._clock(gate) }} - since as age_runs, a.age_seconds, entries, growth
  from (
    select reasons, since, count(*) as entries, sum(case when created_at > p.earlier then 1 else 0 end) as growth
    from {{ gate.state.entries }} e cross join (select {{ earlier }} as earlier) p
    where is_open = 1 group by reasons, since
  ) e left join {{ qgate.clock_ages(gate) }} a on a.clock = e.since
  union all
  select reasons, null, null, 0, -count(*) from {{ gate.state.entries }} e
  where closed_at > {{ earlier }} and created_at <= {{ earlier }} and reasons is not null group by reasons
{% endmacro %}

{# A condition on `b.take` that keeps the `last` batches, or the last usual ones and all between them. #}
{% macro _among_last(gate, last, usual) -%}
  {%- if last -%}
    b.take >= (select min(take) from (
      select take from {{ gate.state.batches }} l
      where {{ 'usual = 1' if usual else "state in ('succeeded', 'stopped')" }}
      order by take desc limit {{ last | int }}) l)
  {%- else %}1 = 1{% endif %}
{%- endmacro %}

{# A row for each routing of a batch and, in the whole history, for each run that failed. #}
{% macro runs_query(gate, last=none, usual=false) %}
  {% set counts = qgate.fates() + ['deleted', 'failed', 'judged'] %}
  select {{ qgate.literal(gate.name) }} as gate, run, take, batch, state, row_count, {{ counts | join(', ') }},
    cast(failed as double precision) / nullif(judged, 0) as failure_ratio, max_ratio, usual, cause,
    case when state = 'stopped' and next_state in ('accepted', 'rejected') then next_state end as decision, recorded_at
  from (
    select b.*, lead(state) over (partition by seq order by take) as next_state
    from {{ gate.state.batches }} b where {{ qgate._among_last(gate, last, usual) }}
  ) b
  where state in ('succeeded', 'stopped')
  {%- if not last %}
  union all
  select {{ qgate.literal(gate.name) }}, run, null, null, state, 0, {% for _ in counts %}0, {% endfor %}null, null, 0,
    null, null, started_at
  from {{ gate.state.runs }} r where state = 'failed' and run <> {{ qgate._running(gate) }}
  {%- endif %}
{% endmacro %}

{# A row for each reason and each warning of each routing of a batch. #}
{% macro reasons_query(gate, last=none, usual=false) %}
  select {{ qgate.literal(gate.name) }} as gate, b.run, b.take, b.batch, b.state, r.reason, r.is_warning, r.row_count,
    cast(r.row_count as double precision) / nullif(b.judged, 0) as failure_ratio, b.recorded_at
  from {{ gate.state.batches }} b join {{ gate.state.reasons }} r on r.take = b.take
  where {{ qgate._among_last(gate, last, usual) }}
{% endmacro %}
