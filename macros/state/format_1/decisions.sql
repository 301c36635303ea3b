{# The writes that carry over entries, and what people decided. They follow those of `records_of_format_1`. #}
{% macro decisions_of_format_1(gate, old) %}
  {% set latest %}
    (select c.* from {{ old.state.corrections }} c
     join (select qgate_entry_id, max(qgate_revision) as revision from {{ old.state.corrections }} c group by 1) l
       on l.qgate_entry_id = c.qgate_entry_id and l.revision = c.qgate_revision)
  {% endset %}
  {% set patches = qgate.keys_of_patches(old, latest) if old.key else none %}
  {% set ranks = qgate.ranks_of_format_1(old, patches) if old.key else none %}
  {{ return([qgate.carried_table(gate, old, 'raw'), qgate._carried_entries(gate, old, ranks),
             qgate._carried_corrections(gate, old, patches)]
    + (qgate.marks_of_format_1(gate, old, patches, ranks) if old.key else qgate._carried_lines(gate, old, latest))) }}
{% endmacro %}


{% macro _carried_entries(gate, old, ranks) %}
  {# A deleted entry has no id, and so nothing links its row to its correction. As a dropped one, that row stays out. #}
  {% set is_unlinked = "o.entry_id is null and o.state = 'restored' and not "
    ~ qgate.is_among('o.fingerprint', 'select qgate_fingerprint from ' ~ old.state.corrections ~ ' c') %}
  {% set values = {
    'state': 'case when ' ~ is_unlinked ~ " then 'dropped' else o.state end", 'patch_id': 'null', 'bars_key': 0,
    'batch': 'case when o.batch is not null then coalesce(b.batch, o.batch) end', 'overtaken': 0} %}
  {% if ranks %}
    {% do values.update(seq='coalesce(r.seq, o.seq)', ord='coalesce(r.ord, o.ord)',
      overtaken='coalesce(r.overtaken, 0)') %}
  {% endif %}
  {% set joins %}
    left join (select seq, max(batch) as batch from {{ gate.state.batches }} b group by seq) b on b.seq = o.seq
    {% if ranks %} left join {{ ranks }} r on r.entry_id = o.entry_id {% endif %}
  {% endset %}
  {{ return(qgate.carried_table(gate, old, 'entries', values, joins)) }}
{% endmacro %}


{#
  A correction of format 1 was a whole row. As a patch it changes the cells in which it differs from the raw row or, if
  that is erased, all of them. Its number 0 says that the fact which it replaced was not saved. One that is no
  longer its key's fact gets -1, and so loses to the one that is.

  It fits other versions of its key only if none has come since: those were judged without it, and stay as they are.
#}
{% macro _carried_corrections(gate, old, patches) %}
  {% set sql, cells, changed = qgate.dialect(), [], [] %}
  {% set failed = "e.reasons || ',' || coalesce(o.qgate_waived, '')" %}
  {# An entry that a rival joined later did not gain the reason, but its correction overruled that rival all the
     same. #}
  {% set is_choice = qgate.has_reason('e.reasons', 'duplicate_key') ~ ' or rival.row_key is not null' %}
  {% for column in old.columns %}
    {% set came = 'r.' ~ column.quoted %}
    {% set differs = 'not ' ~ sql.equal.format(
      qgate.raw_text(came), qgate.raw_text(qgate.raw_in_utc(old, column.name, 'o'))) %}
    {% set reads = [differs] + ([is_choice] if column in old.content else []) %}
    {% for check in old.checks if column.name in check.reads %}
      {% do reads.append(qgate.has_reason(failed, check.name)) %}
    {% endfor %}
    {% do cells.append('case when ' ~ reads | join(' or ') ~ ' then '
      ~ qgate.cell_item(column, 'o.qgate_entry_id', came) ~ " else '' end") %}
    {% set is_changed = 'r.qgate_entry_id is ' ~ ('null or ' if column in old.content else 'not null and ') ~ differs %}
    {% do changed.append('case when ' ~ is_changed ~ " then '," ~ column.number ~ "' else '' end") %}
  {% endfor %}

  {% set came_as = 'coalesce(e.fingerprint, o.qgate_fingerprint)' %}
  {% set values = {
    'qgate_key': 'p.row_key' if patches else came_as, 'qgate_came_as': came_as, 'qgate_posts_as': 'o.qgate_fingerprint',
    'qgate_line': 'coalesce(e.occurrence, o.qgate_occurrence)', 'qgate_is_unlanded': 0, 'qgate_erased_at': 'null',
    'qgate_number': 'p.is_posted - 1' if patches else 0,
    'qgate_cells': 'null' if not patches else 'case when e.overtaken = 0 and r.qgate_entry_id is not null then nullif('
      ~ qgate._concat(cells, sql) ~ ", '') end",
    'qgate_changed': qgate._concat(changed, sql), 'qgate_came_ord': qgate._order_of_raw_row(old, failed),
    'qgate_is_live': 'case when o.qgate_revision = max(o.qgate_revision) over (partition by o.qgate_entry_id)'
      ~ ' then 1 else 0 end',
    'qgate_is_choice': 'case when ' ~ is_choice ~ ' then 1 else 0 end'} %}
  {% set joins %}
    left join {{ gate.state.entries }} e on e.entry_id = o.qgate_entry_id
    left join {{ gate.state.raw }} r on r.qgate_entry_id = o.qgate_entry_id
    left join (select distinct row_key, closed_at from {{ gate.state.entries }} e where overruled = 1) rival
      on rival.row_key = e.row_key and rival.closed_at = e.closed_at
    {% if patches %} left join {{ patches }} p on p.entry_id = o.qgate_entry_id {% endif %}
  {% endset %}
  {{ return(qgate.carried_table(gate, old, 'corrections', values, joins)) }}
{% endmacro %}

{# Format 1 wrote a corrected order over the entry's own. One that `failed` a check did not count. #}
{% macro _order_of_raw_row(old, failed) %}
  {% set order, is_valid = old.order_column, ['1 = 1'] %}
  {% if not order %}
    {{ return('null') }}
  {% endif %}
  {% for check in old.checks if check.column == order.name %}
    {% do is_valid.append('not ' ~ qgate.has_reason(failed, check.name)) %}
  {% endfor %}
  {{ return('case when ' ~ is_valid | join(' and ') ~ ' then '
    ~ qgate.ord_text(old, qgate.value_of_raw(order, 'r.' ~ order.quoted)) ~ ' end') }}
{% endmacro %}


{# A correction posted under its entry's batch. A posting of another batch is a line that upstream fixed too. #}
{% macro _carried_lines(gate, old, latest) %}
  {% set joins %}
    left join (
      select qgate_fingerprint, qgate_occurrence, qgate_seq, min(qgate_entry_id) as entry_id
      from {{ latest }} c group by 1, 2, 3
    ) c on c.qgate_fingerprint = o.fingerprint and c.qgate_occurrence = o.occurrence and c.qgate_seq = o.seq
  {% endset %}
  {{ return([qgate.carried_table(gate, old, 'postings', {'patch_id': 'c.entry_id'}, joins)]
    + ([qgate.carried_table(gate, old, 'arrivals')] if old.batch_column else [])) }}
{% endmacro %}
