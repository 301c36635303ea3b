{#
  Corrections and waivers are patches. One applies, whole, to the row that it was made for, and to any version of its
  key that has the same raw values in its `cells`. Those are kept as hashes, since the raw row may be erased.
#}

{# {rows, unpatched}: all that is to be judged, and a work table of the rows as they came, if any may differ. #}
{% macro patch(gate, feed, doubtful) %}
  {% set patchable = feed.patchable + ([] if not doubtful
    else [qgate.raw_rows(qgate.model_raw(gate, 'i'), {'seq': 'i.qgate_seq'}, doubtful ~ ' i')]) %}
  {% set unpatched = none %}
  {% if patchable and (gate.has.patches or gate.meta.bases[1:] or feed.rebuilds) %}
    {% set unpatched = qgate._identified(gate, '(' ~ patchable | join('\nunion all\n') ~ ')') %}
    {% set patchable = [qgate._patched(gate, unpatched)] %}
  {% endif %}
  {% set rows = patchable + feed.stored + (qgate.rows_to_keep(gate, feed, unpatched) if feed.rebuilds else []) %}
  {{ return({'rows': '(' ~ rows | join('\nunion all\n') ~ ')' if rows else none, 'unpatched': unpatched}) }}
{% endmacro %}

{# Raw rows with what patches know them by: `row_key`, `fingerprint` and, in a ledger, `line`. #}
{% macro _identified(gate, rows) %}
  {% set index = gate.row_column %}
  {% set sql %}
    with identified as (
      select p.{{ (qgate.row_defaults() | list + qgate.numbered(gate.columns, 'r')) | join(', p.') }},
        coalesce(p.came_as, p.fingerprint) as fingerprint, coalesce(p.came_basis, p.basis) as basis,
        {{ qgate.key_text(gate, qgate.numbered(gate.key_columns, 'p.v')) }} as own_key,
        {{ 'p.v' ~ index.index if index and index.kind == 'integer' else 'p.seq' }} as row_index
      from {{ qgate.fingerprinted(gate, 'converted') }} p
    )
    select i.*, coalesce(own_key, fingerprint) as row_key, {{ '1' if gate.key
      else 'coalesce(known_line, row_number() over (partition by fingerprint, seq, origin order by row_index))' }}
      as line
    from identified i
  {% endset %}
  {{ return(qgate.work(gate, 'unpatched', qgate.with_rowid(
    'with converted as ' ~ qgate.with_values(gate, rows) ~ ' select * from (' ~ sql ~ ') u'), index='row_key')) }}
{% endmacro %}

{% macro _patched(gate, unpatched) %}
  {% set values = {} %}
  {% for name in qgate.row_defaults() %}{% do values.update({name: 'u.' ~ name}) %}{% endfor %}
  {% do values.update(
    came_as='u.fingerprint', came_basis='u.basis', came_id=qgate.as_text('u.rowid'), known_line='u.line') %}
  {% if not gate.has.patches %}
    {{ return(qgate.raw_rows(qgate.numbered(gate.columns, 'u.r'), values, unpatched ~ ' u')) }}
  {% endif %}
  {% set cells = [] %}
  {% for column in gate.columns %}{% do cells.append(qgate.patched_cell(column, 'u.r' ~ column.index)) %}{% endfor %}
  {% set rows %}
    {{ unpatched }} u
    left join {{ qgate.fitting_patches(gate, unpatched) }} fitting on fitting.id = u.rowid
    left join {{ gate.state.corrections }} c on c.qgate_entry_id = fitting.patch_id and c.qgate_is_live = 1
  {% endset %}
  {{ return(qgate.raw_rows(
    cells, dict(values, known_occurrence='c.qgate_occurrence', **qgate.values_of_patch()), rows)) }}
{% endmacro %}

{# Each row's `id`, with the `patch_id` of the latest patch that fits it. #}
{% macro fitting_patches(gate, unpatched) %}
  {% set same = [] %}
  {% for column in gate.columns %}
    {% set item = qgate.cell_item(column, 'c.qgate_entry_id', 'u.r' ~ column.index) %}
    {% do same.append('(not ' ~ qgate.reads_cell(column, 'c.qgate_cells') ~ ' or '
      ~ qgate.position_of(item, 'c.qgate_cells') ~ ' > 0)') %}
  {% endfor %}
  (select id, patch_id from (
     select u.rowid as id, c.qgate_entry_id as patch_id,
       row_number() over (partition by u.rowid order by c.qgate_number desc, c.qgate_entry_id) as place
     from {{ unpatched }} u join {{ gate.state.corrections }} c on c.qgate_key = u.row_key and c.qgate_line = u.line
     where c.qgate_is_live = 1 and (c.qgate_came_as = u.fingerprint
       {%- if gate.key %} or c.qgate_cells is not null and {{ qgate.all_of(same) }}{% endif %})
   ) fits where place = 1)
{% endmacro %}

{# What a raw row takes from the patch `c`, if there is one. #}
{% macro patched_cell(column, raw) %}
  {{ return('case when ' ~ qgate.has_reason('c.qgate_changed', column.number) ~ ' then c.' ~ column.quoted
    ~ ' else ' ~ raw ~ ' end') }}
{% endmacro %}

{# An entry takes a corrected order. This is the one that it had before the patch `c`. #}
{% macro order_as_it_came(gate, ord) %}
  {{ return('case when ' ~ qgate.changes_order(gate) ~ ' then c.qgate_came_ord else ' ~ ord ~ ' end') }}
{% endmacro %}

{% macro changes_order(gate) %}
  {{ return(qgate.has_reason('c.qgate_changed', gate.order_column.number) if gate.order_column else '1 = 0') }}
{% endmacro %}

{% macro values_of_patch() %}
  {{ return({'patch_id': 'c.qgate_entry_id', 'waivers': "coalesce(c.qgate_waived, '')",
             'choice': 'case when c.qgate_is_choice = 1 then c.qgate_number end'}) }}
{% endmacro %}

{# A patch's `cells` are a list of `,<the column's number>:<a hash of its raw value>`. #}
{% macro cell_item(column, entry_id, raw) %}
  {% set hashed = qgate.sha256(entry_id ~ " || coalesce('=' || " ~ qgate.raw_text(raw) ~ ", '')") %}
  {{ return("'," ~ column.number ~ ":' || substr(" ~ hashed ~ ', 1, 16)') }}
{% endmacro %}

{% macro reads_cell(column, cells) %}
  {{ return('(' ~ qgate.position_of("'," ~ column.number ~ ":'", cells) ~ ' > 0)') }}
{% endmacro %}
