{# Erasing from the tables that `qgate load` filled. A user's own source table is never touched. #}

{#
  A transaction of its own. It works from the state alone, so it can be repeated. Returns the landed `tables`, how many
  rows it deleted from them (`landed`), how many are `shared` with rows that stay, and perhaps a `problem`.

  It first looks for copies that no run has noted, among the rows that `search` names: `all`, those of erased `keys`
  that are still known, or none.
#}
{% macro erase_landed(gate, model_sql, search) %}
  {% set tables = qgate._tables_to_erase_from(gate) %}
  {% set names = tables | map(attribute='name') | list %}
  {% set gate = qgate.locked(dict(gate, erases_from=names)) %}
  {% set result = {'landed': 0, 'shared': 0, 'problem': none} %}
  {% set noted = qgate.literals(tables | map(attribute='noted_as') | sum(start=[''])) %}
  {% do qgate.apply(gate, [qgate.delete(gate.state.places, 'sources not in (' ~ noted ~ ')')]) if gate.has.places %}
  {% if tables %}
    {% set node = qgate.gate_nodes() | selectattr('name', 'eq', gate.name) | first %}
    {% set model_sql = model_sql or render(node.raw_code | replace('is_incremental()', 'false')) %}
    {% set selects = qgate.column_names(model_sql) %}
    {% set bound = qgate.as_last_bound(gate) %}
    {% do result.update(qgate._erase_from_tables(bound, tables, model_sql, selects, search)
      if bound and not bound.named | reject('in', selects) | list
      else {'problem': 'its columns have changed since it last ran. Run it'}) %}
  {% endif %}
  {% do qgate.commit(gate) %}
  {% if result.problem %}
    {% do result.update(problem=gate.name ~ ': rows that are erased from its state may still be in '
      ~ names | join(', ') ~ ', as ' ~ result.problem ~ ', then: qgate retain ' ~ gate.name) %}
  {% endif %}
  {{ return(dict(result, tables=tables | map(attribute='relation') | list)) }}
{% endmacro %}

{# After a run's commit, since gates that read one table would otherwise delete the same row at once. #}
{% macro erase_resent_rows(gate, model_sql) %}
  {% do qgate.in_turn(qgate.erase_landed, dict(gate, run=none, has_hooks=false), model_sql, none) %}
{% endmacro %}

{# The gate with the columns of its last run, and its facts. None if expectations.yml names others by now. #}
{% macro as_last_bound(gate) %}
  {% if not gate.meta.described or qgate.bind(gate.spec, gate.meta.described).missing %}
    {{ return(none) }}
  {% endif %}
  {% set has_facts = qgate.kind_of_relation(gate.relation) and qgate.any_rows(gate.relation) %}
  {{ return(dict(qgate.bind_gate(gate, gate.meta.described), facts=gate.relation if has_facts else none)) }}
{% endmacro %}

{# The landed tables that the model `reads` today, and those that places name. `noted_as` lists those names. #}
{% macro _tables_to_erase_from(gate) %}
  {% set today, tables = qgate.upstream_sources(gate), {} %}
  {% set landed = qgate.landed_tables(today) %}
  {% for table in landed %}
    {% do tables.update({table.name: dict(table, reads=true, noted_as=[tojson([table.source])])}) %}
  {% endfor %}
  {% for row in qgate.rows_of('select distinct sources from ' ~ gate.state.places ~ ' p') %}
    {% set sources = fromjson(row.sources) %}
    {% for table in (landed if sources == today else qgate.landed_tables(sources)) if table.is_sole %}
      {% do tables.setdefault(table.name, dict(table, noted_as=[])).noted_as.append(row.sources) %}
    {% endfor %}
  {% endfor %}
  {{ return(tables.values() | sort(attribute='name')) }}
{% endmacro %}

{% macro _erase_from_tables(gate, tables, model_sql, selects, search) %}
  {% set narrow = '1 = 1' if search == 'all' and gate.has.keyless_entries
    else qgate.has_known_key(gate, 'erased_at is not null') %}
  {% set readings, untraced = {}, [] %}
  {% for table in tables %}
    {% set rows = qgate.readings_of(gate, table, model_sql, selects if table.reads else []) %}
    {# A model that only picks columns hides no row. #}
    {% set is_plain = search and rows.traced and qgate.stable_model(gate, model_sql) %}
    {% for each in [rows.traced, not is_plain and rows.direct] if each and search %}
      {% do qgate.note_places(gate, table, each, narrow) %}
    {% endfor %}
    {% do readings.update({table.name: rows.traced or rows.direct}) if table.reads %}
    {% do untraced.append(table) if table.reads and not rows.traced %}
  {% endfor %}
  {% set unplaced = search and qgate._erased_without_place(gate) %}

  {% set counts, changed = [], [] %}
  {% for table in tables if readings.get(table.name, true) %}
    {% do counts.append(qgate._delete_landed(gate, table, readings.get(table.name))) %}
    {% do changed.append(table.source) if counts[-1].landed %}
  {% endfor %}
  {% do qgate.apply(gate, qgate.save_meta(gate, qgate.after_erasing(gate.meta, changed))) if changed %}

  {% set model = '(select m.*, 0 as qgate_batch, 0 as qgate_row from (\n' ~ model_sql ~ '\n) m)' %}
  {% set problem = 'its model does not say which landed row each of its rows is. Select _batch and _row in it, '
    'from that one table' if untraced and search and qgate._still_selects_erased(gate, model, narrow)
    else 'its model did not say which landed rows {:,} of them were, and no longer selects them. Delete those '
      'yourself, as this is said only once. For the future, select _batch and _row'.format(unplaced) if unplaced %}
  {{ return({'landed': counts | sum(attribute='landed'), 'shared': counts | sum(attribute='shared'),
             'problem': problem or none}) }}
{% endmacro %}

{% macro _still_selects_erased(gate, model, narrow) %}
  {% set rows = qgate.work(gate, 'selected', 'select row_number() over () as qgate_row, '
    ~ qgate.qualified(gate.columns, 'i') | join(', ') ~ ', i.qgate_batch from ' ~ model ~ ' i where ' ~ narrow) %}
  {% set erased = qgate.erased_places(gate, '(select qgate_batch, qgate_row, batch, fingerprint, cast(null as '
    ~ qgate.time_type() ~ ') as noted_at from ' ~ qgate.printed_rows(gate, rows, '1 = 1') ~ ' r)') %}
  {{ return(erased and qgate.any_rows(qgate.rows_at(gate, rows, erased) ~ ' t where in_facts = 0')) }}
{% endmacro %}

{# How many erased rows were never found in a landed table. Nothing more can be done for them, so they are forgotten. #}
{% macro _erased_without_place(gate) %}
  {% set places = gate.state.places %}
  {% set sql %}
    select fingerprint, count(landed_row) as found from {{ places }} p
    where fingerprint in (
      select fingerprint from {{ gate.state.entries }} e where erased_at is not null and state <> 'released'
      union all select qgate_fingerprint from {{ gate.state.parked }} k where qgate_erased_at is not null)
    group by fingerprint having count(landed_row) < count(*)
  {% endset %}
  {% set unplaced = qgate.work_unless_empty(gate, 'unplaced', sql, 'fingerprint') %}
  {% do qgate.apply(gate, [qgate.delete(
    places, 'landed_row is null and fingerprint in (select fingerprint from ' ~ unplaced ~ ' u)')]) if unplaced %}
  {{ return(qgate.count_rows(unplaced ~ ' u where found = 0') if unplaced else 0) }}
{% endmacro %}

{# `rows` is what the model makes of the table today, or none if it reads it no more. #}
{% macro _delete_landed(gate, table, rows) %}
  {% set of_table = 'sources in (' ~ qgate.literals(table.noted_as) ~ ')' %}
  {# A table that was made anew may use a batch's number again. #}
  {% set places %}
    (select p.landed_batch as qgate_batch, p.landed_row as qgate_row, p.batch, p.fingerprint, min(noted_at) as noted_at
     from {{ gate.state.places }} p join {{ table.files }} f on f.batch = p.landed_batch
     where {{ of_table }} and p.noted_at
       >= cast(replace(replace(f.landed_at, 'T', ' '), 'Z', '.000000+00:00') as {{ qgate.time_type() }})
     group by 1, 2, 3, 4)
  {% endset %}
  {% set erased = qgate.erased_places(gate, places) %}
  {% if not erased %}
    {{ return({'landed': 0, 'shared': 0}) }}
  {% endif %}
  {% set today = qgate.rows_at(gate, rows, erased) %}
  {% set fates = qgate.fates_of_places(gate, erased, today) %}
  {% set gone = '(select * from ' ~ fates ~ ' f where goes = 1)' %}
  {% set is_gone = qgate.is_at(qgate.quote('_batch'), qgate.quote('_row'), gone) %}
  {% set counts = qgate.rows_of('select coalesce(sum(goes), 0) as gone, (select count(*) from ' ~ table.name
    ~ ' l where ' ~ is_gone ~ ') as landed, count(case when goes = 0 and made > 1 then 1 end) as shared from '
    ~ fates ~ ' f')[0] %}
  {% if counts.gone %}
    {% set writes = [qgate.delete(table.relation, is_gone)] %}
    {% if qgate.is_apart(gate, table.relation) %}
      {# After a kill in between, the batch has another size, and is only taken again. #}
      {% do qgate.checkpoint() %}
      {% do qgate.apply(gate, [writes.pop()]) %}
      {% do qgate.checkpoint() %}
    {% endif %}
    {% set erased = erased ~ ' e where ' ~ qgate.is_at('qgate_batch', 'qgate_row', gone) %}
    {% do qgate.apply(gate, writes + [
      qgate.delete(gate.state.parked, '(qgate_fingerprint, qgate_seq) in (select fingerprint, seq from ' ~ erased ~ ')'
        if gate.batch_column else 'qgate_fingerprint in (select fingerprint from ' ~ erased ~ ')'),
      qgate.set_where(
        gate.state.corrections, {'qgate_is_unlanded': 1}, 'qgate_came_as in (select fingerprint from ' ~ erased ~ ')'),
      qgate._shrink_batches(gate, today, gone),
      qgate.delete(gate.state.places, of_table ~ ' and ' ~ qgate.is_at('landed_batch', 'landed_row', gone))]) %}
  {% endif %}
  {{ return({'landed': counts.landed | int, 'shared': counts.shared | int}) }}
{% endmacro %}

{# A run takes a batch again when its size changes, and this change is qgate's own. #}
{% macro _shrink_batches(gate, today, gone) %}
  {% set sql %}
    select b.take, case when min(b.source_rows) > count(*) then min(b.source_rows) - count(*) else 0 end as remaining
    from {{ today }} t join {{ qgate.records_of_today(gate) }} b on {{ qgate.same('b.batch', 't.batch') }}
    where {{ qgate.is_at('t.qgate_batch', 't.qgate_row', gone) }} group by b.take
  {% endset %}
  {{ return(qgate.update_from(gate.state.batches, {'source_rows': 'p.remaining', 'digest': 'null'},
    qgate.work(gate, 'sizes', sql), 't.take = p.take')) }}
{% endmacro %}
