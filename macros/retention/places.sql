{#
  A place is the `_batch` and `_row` of a landed row that an entry or a parked row was made of. It is noted while the
  model that made them is at hand, so that no later edit of the model can hide the landed row.
#}

{# For a run, after its writes. Returns whether its batches may hold erased rows that upstream sent again. #}
{% macro note_places_of_run(gate, model_sql) %}
  {% set taken = gate.state.batches ~ ' b where b.run = ' ~ gate.run ~ ('' if gate.has.parked
    else " and (b.quarantined + b.seen_again + b.decided + b.outdated > 0 or b.state = 'stopped')") %}
  {% set tables = qgate.landed_tables(qgate.upstream_sources(gate)) if qgate.any_rows(taken) else [] %}
  {% set in_batches = 'coalesce(' ~ qgate.batch_text(gate.batch_column, 'i.' ~ gate.batch_column.quoted)
    ~ ", '') in (select coalesce(b.batch, '') from " ~ taken ~ ')' if gate.batch_column else '1 = 1' %}
  {% set narrow = in_batches ~ ('' if gate.has.keyless_entries else ' and ' ~ qgate.has_known_key(gate, 'true')) %}
  {% for table in tables %}
    {% set rows = qgate.readings_of(gate, table, model_sql, gate.named) %}
    {% set seen = rows.traced or rows.direct %}
    {% do qgate._forget_routed_places(gate, table, seen, in_batches) if seen and gate.has.parked %}
    {% do qgate.note_places(gate, table, seen, narrow) if seen %}
    {% do qgate._note_unplaced(gate, table) if loop.last and not rows.traced %}
  {% endfor %}
  {{ return(tables and gate.has.entries and qgate.count_entries(gate, 'erased_at is not null', 1)) }}
{% endmacro %}

{# Notes the places of those `rows` that meet `narrow`, over `i`, and have an entry or are parked. #}
{% macro note_places(gate, table, rows, narrow) %}
  {% set sql %}
    select distinct r.qgate_batch, r.qgate_row, r.batch, r.fingerprint
    from {{ qgate.printed_rows(gate, rows, narrow) }} r
    left join {{ gate.state.places }} p on p.fingerprint = r.fingerprint and p.landed_batch = r.qgate_batch
      and p.landed_row = r.qgate_row and p.sources = {{ qgate._as_sources(table) }}
      and coalesce(p.batch, '') = coalesce(r.batch, '')
    where p.fingerprint is null and r.qgate_row is not null and r.fingerprint in ({{ qgate.held_back(gate) }})
  {% endset %}
  {% set values = {'sources': qgate._as_sources(table), 'landed_batch': 'qgate_batch', 'landed_row': 'qgate_row',
                   'batch': 'batch', 'fingerprint': 'fingerprint', 'noted_at': gate.now} %}
  {% do qgate.apply(gate, [qgate.insert_from(gate.state.places, values, qgate.work(gate, 'places', sql))]) %}
{% endmacro %}

{% macro _as_sources(table) %}{{ return(qgate.literal(tojson([table.source]))) }}{% endmacro %}

{# A query for the fingerprints of all entries and parked rows. #}
{% macro held_back(gate) -%}
  select fingerprint from {{ gate.state.entries }} e union all select qgate_fingerprint from {{ gate.state.parked }} k
{%- endmacro %}

{# A parked row that has since been routed, and got no entry, is good data. #}
{% macro _forget_routed_places(gate, table, rows, in_batches) %}
  {% do qgate.apply(gate, [qgate.delete(gate.state.places, 'sources = ' ~ qgate._as_sources(table)
    ~ ' and (landed_batch, landed_row) in (select qgate_batch, qgate_row from ' ~ rows ~ ' i where ' ~ in_batches ~ ')'
    ~ ' and not ' ~ qgate.is_among(gate.state.places ~ '.fingerprint', qgate.held_back(gate)))]) %}
{% endmacro %}

{# This run's rows whose landed rows were not found get a place without a number, so that erasing can say so. #}
{% macro _note_unplaced(gate, table) %}
  {% set sql %}
    select fingerprint from {{ gate.state.entries }} e where created_at = {{ gate.now }} and erased_at is null
    union select qgate_fingerprint from {{ gate.state.parked }} k where qgate_parked_at = {{ gate.now }}
    except select fingerprint from {{ gate.state.places }} p
  {% endset %}
  {% set values = {'sources': qgate._as_sources(table), 'fingerprint': 'fingerprint', 'noted_at': gate.now} %}
  {% do qgate.apply(gate, [qgate.insert_from(gate.state.places, values, qgate.work(gate, 'unplaced', sql))]) %}
{% endmacro %}

{#
  A list of at most one write, for the stored rows `r` that are about to be erased: the places that they themselves
  name, among the sources of the run `v.run`. It covers rows from before the gate had `retention`.
#}
{% macro note_own_places(gate, rows, values) %}
  {% set stored = dict(zip(gate.meta.raw_columns | map('lower'), gate.meta.raw_columns)) %}
  {% if '_batch' not in stored or '_row' not in stored %}
    {{ return([]) }}
  {% endif %}
  {% set values, is_number = dict(values, sources='runs.sources'), [] %}
  {% for name, column in (('landed_batch', '_batch'), ('landed_row', '_row')) %}
    {% set text = qgate.raw_text('r.' ~ qgate.quote(stored[column])) %}
    {% do values.update({name: 'cast(' ~ text ~ ' as bigint)'}) %}
    {% do is_number.append(qgate.matches(text, {'re2': '^[0-9]{1,18}$'})) %}
  {% endfor %}
  {# An evicted fact is of no run. Its place is certain only if every run has had the same sources. #}
  {% set any_run = 'select case when count(distinct sources) = 1 then max(run) end from ' ~ gate.state.runs ~ ' a' %}
  {{ return([qgate.insert_from(gate.state.places, values, rows ~ ' join ' ~ gate.state.runs
    ~ ' runs on runs.run = coalesce(v.run, (' ~ any_run ~ ')) where ' ~ is_number | join(' and '))]) }}
{% endmacro %}

{# Those of `rows` that meet `narrow`, over `i`, with raw and converted values, their `batch` and `fingerprint`. #}
{% macro printed_rows(gate, rows, narrow) %}
  {% set converted -%}
    (select i.qgate_batch, i.qgate_row, {{ qgate.batch_text(gate.batch_column, 'i.' ~ gate.batch_column.quoted)
         if gate.batch_column else qgate.literal(none) }} as batch,
       {%- for column in gate.columns %}{{ ',' if not loop.first }}
       {{ qgate.raw(column, 'i.' ~ column.quoted) }} as r{{ column.index }},
       {{ qgate.value(column, 'i.' ~ column.quoted) }} as v{{ column.index }}{% endfor %}
     from {{ rows }} i where {{ narrow }} {{ qgate.dialect().evaluate_once }})
  {%- endset %}
  {{ return('(select * from ' ~ qgate.fingerprinted(gate, converted) ~ ' p ' ~ qgate.dialect().evaluate_once ~ ')') }}
{% endmacro %}

{# Spares a keyed gate from fingerprinting the rows `i` whose keys have no parked row, and no entry that meets
   `condition`. #}
{% macro has_known_key(gate, condition) %}
  {% set key = qgate.key_text(gate, qgate.model_key(gate, 'i')) %}
  {% set keys = 'select row_key from ' ~ gate.state.entries ~ ' e where ' ~ condition
    ~ ' union all select qgate_key from ' ~ gate.state.parked ~ ' k' %}
  {{ return('(' ~ key ~ ' is null or ' ~ qgate.dialect().among.format(key, keys) ~ ')' if gate.key else '1 = 1') }}
{% endmacro %}
