{# The order of the queue: nearest expiry first, then oldest. Each part of it follows an index of `entries`. #}

{% macro queue_index(gate) %}
  {{ return(qgate.create_index(gate.home, gate.prefix ~ 'entries', gate.prefix ~ 'entries_expiry',
    'is_open, held_until, created_at, since, seq, row_index, entry_id') if gate.retention else []) }}
{% endmacro %}

{# For a gate that has gained `retention`. Even `if not exists` may be for the table's owner alone. #}
{% macro ensure_queue_index(gate) %}
  {% set statements = qgate.queue_index(gate) %}
  {% do qgate.execute_all(gate, statements)
    if statements and not qgate.existing_tables(gate.home, [gate.prefix ~ 'entries_expiry']) %}
{% endmacro %}

{# A query for one page of the entries that meet `condition`, in order. `limit` may be none. #}
{% macro queue(gate, condition, limit=none, offset=0) %}
  {% set oldest = 'since, seq, row_index, entry_id' %}
  {% set limit = 10 ** 9 if limit is none else limit %}
  {% set entries = gate.state.entries ~ ' e where ' ~ condition %}
  {% if gate.retention %}
    {% set start = qgate.days_before('held_until', gate.retention.redact_after_days) %}
    {% set order = 'clock_start, ' ~ oldest %}
    {% set ids %}
      select * from (
        select created_at as clock_start, {{ oldest }} from {{ entries }} and held_until is null
        order by held_until, created_at, {{ oldest }} {{ qgate.page_clause(limit + offset, 0) }}
      ) unheld
      union all
      select case when {{ start }} > created_at then {{ start }} else created_at end, {{ oldest }}
      from {{ entries }}
        and held_until > {{ qgate.time_literal(modules.datetime.datetime.fromtimestamp(0, modules.pytz.utc)) }}
    {% endset %}
  {% else %}
    {% set order, ids = oldest, 'select ' ~ oldest ~ ' from ' ~ entries %}
  {% endif %}
  select e.* from (select * from ({{ ids }}) q order by {{ order }} {{ qgate.page_clause(limit, offset) }}) q
  join {{ gate.state.entries }} e on e.entry_id = q.entry_id
  order by q.{{ order | replace(', ', ', q.') }}
{% endmacro %}

{% macro count_entries(gate, condition, at_most=none) %}
  {{ return(qgate.count_rows('(select 1 as one from ' ~ gate.state.entries ~ ' e where ' ~ condition
    ~ ('' if at_most is none else ' ' ~ qgate.page_clause(at_most, 0)) ~ ') e')) }}
{% endmacro %}

{# How many entries there are for each value of a column and each set of reasons. #}
{% macro grouped_entries(gate, condition, column) %}
  {% set is_own = column in ('batch', 'state', 'reason') and column not in (gate.key + gate.keep) | map('lower') %}
  select {{ {'reason': 'e.reasons'}.get(column, 'e.' ~ column) if is_own else qgate.json_field(
    'e.labels', qgate.label_name(gate, column)) }} as shared,
    e.reasons, count(*) as total
  from {{ gate.state.entries }} e where {{ condition }}
  group by 1, 2
{% endmacro %}
