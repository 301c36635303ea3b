{# Carrying the state over a change to the model. `change` is as fit.sql describes it. #}

{#
  {meta, writes}: the raw columns that the state's tables need for these `described` ones. A column keeps its place in
  `raw_columns`, by which patches know it, and its first name, under which it is fingerprinted.
#}
{% macro raw_column_names(gate, described) %}
  {% set known, first_names, renames = [] + gate.meta.raw_columns, dict(gate.meta.first_names), [] %}
  {% set selected = dict(zip(described | map(attribute='name') | map('lower'), described | map(attribute='name'))) %}
  {% for new, old in gate.renamed.items() if new | lower in selected and old | lower not in selected %}
    {% set places = known | map('lower') | list %}
    {% if old | lower in places %}
      {# A column that has left the model may have had the new name. #}
      {% for at in range(known | length) if places[at] == new | lower %}
        {% do renames.append((at, 'qgate_gone_' ~ at)) %}
      {% endfor %}
      {% do renames.append((places.index(old | lower), selected[new | lower])) %}
      {% do first_names.update({new | lower: first_names.pop(old | lower, old | lower)}) %}
    {% endif %}
  {% endfor %}

  {% set statements, tables = [], qgate.state_tables().items() | selectattr('1.has_rows', 'defined') | list %}
  {% for at, name in renames %}
    {% for table, _ in tables %}
      {% do statements.append(qgate.rename_column(gate.state[table], known[at], name)) %}
    {% endfor %}
    {% do known.pop(at) %}{% do known.insert(at, name) %}
  {% endfor %}
  {% set places = known | map('lower') | list %}
  {% set new = selected.items() | rejectattr('0', 'in', places) | map('last') | list %}
  {% for name, table in tables if new %}
    {% set types = dict(qgate.state_columns(table)) %}
    {% for column in new %}{% do types.update({qgate.quote(column): qgate.raw_type()}) %}{% endfor %}
    {% do statements.extend(qgate.add_columns(gate.state[name], new, qgate.raw_type()) if known
      else qgate.reshape_table(gate.state[name], types) + qgate.state_indexes(gate, name, table)) %}
  {% endfor %}
  {{ return(
    {'meta': {'raw_columns': known + new, 'first_names': first_names}, 'writes': qgate.as_writes(statements)}) }}
{% endmacro %}


{# A work table of the added columns' raw values r<index>, by the `fingerprint` and `line` that their rows had so
   far. #}
{% macro cells_of_new_columns(gate, sql, change) %}
  {% set old, batch = qgate.columns_of_basis(gate, change.old_basis), gate.batch_column %}
  {% set added = qgate.numbered(change.added, 'r') | join(', ') %}
  {% set is_batched = batch and not change.batch %}
  {% set rows %}
    (
      {{ sql }}
    ) m
    {% if is_batched %}
    join (select batch, min(seq) as seq, count(first_take) as takes from {{ qgate.batches_of_today(gate) }} b
          group by batch) b on {{ qgate.same('b.batch', qgate.batch_text(batch, 'm.' ~ batch.quoted)) }}
    {% endif %}
  {% endset %}
  {# A batch that is stopped speaks only for rows that no other has. #}
  {% set raw = qgate.work(gate, 'raw', qgate.raw_rows(qgate.model_raw(gate, 'm'),
    {'seq': 'b.seq', 'gives_way': 'case when b.takes = 0 then 1 else 0 end'} if is_batched else {}, rows)) %}
  {% set in_order = [gate.row_column and 'row_index'] + qgate.numbered(change.added, 'r') %}
  {% set sql %}
    with converted as (
      select a.* {{ qgate.values_of_basis(old, 'a') }} from {{ raw }} a {{ qgate.dialect().evaluate_once }}
    ),
    printed as (
      select seq, gives_way, {{ added }}, {{ qgate.fingerprint(old, 'c') }} as fingerprint
        {{- ', ' ~ qgate.value_of_raw(gate.row_column, 'r' ~ gate.row_column.index) ~ ' as row_index'
          if gate.row_column }}
      from converted c {{ qgate.dialect().evaluate_once }}
    ),
    numbered as (
      select p.*, cast(null as bigint) as ord, row_number() over (
        partition by fingerprint, seq order by {{ in_order | select | join(' nulls first, ') }} nulls first) as line
      from printed p
    )
    select fingerprint, line, {{ added }} from (
      select n.*, row_number() over (partition by fingerprint, line order by gives_way, {{ qgate.by_rank(gate) }})
        as place
      from numbered n
    ) n
    where place = 1
  {% endset %}
  {{ return(qgate.work(gate, 'cells', sql, index='fingerprint')) }}
{% endmacro %}

{% macro fill_new_columns(gate, change, cells) %}
  {% set values = dict(zip(change.added | map(attribute='quoted'), qgate.numbered(change.added, 'p.r'))) %}
  {% set of_entries = '(select e.entry_id, c.* from ' ~ gate.state.entries ~ ' e join ' ~ cells
    ~ ' c on c.fingerprint = e.fingerprint and c.line = e.occurrence)' %}
  {% set writes = [qgate.update_from(gate.state.raw, values, of_entries, 't.qgate_entry_id = p.entry_id')] %}
  {% if gate.has.patches %}
    {% do writes.append(qgate.update_from(
      gate.state.corrections, values, cells, 't.qgate_came_as = p.fingerprint and t.qgate_line = p.line')) %}
  {% endif %}
  {{ return(writes) }}
{% endmacro %}

{# A ledger's facts in the model's shape, each with its posting. A corrected line came as another. #}
{% macro reshaped_lines(gate, shape, change, cells) %}
  {% set rows %}
    {{ qgate.posted_lines(gate, shape.table, change.old_basis.columns) }} f
    {% if cells %}
    left join (select qgate_entry_id as entry_id, qgate_came_as as fingerprint, qgate_line as line
               from {{ gate.state.corrections }} c where qgate_is_live = 1) came on came.entry_id = f.qgate_patch_id
    left join {{ cells }} n on n.fingerprint = coalesce(came.fingerprint, f.qgate_print)
      and n.line = coalesce(came.line, f.qgate_line)
    {% endif %}
  {% endset %}
  {% set new_cells = dict(zip(change.added | map(attribute='index'), qgate.numbered(change.added, 'n.r'))) if cells
    else {} %}
  {{ return(qgate.reshaped_facts(
    gate, shape, rows, new_cells, ['qgate_print', 'qgate_line', 'qgate_seq', 'qgate_patch_id'])) }}
{% endmacro %}


{# Writes that work entries, patches, marks and postings out again. `lines` is from `reshaped_lines`, or none. #}
{% macro carry_state(gate, change, lines) %}
  {% set state, writes = gate.state, [] %}
  {% if change.batch and gate.has.parked %}
    {% do writes.append(qgate.set_where(state.parked, {'qgate_seq': 'null'}, '1 = 1')) %}
  {% endif %}
  {% if change.rank or change.kind or change.basis and not gate.key %}
    {% do writes.append(qgate.delete(state.arrivals)) %}
  {% endif %}
  {% do writes.append(qgate.delete(state.postings)) if change.kind or lines %}
  {% set derives = (change.basis or change.labels) and gate.has.entries %}
  {% set entries = qgate._derived(gate, state.raw ~ ' s') if derives else none %}
  {% set numbers = qgate._renumbered(gate, entries, lines) if not gate.key and change.basis and (entries or lines)
    else none %}

  {% if lines %}
    {% do writes.append(qgate.insert(state.postings, 'fingerprint, occurrence, seq, patch_id',
      'select fingerprint, occurrence, coalesce(seq, 0), patch_id from ' ~ numbers ~ ' n where entry_id is null')) %}
  {% endif %}
  {% if entries %}
    {% set patches = qgate._derived(gate, state.corrections ~ ' s where qgate_is_live = 1') if gate.has.patches
      else none %}
    {% set sql %}
      select j.own_entry as entry_id, j.row_key, j.broken, j.content, {{ qgate.labels(gate, 'j') }} as labels,
        {{ qgate.ord_text(gate, 'coalesce(c.ord, j.ord)' if patches else 'j.ord') }} as ord,
        {{ 'n.occurrence' if numbers else 'cast(null as bigint)' }} as occurrence
      from {{ entries }} j
      {% if patches %} left join {{ patches }} c on c.own_entry = j.own_entry {% endif %}
      {% if numbers %} join {{ numbers }} n on n.entry_id = j.own_entry {% endif %}
    {% endset %}
    {% set derived = qgate.work(gate, 'derived', sql, index='entry_id') %}
    {% set values = {'row_key': 'p.row_key', 'broken': 'p.broken', 'labels': 'p.labels', 'fingerprint': 'p.content',
                     'basis': gate.meta.bases[-1].number, 'occurrence': 'coalesce(p.occurrence, t.occurrence)'} %}
    {% do writes.append(qgate.update_from(state.entries, dict(values, ord='p.ord') if change.rank else values, derived,
      't.entry_id = p.entry_id')) %}
    {% do writes.extend(qgate._carry_patches(gate, patches, derived, numbers)) if patches %}
  {% endif %}

  {% do writes.extend(qgate.relabel_erased(gate)) if change.labels and gate.has.entries and gate.meta.to_rewrite %}

  {% if change.kind and gate.key %}
    {# Identical lines of a ledger are one row under a key. #}
    {% do writes.append(qgate.set_where(state.entries, {'occurrence': 1, 'overtaken': 0}, '1 = 1')) %}
    {% do writes.append(qgate.set_where(state.corrections, {'qgate_line': 1, 'qgate_occurrence': 1}, '1 = 1')) %}
  {% endif %}
  {% if change.rank and gate.key %}
    {# An entry without its raw row is known by its fingerprint alone from now on. #}
    {% do writes.append(qgate.set_where(
      state.entries, {'row_key': "'*'", 'broken': 1, 'ord': 'null'}, 'erased_at is not null')) %}
    {% do writes.append(qgate.set_where(state.corrections, {'qgate_came_ord': 'null'}, '1 = 1')) %}
    {% do writes.append(qgate.set_where(state.replaced, {'qgate_ord': 'null'}, '1 = 1')) %}
    {% set marks = patches and qgate._marks_of_patches(gate, patches, state.postings if change.kind else state.marks) %}
    {% do writes.append(qgate.delete(state.marks)) %}
    {% do writes.append(qgate.insert(state.marks, 'row_key, ord, seq, patch_id, is_deleted', 'select * from ' ~ marks))
      if marks %}
  {% endif %}
  {{ return(writes) }}
{% endmacro %}

{# A work table of the marks of the corrected facts that `posted` lists, under today's key and order. #}
{% macro _marks_of_patches(gate, patches, posted) %}
  {% set sql %}
    select row_key, ord, seq, patch_id, deletes from (
      select c.row_key, {{ qgate.ord_text(gate, 'c.ord') }} as ord, m.seq, m.patch_id, c.deletes,
        row_number() over (partition by c.row_key order by m.seq desc) as place
      from {{ posted }} m join {{ patches }} c on c.own_entry = m.patch_id where c.broken = 0
    ) m where place = 1
  {% endset %}
  {{ return(qgate.work(gate, 'marks', sql)) }}
{% endmacro %}

{# The stored raw rows `s`, judged under today's settings. #}
{% macro _derived(gate, rows) %}
  {{ return(qgate.judge(
    gate, '(' ~ qgate.raw_rows(qgate.qualified(gate.columns, 's'), {'own_entry': 's.qgate_entry_id'}, rows) ~ ')')) }}
{% endmacro %}

{% macro _carry_patches(gate, patches, derived, numbers) %}
  {% set rows %}
    (select c.own_entry as entry_id, c.content, d.content as came_as, d.occurrence as line,
       {# A correction may have changed what is now the key. #}
       case when d.entry_id is null then c.row_key else coalesce(d.row_key, d.content) end as row_key,
       {{ 'n.occurrence' if numbers else 'cast(null as bigint)' }} as occurrence
     from {{ patches }} c left join {{ derived }} d on d.entry_id = c.own_entry
     {% if numbers %}
     left join (select patch_id, max(occurrence) as occurrence from {{ numbers }} n group by patch_id) n
       on n.patch_id = c.own_entry
     {% endif %})
  {% endset %}
  {% set came_as = 'coalesce(p.came_as, t.qgate_came_as)' %}
  {{ return([qgate.update_from(gate.state.corrections, {
    'qgate_key': 'p.row_key' if gate.key else came_as, 'qgate_came_as': came_as, 'qgate_posts_as': 'p.content',
    'qgate_line': 'coalesce(p.line, t.qgate_line)', 'qgate_occurrence': 'coalesce(p.occurrence, t.qgate_occurrence)'},
    rows, 't.qgate_entry_id = p.entry_id and t.qgate_is_live = 1')]) }}
{% endmacro %}

{# A ledger's lines that differed may be identical now, and the other way round. Each keeps its place among its
   twins. #}
{% macro _renumbered(gate, entries, lines) %}
  {% set nothing, parts = qgate.literal(none), [] %}
  {% do parts.append(
    'select ' ~ nothing ~ ' as entry_id, ' ~ qgate.fingerprint_of_fact(gate, 'f')
    ~ ' as fingerprint, qgate_print as old,' ~ ' qgate_line as line, qgate_seq as seq, qgate_patch_id as patch_id from '
    ~ lines ~ ' f')
    if lines %}
  {% do parts.append(
    'select e.entry_id, j.content as fingerprint, e.fingerprint as old, e.occurrence as line, e.seq, ' ~ nothing
    ~ ' as patch_id from ' ~ entries ~ ' j join ' ~ gate.state.entries ~ ' e on e.entry_id = j.own_entry')
    if entries %}
  {{ return(qgate.work(gate, 'numbers',
    'select l.*, dense_rank() over (partition by fingerprint order by line, old) as occurrence' ~ ' from ('
      ~ parts | join(' union all ') ~ ') l',
    index='entry_id')) }}
{% endmacro %}

{# A ledger that takes over a table must know its rows, or it would post them again. #}
{% macro adopt_postings(gate, facts) %}
  {{ return([qgate.insert(gate.state.postings, 'fingerprint, occurrence, seq',
    'select fingerprint, row_number() over (partition by fingerprint), 0 from (select '
      ~ qgate.fingerprint_of_fact(gate, 'f') ~ ' as fingerprint from ' ~ facts ~ ' f ' ~ qgate.dialect().evaluate_once
      ~ ') f')]) }}
{% endmacro %}
