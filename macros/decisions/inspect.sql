{# Looking at a stop before deciding it. #}

{# Its `counts` and `reasons` as of each batch's latest stopping, its rows' `clock`, and the `looks` at them. #}
{% macro queries_about_stop(gate, stop) %}
  {% set takes = 'select max(take) from ' ~ gate.state.batches ~ " l where state = 'stopped' and stop = " ~ stop | int
    ~ ' group by seq' %}
  {{ return({
    'counts': 'select min(recorded_at) as stopped_at, sum(failed) as failed, sum(judged) as judged from '
      ~ gate.state.batches ~ ' b where take in (' ~ takes ~ ')',
    'reasons': 'select reason, sum(row_count) as total from ' ~ gate.state.reasons
      ~ ' r where is_warning = 0 and take in (' ~ takes ~ ') group by reason order by reason',
    'clock': 'select min(qgate_parked_at) as came_at, max(qgate_held_until) as held_until from ' ~ gate.state.parked
      ~ ' k where ' ~ qgate.rows_of_stop(stop, none),
    'looks': 'select operator, happened_at, note from ' ~ gate.state.events
      ~ " v where action like 'shown%' and entry_id = " ~ qgate.name_in_trail(stop) ~ ' order by happened_at'}) }}
{% endmacro %}

{# Parked rows have no entries, so the stop stands in the trail in their place. #}
{% macro name_in_trail(stop) %}{{ return(qgate.literal('stop ' ~ stop | int)) }}{% endmacro %}

{#
  A work table of a stop's rows as `accept` would judge them: their `reasons`, and each cell as text, `c<index>`.
  It leaves out rows that have expired, and failing ones that the stop did not count. None without rows.
#}
{% macro judge_parked(gate, records) %}
  {% set visible = qgate.parked_is_kept(gate) %}
  {% set rows = gate.state.parked ~ ' k where ' ~ visible ~ ' and ' ~ qgate.rows_of_stop(records[0].stop, none) %}
  {% if not (gate.has.parked and qgate.any_rows(rows)) %}
    {{ return(none) }}
  {% endif %}
  {% set batches = [] %}
  {% for record in records %}
    {% do batches.append(dict(qgate.absent_batch(record), is_parked=true, parked_rows=record.row_count)) %}
  {% endfor %}
  {% set seq = 'coalesce(k.qgate_seq, ' ~ records[0].seq | int ~ ')' %}
  {% set parked = qgate.raw_rows(qgate.qualified(gate.columns, 'k'), {'seq': seq},
    rows ~ ' and ' ~ seq ~ ' in (' ~ batches | map(attribute='seq') | join(', ') ~ ')') %}
  {% set plan = qgate.route(gate, qgate.feed(batches=batches, patchable=[parked])) %}
  {% set sql %}
    select f.reasons, f.seq, r.row_index, r.id
      {%- for column in gate.columns %}, {{ qgate.raw_text('r.r' ~ column.index) }} as c{{ column.index }}{% endfor %}
    from {{ qgate.fated_rows(plan) }} where f.reasons is null or f.is_new
  {% endset %}
  {{ return(qgate.work(gate, 'inspected', sql)) }}
{% endmacro %}

{# Up to `size` failing rows, with every list of reasons in turn, and then as many that pass. #}
{% macro sample_of_parked(gate, parked, size) %}
  select reasons, {{ qgate.numbered(gate.columns, 'c') | join(', ') }} from (
    select p.*, row_number() over (partition by passes order by turn, seq, row_index, id) as place from (
      select p.*, case when reasons is null then 1 else 0 end as passes,
        row_number() over (partition by reasons order by seq, row_index, id) as turn
      from {{ parked }} p
    ) p where turn <= {{ size | int }}
  ) p
  where place <= {{ size | int }} order by passes, seq, row_index, id
{% endmacro %}

{# Queries that give, for each column, the value that most failing rows have, and how many rows of each kind have it. #}
{% macro commonest_values(gate, parked, hidden) %}
  {% set parts = [] %}
  {% for column in gate.content if column.name != '_malformed' and column.name not in hidden %}
    {% set sql %}
      select * from (
        select {{ column.index }} as place, value, count(reasons) as failing, count(*) - count(reasons) as passing
        from (select reasons, {{ qgate.dialect().exact.format('coalesce(c' ~ column.index ~ ", '')") }} as value
              from {{ parked }} p) p
        group by value order by 3 desc, 4, 2 limit 1
      ) commonest
    {% endset %}
    {% do parts.append(sql) %}
  {% endfor %}
  {# A few columns at a time, as Trino limits the stages of a query. #}
  {{ return(parts | batch(20) | map('join', ' union all ') | list) }}
{% endmacro %}
