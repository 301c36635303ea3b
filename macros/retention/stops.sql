{# The rows of a stop follow the clock and the holds of entries. #}

{# A query for each `stop` all of whose rows have expired. #}
{% macro expired_stops(gate) -%}
  select qgate_stop as stop from {{ gate.state.parked }} k
  group by qgate_stop having count(*) = count(case when {{ qgate.parked_has_expired(gate) }} then 1 end)
{%- endmacro %}

{# As an open entry is dropped when it expires, a waiting stop is rejected. Returns the gate as that leaves it. #}
{% macro reject_expired_stops(gate) %}
  {% set records = qgate.work(gate, 'records', 'select * from ' ~ qgate.latest_batches(gate)
    ~ " b where state = 'stopped' and seq > 0 and stop in (" ~ qgate.expired_stops(gate) ~ ')') %}
  {% set count = qgate.count_rows(records) %}
  {% do qgate.apply(gate, [qgate.record_decision(gate, records, 'rejected', none, 'its rows expired')]) if count %}
  {{ return(dict(gate, last_take=gate.last_take + count)) }}
{% endmacro %}

{# Expired rows can still be taken from a source table of the user's own, which qgate does not erase from. #}
{% macro refuse_expired_stop(gate, stop) %}
  {% if qgate.any_rows('(' ~ qgate.expired_stops(gate) ~ ') s where stop = ' ~ stop | int)
    and qgate.landed_tables(qgate.upstream_sources(gate)) %}
    {% do qgate.refuse(gate, 'the rows of that batch have expired', 'Have upstream send them again, in a new file.') %}
  {% endif %}
{% endmacro %}

{# Writes to follow those of a run, if it takes rows out of `parked`. An entry that it makes of one, or the same row
   parked anew, keeps its time of arrival and its hold. #}
{% macro keep_clocks(gate, feed) %}
  {% set clocks = feed.unparked and qgate.work_unless_empty(gate, 'clocks',
    'select qgate_fingerprint as fingerprint, min(qgate_parked_at) as came_at, max(qgate_held_until) as held_until'
    ~ ' from ' ~ gate.state.parked ~ ' k where ' ~ qgate.is_unparked(feed) ~ ' group by 1', 'fingerprint') %}
  {{ return([] if not clocks else [
    qgate.update_from(gate.state.entries,
      {'created_at': 'p.came_at', 'held_until': 'coalesce(t.held_until, p.held_until)'}, clocks,
      't.fingerprint = p.fingerprint and t.created_at = ' ~ gate.now),
    qgate.update_from(gate.state.parked,
      {'qgate_parked_at': 'p.came_at', 'qgate_held_until': 'coalesce(t.qgate_held_until, p.held_until)'}, clocks,
      't.qgate_fingerprint = p.fingerprint and t.qgate_parked_at = ' ~ gate.now)]) }}
{% endmacro %}

{# Each parked row `r` beside the record `v` of its batch's stopping. #}
{% macro parked_with_records(gate, condition) -%}
  (select * from {{ gate.state.parked }} k where {{ condition }}) r
  join (select stop, seq, min(batch) as batch, min(run) as run from {{ gate.state.batches }} b
        where state = 'stopped' group by 1, 2) v on v.stop = r.qgate_stop and v.seq = coalesce(r.qgate_seq, v.seq)
{%- endmacro %}

{# The numbers of the stops that have a row which fits the `selection`, and whose hold meets `condition`. Parked rows
   have no id, state or reason to be selected by. A stop without a batch value goes by its run. #}
{% macro selected_stops(gate, selection, condition) %}
  {% if not gate.has.parked or selection.ids or selection.reason or selection.would_pass or selection.decided_at
    or selection.state not in (none, 'all', 'open') %}
    {{ return([]) }}
  {% endif %}
  {% set sql %}
    select distinct stop from (
      select r.qgate_stop as stop, '' as entry_id, 1 as is_open, 0 as broken, r.qgate_key as row_key,
        coalesce(v.batch, {{ qgate.as_text('v.run') }}) as batch, r.qgate_held_until as held_until,
        {{ qgate.labels_from(gate, qgate.qualified(gate.label_columns, 'r')) }} as labels
      from {{ qgate.parked_with_records(gate, 'qgate_erased_at is null') }}
    ) e where {{ condition }} and {{ qgate.is_selected(gate, selection, 'all') }}
  {% endset %}
  {{ return(qgate.rows_of(sql) | map(attribute='stop') | map('int') | list) }}
{% endmacro %}
