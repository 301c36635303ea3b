{#
  From what a person handed in to whole rows. `request` has

    columns   the gate's columns that the corrections have
    loose     whether NULL and empty text count as one, as in a spreadsheet
    amend     whether a posted correction may be replaced
    action, operator, note, waive
#}

{# An empty work table for Python to fill. `absent` lists, as ',3,5,', the columns that a line leaves out. #}
{% macro stage_corrections(gate, request) %}
  {% set names = ['entry_id', 'absent', 'unreadable'] + qgate.numbered(request.columns, 'c') %}
  {{ return(qgate._staged(gate, 'lines', names)) }}
{% endmacro %}

{# The same, for the lines whose cells Python overrules: `kept` lists the columns that keep their raw values. #}
{% macro stage_overruled_cells(gate) %}
  {{ return(qgate._staged(gate, 'overruled', ['kept', 'refused'], 'line')) }}
{% endmacro %}

{% macro _staged(gate, table, names, index=none) %}
  {% set sql %}
    select cast(null as bigint) as line{% for name in names %}, {{ qgate.literal(none) }} as {{ name }}{% endfor %}
    where 1 = 0
  {% endset %}
  {{ return(qgate.work(gate, table, sql, index)) }}
{% endmacro %}

{# Entries as lines that change nothing. #}
{% macro lines_of_entries(entries) -%}
  (select row_number() over (order by seq, row_index, entry_id) as line, entry_id,
    {{ qgate.literal(none) }} as unreadable from {{ entries }} e)
{%- endmacro %}

{#
  Each line beside its entry, as a work table. `b<i>` is the value that the line starts from, `c<i>` its cell, and
  `d<i>` whether they differ. `barred` is a cause that no cell can remove.
#}
{% macro match_corrections(gate, lines, request) %}
  {% set keys = qgate._entries_by_key(gate, lines, request) %}
  {# A line starts from its row as the judging last saw it or, when it amends, from the posted correction. #}
  {% set from_posting = "e.state = 'restored' and c.qgate_entry_id is not null"
    ~ ('' if request.amend else ' and r.qgate_entry_id is null') %}
  {% set base = {} %}
  {% for column in gate.columns %}
    {% set raw = 'r.' ~ column.quoted %}
    {% do base.update({
      column.index: raw if not gate.has.patches
      else 'case when ' ~ from_posting ~ ' then c.' ~ column.quoted ~ ' when e.is_open = 1 then '
        ~ qgate.patched_cell(column, raw) ~ ' else ' ~ raw ~ ' end'}) %}
  {% endfor %}
  {% set sql %}
    select s.line, e.entry_id, e.is_open, e.overtaken, e.reasons as held_for, e.fingerprint as own_fingerprint,
      e.basis as own_basis, e.occurrence as own_line, e.row_key as own_key, e.broken as own_broken, e.ord as own_ord,
      e.seq as own_seq, case when s.entry_id is null then 1 else 0 end as by_key,
      c.qgate_entry_id as patch_id, c.qgate_revision as patch_revision, c.qgate_posts_as as posted_as,
      case when e.is_open = 1 then c.qgate_waived end as waived_before,
      {{ 'coalesce(revised.revision, 0)' if gate.has.patches else 0 }} as revision,
      case
        when s.unreadable is not null then 'unreadable'
        {% if keys %} when k.line is not null and k.entry_id is null then 'several' {% endif %}
        when e.entry_id is null then case when s.entry_id is null then 'unknown_key' else 'unknown' end
        when e.state = 'restored' then case when c.qgate_erased_at is not null then 'expired' end
        when e.is_open = 0 then e.state
        when r.qgate_entry_id is null then 'expired'
        {% if request.operator %}
        when {{ qgate.refusal('e', request.operator) }} = 'claimed' then 'claimed'
        when {{ qgate.has_claimed_rival(gate, request.operator) }} then 'rival_claimed'
        {% endif %}
      end as barred
      {%- for index, value in base.items() %}, {{ value }} as b{{ index }}{% endfor %}
      {%- for column in request.columns %}
        {%- set before, cell = qgate.raw_text(base[column.index]), 's.c' ~ column.index %},
      {{ cell }} as c{{ column.index }},
      case when coalesce({{ before }}, '') = coalesce({{ cell }}, '')
        {%- if not request.loose %} and ({{ before }} is null) = ({{ cell }} is null){% endif %}
        or {{ qgate._is_left_out(column) }} then 0 else 1 end as d{{ column.index }}
      {%- endfor %}
    from {{ lines }} s
    {% if keys %} left join {{ keys }} k on k.line = s.line {% endif %}
    left join {{ gate.state.entries }} e on e.entry_id = {{ 'coalesce(s.entry_id, k.entry_id)' if keys
      else 's.entry_id' }}
    left join {{ qgate.visible_raw(gate) }}
    left join {{ gate.state.corrections }} c
      on c.qgate_entry_id = case when e.is_open = 1 then e.patch_id else e.entry_id end and c.qgate_is_live = 1
    {% if gate.has.patches %}
    left join (select qgate_entry_id, max(qgate_revision) as revision from {{ gate.state.corrections }}
               group by qgate_entry_id) revised on revised.qgate_entry_id = e.entry_id
    {% endif %}
  {% endset %}
  {{ return(qgate.work(gate, 'matched', sql, index='line')) }}
{% endmacro %}

{# Whether the line `s` says nothing about a cell. A file may be from a time when the column was masked. #}
{% macro _is_left_out(column) -%}
  {{ qgate.has_reason('s.absent', column.index) }} or s.c{{ column.index }} = {{ qgate.literal(qgate.mask_mark()) }}
{%- endmacro %}

{#
  The entry of each line that has no entry_id, NULL where several fit; none without such lines.
  A file may be older than its key's open entry, so an entry of the line's own batch goes first, then one that this very
  line has corrected.
#}
{% macro _entries_by_key(gate, lines, request) %}
  {% if not gate.key or gate.key_columns | reject('in', request.columns) | list
     or not qgate.any_rows(lines ~ ' s where entry_id is null') %}
    {{ return(none) }}
  {% endif %}
  {% set values = [] %}
  {% for column in gate.key_columns %}
    {% do values.append(qgate.value_of_raw(column, 's.c' ~ column.index) ~ ' as v' ~ column.index) %}
  {% endfor %}
  {% set keyed = qgate.work(gate, 'keyed',
    'select s.*, ' ~ qgate.key_text(gate, qgate.numbered(gate.key_columns, 's.v')) ~ ' as row_key from (select s.*, '
    ~ values | join(', ') ~ ' from ' ~ lines ~ ' s where entry_id is null) s') %}
  {% set sql %}
    select line, case when is_open = 0 or open_entries = 1 then entry_id end as entry_id from (
      select line, entry_id, is_open, sum(is_open) over (partition by line, same_batch) as open_entries,
        row_number() over (partition by line order by same_batch desc, repeated desc, is_open desc, seq desc,
        entry_id) as place
      from (
        select s.line, e.entry_id, e.is_open, e.seq,
          {% if gate.batch_column in request.columns %} case when e.batch = s.c{{ gate.batch_column.index }} then 1
            else 0 end
          {% else %} 0 {% endif %} as same_batch,
          case when e.entry_id = c.qgate_entry_id
            {%- for column in request.columns if column in gate.content and not column.in_key %}
              {%- set cell = 's.c' ~ column.index %}
            and (coalesce({{ qgate.raw_text('c.' ~ column.quoted) }}, '') = coalesce({{ cell }}, '')
              or {{ qgate._is_left_out(column) }}
              or {{ qgate.value_of_raw(column, 'c.' ~ column.quoted) }} = {{ qgate.value_of_raw(column, cell) }})
            {%- endfor %} then 1 else 0 end as repeated
        from {{ keyed }} s
        join {{ gate.state.entries }} e on e.row_key = s.row_key and e.entry_id is not null
        left join {{ gate.state.corrections }} c on c.qgate_entry_id = e.entry_id
      ) candidates
    ) ranked
    where place = 1
  {% endset %}
  {{ return(qgate.work(gate, 'keys', sql, index='line')) }}
{% endmacro %}

{# A query for each column in which cells differ. #}
{% macro changed_cells(matched, request) %}
  {% set totals, queries = [], [] %}
  {% for column in request.columns %}
    {% do totals.append('max(d' ~ column.index ~ ') as d' ~ column.index) %}
  {% endfor %}
  {% set found = qgate.rows_of('select ' ~ totals | join(', ') ~ ' from ' ~ matched ~ ' where barred is null')[0]
    if totals
    else {} %}
  {% for column in request.columns if found['d' ~ column.index] %}
    {% set sql %}
      select line, {{ column.index }} as place, {{ qgate.raw_text('b' ~ column.index) }} as was,
        c{{ column.index }} as cell,
        held_for, by_key, is_open
      from {{ matched }} where d{{ column.index }} = 1 and barred is null
    {% endset %}
    {% do queries.append(sql) %}
  {% endfor %}
  {{ return(queries) }}
{% endmacro %}

{# {lines, rows}: the matched lines with what bars them, and a query for the corrected rows of the others.
   A malformed row stays one until a person fills in a cell. #}
{% macro corrected_lines(gate, matched, overruled, request) %}
  {% set edited, of_content, of_key, cells = {}, [], [], [] %}
  {% for column in request.columns %}
    {% set test = 'm.d' ~ column.index ~ ' = 1'
      ~ (' and not coalesce(' ~ qgate.has_reason('o.kept', column.index) ~ ', false)' if overruled else '') %}
    {% do edited.update({column.index: test}) %}
    {% do of_content.append(test) if column in gate.content %}
    {% do of_key.append(test) if column.in_key %}
  {% endfor %}
  {% for column in gate.columns %}
    {% set base = 'm.b' ~ column.index %}
    {% do cells.append(
      'case when ' ~ edited[column.index] ~ ' then m.c' ~ column.index ~ ' else ' ~ base ~ ' end'
        if column.index in edited
      else 'case when not (' ~ of_content | join(' or ') ~ ') then ' ~ base ~ ' end'
        if column.name == '_malformed' and of_content
      else base) %}
  {% endfor %}
  {% set barred = 'coalesce(m.barred, ' ~ ('o.refused' if overruled else 'null') ~ ('' if not of_key
    else ', case when m.own_broken = 1 and (' ~ of_key | join(' or ') ~ ") then 'broken_key' end") ~ ')' %}
  {% set lines = matched ~ ' m' ~ (' left join ' ~ overruled ~ ' o on o.line = m.line' if overruled else '') %}
  {% set values = {'origin': "'decision'", 'seq': 'm.own_seq', 'kept_ord': 'm.own_ord', 'own_entry': 'm.entry_id',
    'came_as': 'm.own_fingerprint', 'came_basis': 'm.own_basis', 'came_id': qgate.as_text('m.line'),
    'known_line': 'm.own_line', 'patch_id': 'm.entry_id',
    'waivers': qgate.literal(request.waive | join(',')) ~ " || coalesce(',' || m.waived_before, '')"} %}
  {% set names = 'line entry_id is_open overtaken by_key own_key own_broken own_ord own_seq posted_as '
    'revision'.split() %}
  {{ return({'lines': '(select m.' ~ names | join(', m.') ~ ', ' ~ barred ~ ' as barred from ' ~ lines ~ ')',
             'rows': qgate.raw_rows(cells, values, lines ~ ' where ' ~ barred ~ ' is null')}) }}
{% endmacro %}
