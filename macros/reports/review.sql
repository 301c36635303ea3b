{# How the quarantine is worked off. Unlike the status, these read closed entries too. Deleted ones no longer count. #}

{# A row for each reason, and one for the whole gate, whose reason is NULL. #}
{% macro review_metrics_query(gate) %}
  {% set outcomes = ['open', 'restored', 'dropped', 'returned', 'expired', 'superseded', 'released', 'withdrawn'] %}
  {% set entries -%}
    (select reasons,
       case when is_open = 1 then 'open' when state = 'dropped' and operator is null then 'expired'
         else state end as outcome,
       case when state in ('restored', 'dropped', 'returned') and operator is not null
         then {{ qgate.seconds_between('created_at', 'closed_at') }} end as seconds
     from {{ gate.state.entries }} e where reasons is not null)
  {%- endset %}
  select {{ qgate.literal(gate.name) }} as gate, reason, count(*) as entries,
    {%- for outcome in outcomes %}
    count(case when outcome = '{{ outcome }}' then 1 end) as {{ 'open_entries' if outcome == 'open' else outcome }},
    {%- endfor %}
    cast(count(case when outcome = 'restored' then 1 end) as double precision)
      / nullif(count(case when outcome in ('restored', 'dropped') then 1 end), 0) as restored_share,
    avg(case when 2 * place between decisions and decisions + 2 then cast(seconds as double precision) end)
      as median_seconds_to_decision
  from (
    select reason, outcome, seconds, count(seconds) over (partition by reason) as decisions,
      row_number() over (partition by reason order by seconds nulls last) as place
    from (
      select part.value as reason, e.outcome, e.seconds from {{ entries }} e {{ qgate.join_parts('e.reasons') }}
      union all select null, outcome, seconds from {{ entries }} e
    ) e
  ) ranked
  group by reason
{% endmacro %}

{# A row for each day (UTC) and each state that entries reached or left on it. #}
{% macro review_days_query(gate) %}
  select {{ qgate.literal(gate.name) }} as gate, day, state, entered,
    cast(sum(entered - departed) over (partition by state order by day) as bigint) as entries
  from (
    select day, case when side.arrives = 1 then state else previous end as state,
      count(case when side.arrives = 1 then 1 end) as entered, count(case when side.arrives = 0 then 1 end) as departed
    from (
      select {{ qgate.utc_day('happened_at') }} as day, state,
        lag(state) over (partition by entry_id order by happened_at, case when action in ('quarantined', 'undone')
          then 0 else 1 end) as previous
      from {{ gate.state.events }} v where state is not null and entry_id is not null
    ) v
    cross join (select 1 as arrives union all select 0) side
    where state <> previous or (previous is null and side.arrives = 1)
    group by 1, 2
  ) changes
{% endmacro %}

{# Open entries by their list of reasons after each of the `last` runs that brought rows; NULL where there were none. #}
{% macro backlog_query(gate, last) %}
  select r.run, e.reasons, coalesce(sum(e.entries), 0) as entries
  from (
    select min(run) as run, min(finished_at) as finished_at from {{ gate.state.runs }} r
    where clock is not null group by clock order by clock desc limit {{ last | int }}
  ) r
  left join (
    select reasons, created_at, closed_at, count(*) as entries from {{ gate.state.entries }} e
    where reasons is not null group by reasons, created_at, closed_at
  ) e on e.created_at <= r.finished_at and (e.closed_at is null or e.closed_at > r.finished_at)
  group by r.run, e.reasons
  order by r.run
{% endmacro %}

{# The takes that routed a batch because a person had accepted it. #}
{% macro accepted_takes_query(gate) %}
  select take from (
    select take, state, lag(state) over (partition by seq order by take) as earlier from {{ gate.state.batches }} b
    where seq in (select seq from {{ gate.state.batches }} a where state = 'accepted')
  ) b
  where state = 'succeeded' and earlier = 'accepted'
{% endmacro %}
