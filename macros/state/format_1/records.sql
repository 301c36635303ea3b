{# The writes that carry over what runs recorded. #}
{% macro records_of_format_1(gate, old) %}
  {# A stop goes by the take that recorded it, and so does the decision that follows. #}
  {% set stop %}
    case when o.state in ('stopped', 'accepted', 'rejected')
      then max(case when o.state = 'stopped' then o.take end) over (partition by o.seq order by o.take) end
  {% endset %}
  {% set zero = 'case when o.loaded is not null then 0 end' %}
  {{ return([
    qgate.carried_table(gate, old, 'runs', {'sources': qgate.literal(tojson(qgate.upstream_sources(gate)))}),
    qgate.carried_table(gate, old, 'reasons'),
    qgate.carried_table(gate, old, 'events'),
    qgate.carried_table(gate, old, 'batches', {
      'stop': stop, 'deletion': zero, 'deleted': zero, 'digest': 'null', 'batched_by': 'lower(o.batched_by)',
      'batch': qgate._batch_respelled(old)}),
    qgate._left_out_as_parked(gate, old)]) }}
{% endmacro %}

{# The `batch_text` of the record `o`. Format 1 let the engine print the value: a moment in the session's zone, and on
   SQLite 15 digits of a real, of which `batch_value` has all. #}
{% macro _batch_respelled(old) %}
  {% set column = old.batch_column %}
  {% if column and qgate.dialect().dynamic_types %}
    {% set value = 'qgate_to_float(o.batch_value)' %}
    {% set fits = qgate.kind_of(column.source_type) != 'text' and qgate.as_text(value) ~ ' = o.batch' %}
  {% elif column and (column.source_type | lower).startswith('time') and '[' not in column.source_type %}
    {% set value = 'cast(o.batch as ' ~ column.source_type ~ ')' %}
    {% set day = '[0-9]{4}-[0-9]{2}-[0-9]{2} ' if qgate.kind_of(column.source_type) == 'timestamp' else '' %}
    {% set fits = qgate.matches('o.batch', {'re2': '^' ~ day ~ '[0-9]{2}:[0-9]{2}:[0-9]{2}'}) %}
  {% endif %}
  {{ return('o.batch' if not fits
    else 'case when lower(o.batched_by) = ' ~ qgate.literal(column.label) ~ ' and ' ~ fits
    ~ ' then ' ~ qgate.batch_text(column, value) ~ ' else o.batch end') }}
{% endmacro %}

{# Format 1 kept only the fingerprints of stopped rows, so they are parked as erased ones until the first run.
   Those of a stop that ended with its rows going in are spent. #}
{% macro _left_out_as_parked(gate, old) %}
  {% set rows %}
    {{ old.state.left_out }} l
    join (
      select s.take, s.batched_by, s.recorded_at,
        min(case when later.state = 'succeeded' then later.take end) as taken_in,
        min(case when later.state = 'rejected' then later.take end) as rejected_in
      from {{ old.state.batches }} s
      left join {{ old.state.batches }} later on later.seq = s.seq and later.take > s.take
      where s.state = 'stopped' group by 1, 2, 3
    ) s on s.take = l.take
    where s.taken_in is null or s.rejected_in < s.taken_in
  {% endset %}
  {{ return(qgate.insert_from(gate.state.parked, {
    'qgate_stop': 'l.take', 'qgate_seq': 'case when s.batched_by is not null then l.seq end',
    'qgate_key': 'null' if old.key else 'l.fingerprint', 'qgate_fingerprint': 'l.fingerprint',
    'qgate_basis': 'l.basis', 'qgate_is_new': 1,
    'qgate_parked_at': 's.recorded_at', 'qgate_erased_at': 's.recorded_at'}, rows)) }}
{% endmacro %}
