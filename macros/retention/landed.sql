{# Erasing from the tables that `qgate load` filled. A user's own source table is never touched. #}

{#
  A transaction of its own. It works from the state alone, so it can be repeated. Adds the relations whose files may
  still hold erased bytes to `to_scrub`. Returns `landed`, the rows that it deleted, and perhaps a `problem`.
#}
{% macro erase_landed(gate, model_sql, to_scrub, known_keys_only=false) %}
  {% set gate = qgate.locked(gate) %}
  {% set sources = qgate.landed_sources(gate) %}
  {% do to_scrub.extend([gate.relation] + sources.landed | map(attribute='relation') | list) %}
  {% set result = {'landed': 0, 'problem': none} %}
  {% if sources.landed %}
    {% set model_sql = model_sql or render(sources.node.raw_code | replace('is_incremental()', 'false')) %}
    {% set selects = qgate.describe(model_sql) | map(attribute='name') | map('lower') | list %}
    {% set needed = gate.meta.described | map(attribute='name') | map('lower') | list
      + (gate.key + gate.keep) | map('lower') | list %}
    {% if needed | reject('in', selects) | list or qgate.bind(gate.spec, gate.meta.described).missing %}
      {% do result.update(problem='its columns have changed since it last ran. Run it') %}
    {% else %}
      {% set gate = dict(qgate.bind_gate(gate, gate.meta.described),
        facts=gate.relation if qgate.kind_of_relation(gate.relation) else none) %}
      {% set narrow = qgate._has_erased_key(gate) if gate.key and (known_keys_only or not gate.has.keyless_entries)
        else '1 = 1' %}
      {% do result.update(qgate._erase_from_sources(gate, model_sql, selects, sources, narrow)) %}
    {% endif %}
  {% endif %}
  {% do qgate.commit(gate) %}
  {% if result.problem %}
    {% do result.update(
      problem=gate.name ~ ': rows that are erased from its state may still be in '
      ~ sources.landed | map(attribute='relation') | join(', ') ~ ', as ' ~ result.problem ~ ', then: qgate retain '
      ~ gate.name) %}
  {% endif %}
  {{ return(result) }}
{% endmacro %}

{# For a run, before its commit: the batches that it took may hold erased rows that upstream sent again.
   Returns true if that must wait until after the commit. #}
{% macro erase_resent_rows(gate, model_sql, committed=false) %}
  {% set taken = gate.state.batches ~ ' b where b.run = ' ~ gate.run
    ~ " and (b.decided + b.outdated > 0 or b.state = 'stopped')" %}
  {% if gate.retention and qgate.any_rows(taken) and qgate.count_entries(gate, 'erased_at is not null', 1) %}
    {% set sources = qgate.landed_sources(gate) %}
    {% set narrow = 'coalesce(' ~ qgate.batch_text(gate.batch_column, 'i.' ~ gate.batch_column.quoted)
      ~ ", '') in (select coalesce(b.batch, '') from " ~ taken ~ ')'
      if gate.batch_column else '1 = 1' %}
    {% for source in sources.landed if not committed and qgate.is_apart(gate, source.relation) %}
      {{ return(true) }}
    {% endfor %}
    {% do qgate._erase_from_sources(gate, model_sql, gate.named, sources, narrow) if sources.landed %}
  {% endif %}
  {{ return(false) }}
{% endmacro %}

{# The sources that feed the gate's model: `landed` by qgate, and how many are `numbered` by a `_row`. #}
{% macro landed_sources(gate) %}
  {% set node = qgate.gate_nodes() | selectattr('name', 'eq', gate.name) | first %}
  {% set lookups = gate.spec.rules | selectattr('type', 'eq', 'references') | map(attribute='to') | list %}
  {% set upstream = [] %}
  {% for id in node.depends_on.nodes %}
    {% set parent = graph.sources.get(id) or graph.nodes[id] %}
    {% set named = {'source': [parent.source_name, parent.name]} if id in graph.sources else {'ref': [parent.name]} %}
    {% do upstream.append(id) if named not in lookups or parent.name in node.raw_code %}
  {% endfor %}
  {% for id in upstream if id in graph.nodes %}
    {% do upstream.extend(graph.nodes[id].depends_on.get('nodes', []) | reject('in', upstream) | list) %}
  {% endfor %}

  {% set found = {'node': node, 'landed': [], 'numbered': 0} %}
  {% for id in upstream if id in graph.sources %}
    {% set source = graph.sources[id] %}
    {% set relation = api.Relation.create(
      database=source.database, schema=source.schema, identifier=source.identifier) %}
    {% set files = qgate._list_of_files(source.identifier) %}
    {% set tables = qgate.existing_tables(relation, [source.identifier, files]) %}
    {% if source.identifier | lower in tables %}
      {% set columns = qgate.describe('select * from ' ~ relation) | map(attribute='name') | map('lower') | list %}
      {% do found.update(numbered=found.numbered + ('_row' in columns)) %}
      {% if files | lower in tables and '_row' in columns %}
        {% do found.landed.append(
          {'relation': relation, 'columns': columns, 'files': relation.incorporate(path={'identifier': files})}) %}
      {% endif %}
    {% endif %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}

{# The name that `qgate load` gives the list of files beside a table that it fills. #}
{% macro _list_of_files(identifier) %}
  {% if identifier.encode() | length <= 50 %}
    {{ return(identifier ~ '__qgate_files') }}
  {% endif %}
  {% set digest = qgate.rows_of('select ' ~ qgate.sha256(qgate.literal(identifier)) ~ ' as digest')[0].digest %}
  {{ return(identifier.encode()[:41].decode('utf-8', 'ignore') ~ '_' ~ digest[:8] ~ '__qgate_files') }}
{% endmacro %}

{# A model that passes on `_batch` and `_row` says where its rows came from. Any other must pass its values on
   unchanged. #}
{% macro _erase_from_sources(gate, model_sql, selects, sources, narrow) %}
  {% set place = 'm.' ~ qgate.quote('_batch') ~ ' as qgate_batch, m.' ~ qgate.quote('_row') ~ ' as qgate_row' %}
  {% set model = '(\n' ~ model_sql ~ '\n) m' %}
  {% set unclear = 'its model does not say which landed row each of its rows is. Select _batch and _row in it, '
    'from that one table' %}
  {% if '_batch' in selects and '_row' in selects and sources.numbered == 1 %}
    {{ return(qgate._delete_landed(
      gate, sources.landed[0], '(select m.*, ' ~ place ~ ' from ' ~ model ~ ')', narrow)) }}
  {% endif %}

  {% set result = {'landed': 0} %}
  {% set picked = gate.columns | map(attribute='quoted') | join(', m.') %}
  {% set retyped = gate.columns | rejectattr('name', 'in', ('_batch', '_row')) | map(attribute='source_type') | select
    | reject('in', (qgate.text_type(), qgate.text_type() | upper)) | list %}
  {% for source in sources.landed if not retyped and not gate.named | reject('in', source.columns) | list %}
    {% set rows = '(select m.' ~ picked ~ ', ' ~ place ~ ' from ' ~ source.relation ~ ' m)' %}
    {% do result.update(landed=result.landed + qgate._delete_landed(gate, source, rows, narrow).landed) %}
  {% endfor %}
  {% set left = qgate.erased_rows(gate, '(select m.*, 0 as qgate_batch, 0 as qgate_row from ' ~ model ~ ')', narrow) %}
  {{ return(dict(result, problem=unclear if qgate.any_rows(left) else none)) }}
{% endmacro %}

{% macro _delete_landed(gate, source, rows, narrow) %}
  {% set erased = qgate.erased_rows(gate, rows, narrow) %}
  {% if not qgate.any_rows(erased) %}
    {{ return({'landed': 0}) }}
  {% endif %}
  {% set batch, row = qgate.quote('_batch'), qgate.quote('_row') %}
  {% set in_batches = ' in (select qgate_batch from ' ~ erased ~ ')' %}
  {# A model may make several rows of one landed row, which must stay until all of them are erased. #}
  {% set sql %}
    select d.*, case when d.parts = w.parts then 1 else 0 end as whole
    from (select x.*, count(*) over (partition by qgate_batch, qgate_row) as parts from {{ erased }} x) d
    join (select qgate_batch, qgate_row, count(*) as parts from {{ rows }} i
          where (qgate_batch, qgate_row) in (select qgate_batch, qgate_row from {{ erased }})
            and qgate_batch {{ in_batches }}
          group by 1, 2) w on w.qgate_batch = d.qgate_batch and w.qgate_row = d.qgate_row
    where (d.qgate_batch, d.qgate_row) in (select {{ batch }}, {{ row }} from {{ source.relation }}
    where {{ batch }} {{ in_batches }})
      and d.qgate_batch in (select batch from {{ source.files }})
  {% endset %}
  {% set found = qgate.work(gate, 'landed', sql) %}
  {% set gone = '(select * from ' ~ found ~ ' where whole = 1)' %}
  {% set counts = qgate.rows_of(
    'select count(case when whole = 1 then 1 end) as gone, count(case when whole = 0 then 1 end) as kept '
    ~ 'from (select distinct qgate_batch, qgate_row, whole from ' ~ found ~ ') f')[0] %}
  {% if counts.gone %}
    {% set writes = [qgate.delete(source.relation, batch ~ in_batches ~ ' and (' ~ batch ~ ', ' ~ row
      ~ ') in (select qgate_batch, qgate_row from ' ~ gone ~ ' g)')] %}
    {% if qgate.is_apart(gate, source.relation) %}
      {# After a kill in between, the batch has another size, and is only taken again. #}
      {% do qgate.checkpoint() %}
      {% do qgate.apply(gate, [writes.pop()]) %}
      {% do qgate.checkpoint() %}
    {% endif %}
    {% do qgate.apply(gate, writes + [
      qgate.delete(gate.state.parked, 'qgate_fingerprint in (select fingerprint from ' ~ gone ~ ' g)'
        if not gate.batch_column
        else '(qgate_fingerprint, qgate_seq) in (select fingerprint, seq from ' ~ gone ~ ' g)'),
      qgate.set_where(
        gate.state.corrections, {'qgate_is_unlanded': 1}, 'qgate_came_as in (select fingerprint from ' ~ gone ~ ' g)'),
      qgate._shrink_batches(gate, gone)]) %}
  {% endif %}
  {{ return({'landed': counts.gone | int, 'shared': counts.kept | int}) }}
{% endmacro %}

{# A run takes a batch again when its size changes, and this change is qgate's own. #}
{% macro _shrink_batches(gate, gone) %}
  {% set sizes = qgate.work(
    gate, 'sizes', 'select take, min(source_rows) - count(*) as remaining from ' ~ gone ~ ' g group by take') %}
  {{ return(qgate.update_from(
    gate.state.batches, {'source_rows': 'p.remaining', 'digest': 'null'}, sizes, 't.take = p.take')) }}
{% endmacro %}
