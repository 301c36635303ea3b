{# Queries over the state, for the commands and for models. Age and the data state are derived here, never stored. #}

{# A gate for reading: before its first run, its tables read as empty. #}
{% macro readable(gate) %}
  {% if not qgate.read_meta(gate) %}
    {% do qgate.without_state(gate) %}
  {% endif %}
  {{ return(gate) }}
{% endmacro %}

{% macro latest_batches(gate) -%}
  (select * from {{ gate.state.batches }} b
   where take in (select max(take) from {{ gate.state.batches }} l group by seq))
{%- endmacro %}

{% macro waiting_batches(gate) -%}
  (select b.*, {{ qgate._clock(gate) }} - b.since as age_runs from {{ qgate.latest_batches(gate) }} b where state in ('stopped', 'accepted'))
{%- endmacro %}

{% macro _clock(gate) -%}
  (select max(clock) from {{ gate.state.meta }} m)
{%- endmacro %}

{% macro entries_with_age(gate) -%}
  (select e.*, case when e.is_open = 1 then {{ qgate._clock(gate) }} - e.since end as age_runs from {{ gate.state.entries }} e)
{%- endmacro %}

{# One row. #}
{% macro status_query(gate) %}
  select {{ qgate.literal(gate.name) }} as gate, coalesce(r.state, 'never_run') as run_state,
    case when s.oldest is null then 'clean'
      when {{ qgate._clock(gate) }} - s.oldest > {{ gate.max_age_runs }} then 'stale'
      else 'incomplete' end as data_state,
    s.open_entries, s.stopped_batches, {{ qgate._clock(gate) }} - s.oldest as oldest_age_runs, {{ gate.max_age_runs }} as max_age_runs,
    (select min(run) from {{ gate.state.runs }} o where o.clock = s.oldest) as oldest_run,
    r.run as last_run, r.started_at as last_run_at
  from (
    select min(since) as oldest, coalesce(sum(entries), 0) as open_entries, coalesce(sum(batches), 0) as stopped_batches
    from (
      select min(since) as since, count(*) as entries, 0 as batches from {{ gate.state.entries }} e where is_open = 1
      union all select min(since), 0, count(*) from {{ qgate.waiting_batches(gate) }} b
    ) waiting
  ) s
  left join (select * from {{ gate.state.runs }} r order by run desc limit 1) r on 1 = 1
{% endmacro %}

{# A row for each routing of a batch, and for each run that failed. #}
{% macro runs_query(gate) %}
  {% set counts = qgate.fates() + ['failed', 'judged'] %}
  select {{ qgate.literal(gate.name) }} as gate, run, take, batch, state, row_count, {{ counts | join(', ') }},
    max_ratio, usual, cause, case when state = 'stopped' and next_state in ('accepted', 'rejected') then next_state end as decision, recorded_at
  from (select b.*, lead(state) over (partition by seq order by take) as next_state from {{ gate.state.batches }} b) b
  where state in ('succeeded', 'stopped')
  union all
  select {{ qgate.literal(gate.name) }}, run, null, null, state, 0, {% for _ in counts %}0, {% endfor %}null, 0, null, null, started_at
  from {{ gate.state.runs }} r where state = 'failed'
{% endmacro %}
