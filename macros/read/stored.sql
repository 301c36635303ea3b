{# Stored rows as queries in the form that the judging takes. #}

{# The raw rows of the entries `e` that meet `condition`. #}
{% macro rows_of_entries(gate, condition, values={}) %}
  {{ qgate.raw_rows(qgate.qualified(gate.columns, 'r'), dict({
    'origin': "'held'", 'seq': 'e.seq', 'kept_ord': 'e.ord', 'own_entry': 'e.entry_id', 'came_as': 'e.fingerprint',
    'came_basis': 'e.basis', 'known_line': 'e.occurrence'}, **values),
    gate.state.entries ~ ' e join ' ~ qgate.visible_raw(gate) ~ ' where ' ~ condition) }}
{% endmacro %}

{# The open entries that a run judges again, as a list of at most one query. The source speaks for the keys of the
   `batches` that it brings again, and alone can end a tie. #}
{% macro held_rows(gate, feed, batches) %}
  {% set reads_the_world = gate.rules | selectattr('type', 'in', ('references', 'unique', 'sql')) | list
    or gate.rules | selectattr('when') | list %}
  {# Any other rule gives a row the same verdict until it is edited. #}
  {% if not gate.has.open_entries or not reads_the_world and gate.meta.judged_version in (none, gate.version) %}
    {{ return([]) }}
  {% endif %}
  {% set condition = 'e.is_open = 1 and not ' ~ qgate.has_reason('e.reasons', 'duplicate_key') %}
  {% set reread = batches | selectattr('first_take') | selectattr('is_changed') | list %}
  {% if not reread %}
    {{ return([qgate.rows_of_entries(gate, condition)]) }}
  {% endif %}
  {% set comes_again = 'e.seq in (' ~ reread | map(attribute='seq') | join(', ') ~ ')' %}
  {% if gate.key %}
    {% set keys = qgate.selected_keys(gate, qgate.rows_of_batches(gate, feed, reread)) %}
    {% set keys = qgate.work_if_cheap(gate, 'keys', keys, index='row_key') %}
    {% set comes_again = comes_again ~ ' and (e.broken = 1 or coalesce('
      ~ qgate.dialect().among.format('e.row_key', 'select row_key from ' ~ keys ~ ' k') ~ ', false))' %}
  {% endif %}
  {{ return([qgate.rows_of_entries(gate, condition ~ ' and not (' ~ comes_again ~ ')')]) }}
{% endmacro %}


{# A stored value as the source might have spelled it, so that it converts back to itself. #}
{% macro raw_of_fact(column, stored_type, expr) %}
  {% set raw, kind = qgate.raw(dict(column, source_type=stored_type), expr), qgate.kind_of(stored_type) %}
  {% if 'formats' in column.reading and kind in ('date', 'timestamp') %}
    {{ return("'ISO ' || " ~ raw) }}
  {% elif column.reading.get('decimal_mark') == ',' and kind in ('decimal', 'float')
    and not qgate.dialect().dynamic_types %}
    {{ return('replace(' ~ raw ~ ", '.', ',')") }}
  {% endif %}
  {{ return(raw) }}
{% endmacro %}

{# The raw values of the fact `f`. A table that a rebuild reshapes has them beside the converted ones. #}
{% macro fact_cells(gate) %}
  {% set cells = [] %}
  {% for column in gate.columns %}
    {% do cells.append(
      qgate.literal(none) if column.name == '_malformed' else 'f.qgate_r' ~ column.index if gate.is_reshaped
      else qgate.raw_of_fact(column, column.fact_type, 'f.' ~ column.quoted)) %}
  {% endfor %}
  {{ return(cells) }}
{% endmacro %}

{# Some `facts`, each at its rank and with the waivers of its patch. `values` may read that patch, `c`. #}
{% macro rows_of_facts(gate, facts, values={}, cells=none) %}
  {% if gate.key %}
    {% set rank = qgate.rank_of_fact(gate, qgate.key_of_fact(gate, 'f')) %}
    {% set own = {'seq': rank.seq, 'kept_ord': qgate.ord_text(gate, rank.ord)} %}
    {% set rows, patch_id = facts ~ ' f ' ~ rank.joins, rank.patch_id %}
  {% else %}
    {% set own = {'seq': 'f.qgate_seq', 'known_line': 'f.qgate_line'} %}
    {% set rows, patch_id = qgate.posted_lines(gate, facts) ~ ' f', 'f.qgate_patch_id' %}
  {% endif %}
  {% set own, cells = dict(own, origin="'fact'", **qgate.values_of_patch()), cells or qgate.fact_cells(gate) %}
  {% if gate.key and gate.has.patches %}
    {% do own.update(waivers='case when ' ~ qgate._is_as_waived(gate, cells) ~ " then c.qgate_waived else '' end") %}
  {% endif %}
  {{ qgate.raw_rows(cells, dict(own, **values), rows ~ ' left join ' ~ gate.state.corrections
    ~ ' c on c.qgate_entry_id = ' ~ patch_id ~ ' and c.qgate_is_live = 1') }}
{% endmacro %}

{# Something else may have written to a fact, and the waiver of the patch `c` covers only the values that it was for. #}
{% macro _is_as_waived(gate, cells) %}
  {% set same, read = ['c.qgate_waived is not null'], gate.checks | map(attribute='reads') | sum(start=[]) %}
  {% for delivered in gate.delivered or gate.columns if delivered.name in read and delivered.name != '_malformed' %}
    {% set column = gate.named[delivered.name | lower] %}
    {% do same.append(
      '(not ' ~ qgate.reads_cell(delivered, 'c.qgate_cells') ~ ' or c.qgate_erased_at is not null or '
      ~ qgate.same_values(column, qgate.value_of_raw(delivered, 'c.' ~ delivered.quoted),
        qgate.value_of_raw(column, cells[column.index - 1]))
      ~ ')') %}
  {% endfor %}
  {{ return(qgate.all_of(same)) }}
{% endmacro %}

{# A ledger's facts, each with its posting. Identical facts take their postings in the order of their batches. #}
{% macro posted_lines(gate, facts, columns=none) %}
  {% set order = [gate.batch_column, gate.row_column] | select | map(attribute='quoted') | list if not columns %}
  (select n.*, p.occurrence as qgate_line, p.seq as qgate_seq, p.patch_id as qgate_patch_id
   from (
     select f.*, row_number() over (partition by qgate_print {{ 'order by ' ~ order | join(', ') if order }})
       as qgate_copy
     from (select f.*, {{ qgate.fingerprint_of_fact(gate, 'f', columns) }} as qgate_print from {{ facts }} f
           {{ qgate.dialect().evaluate_once }}) f
   ) n
   left join (
     select p.*, row_number() over (partition by fingerprint order by occurrence) as place
     from {{ gate.state.postings }} p
   ) p on p.fingerprint = n.qgate_print and p.place = n.qgate_copy)
{% endmacro %}


{# What a rebuild feeds in beside the source: the facts of corrections that outlast their rows, and the fact of each key
   that might end without a row. `unpatched` has the source's rows that are judged in full. #}
{% macro rows_to_keep(gate, feed, unpatched) %}
  {% set outlasting = qgate.outlasting_patches(gate, feed) %}
  {% set outlasts = 'coalesce(c.qgate_entry_id in ' ~ outlasting ~ ', false)' if outlasting else 'false' %}
  {% if gate.key and gate.facts %}
    {% set keys = [unpatched and 'select row_key from ' ~ unpatched ~ " u where origin = 'source'",
      feed.parked and 'select qgate_key from ' ~ feed.parked ~ ' k',
      outlasting and 'select row_key from ' ~ gate.state.marks ~ ' m where patch_id in ' ~ outlasting]
      | select | list %}
    {% set facts = keys and qgate.work(gate, 'kept', 'select * from ' ~ gate.facts ~ ' f where '
      ~ qgate.dialect().among.format(qgate.key_of_fact(gate, 'f'), keys | join(' union all '))) %}
    {{ return([qgate.rows_of_facts(gate, facts, values={'gives_way': 'case when ' ~ outlasts ~ ' then 0 else 1 end'})]
      if keys else []) }}
  {% elif not outlasting %}
    {{ return([]) }}
  {% endif %}

  {# A ledger's line, like a fact whose table was lost, is taken from its correction. #}
  {% set values = dict(qgate.values_of_patch(), origin="'fact'", seq='p.seq', known_line='c.qgate_occurrence') %}
  {% do values.update(kept_ord='p.ord') if gate.key %}
  {% set rows %}
    {{ gate.state.corrections }} c
    join {{ gate.state.marks if gate.key else gate.state.postings }} p on p.patch_id = c.qgate_entry_id
    where c.qgate_is_live = 1 and c.qgate_erased_at is null and {{ outlasts }}
    {%- if unpatched %} and not {{ qgate.is_among('c.qgate_entry_id',
      'select patch_id from ' ~ qgate.fitting_patches(gate, unpatched) ~ ' fitting') }}{% endif %}
  {% endset %}
  {{ return([qgate.raw_rows(qgate.qualified(gate.columns, 'c'), values, rows)]) }}
{% endmacro %}
