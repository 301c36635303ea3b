{# The state's other copies of a row: parked rows, patches, replaced facts and labels. Each is erased by what the state
   says now, so that this can be repeated. #}

{# A transaction of its own. Returns how many parked rows it erased. #}
{% macro erase_copies(gate) %}
  {% set gate = qgate.locked(gate) %}
  {% set gate = qgate.reject_expired_stops(gate) if gate.has.parked else gate %}
  {% set parked = qgate.count_rows(gate.state.parked ~ ' k where ' ~ qgate.parked_is_due(gate)) if gate.has.parked
    else 0 %}
  {% set writes = qgate._erase_parked(gate) if parked else [] %}
  {% set bound = qgate.count_entries(gate, 'erased_at is not null', 1) and qgate.as_last_bound(gate) %}
  {% do writes.extend(qgate._erase_patches(bound)) if bound and gate.has.patches %}
  {% do writes.extend(qgate.relabel_erased(bound)) if bound %}
  {% do qgate.apply(gate, writes + qgate.save_meta(gate, qgate.after_erasing(gate.meta))) if writes %}
  {% do qgate.commit(gate) %}
  {{ return(parked) }}
{% endmacro %}

{# A copy of a dropped row goes with it. In a ledger it must stay, to give later twins their numbers. #}
{% macro parked_is_due(gate) -%}
  qgate_erased_at is null and ({{ qgate.parked_has_expired(gate) }}
  {%- if gate.key %} or not {{ qgate.on_hold(gate, 'qgate_held_until') }} and qgate_fingerprint in (
    select fingerprint from {{ gate.state.entries }} e where erased_at is not null and state = 'dropped')
  {%- endif %})
{%- endmacro %}

{# Their fingerprints stay, and keep them out. #}
{% macro _erase_parked(gate) %}
  {% set due = qgate.parked_is_due(gate) %}
  {{ return(qgate.note_own_places(gate, qgate.parked_with_records(gate, due),
      {'batch': 'v.batch', 'fingerprint': 'r.qgate_fingerprint', 'noted_at': 'r.qgate_parked_at'})
    + [qgate.set_where(gate.state.parked, qgate._without_cells(gate), due)]) }}
{% endmacro %}

{% macro _without_cells(gate) %}
  {% set values = {'qgate_erased_at': gate.now} %}
  {% for name in gate.meta.raw_columns %}{% do values.update({qgate.quote(name): 'null'}) %}{% endfor %}
  {{ return(values) }}
{% endmacro %}

{#
  Once an entry is erased nothing can undo its patch, so the fact that this replaced goes, and so do its ended
  revisions. The row that it posted stays while it is a fact. After that the patch keeps only what it needs to apply
  again: its key, and the cells that a person changed.
#}
{% macro _erase_patches(gate) %}
  {% set state, writes, erased = gate.state, [], qgate._without_cells(gate) %}
  {% set unerased = 'select entry_id from ' ~ state.entries ~ ' e where erased_at is null' %}
  {% set due = qgate.work_unless_empty(gate, 'due', 'select qgate_entry_id from ' ~ state.replaced
    ~ ' s where qgate_erased_at is null and not ' ~ qgate.is_among('s.qgate_entry_id', unerased), none) %}
  {% do writes.append(qgate.set_where(
    state.replaced, erased, 'qgate_entry_id in (select qgate_entry_id from ' ~ due ~ ' d)')) if due %}

  {% set sql %}
    select qgate_entry_id, qgate_revision from {{ state.corrections }} c
    where qgate_erased_at is null and not {{ qgate.is_among('c.qgate_entry_id', unerased) }}
      and not (qgate_is_live = 1 and {{ qgate._is_a_fact(gate) }})
  {% endset %}
  {% set due, values = qgate.work_unless_empty(gate, 'due', sql, none), dict(erased) %}
  {% for name in gate.meta.raw_columns %}
    {% set column, quoted = gate.named.get(name | lower, {}), qgate.quote(name) %}
    {% set is_needed = 'true' if column.in_key else qgate.has_reason('t.qgate_changed', loop.index) %}
    {% do values.update({quoted: 'case when t.qgate_is_live = 1 and ' ~ is_needed ~ ' then t.' ~ quoted ~ ' end'}) %}
  {% endfor %}
  {% do writes.append(qgate.update_from(state.corrections, values, due,
    't.qgate_entry_id = p.qgate_entry_id and t.qgate_revision = p.qgate_revision')) if due %}
  {{ return(writes) }}
{% endmacro %}

{# Whether the row of the patch `c` is in the fact table or, if that was lost, belongs there. #}
{% macro _is_a_fact(gate) %}
  {% if not gate.key %}
    {{ return(qgate.is_among('c.qgate_posts_as', 'select fingerprint from ' ~ gate.state.postings ~ ' p')) }}
  {% endif %}
  {% set marks = gate.state.marks ~ ' m where patch_id is not null' %}
  {% set is_posted = qgate.is_among('c.qgate_entry_id', 'select patch_id from ' ~ marks) %}
  {% set facts = gate.facts and qgate.work(gate, 'facts', 'select ' ~ qgate.fingerprint_of_fact(gate, 'f')
    ~ ' as fingerprint from ' ~ gate.facts ~ ' f where '
    ~ qgate.dialect().among.format(qgate.key_of_fact(gate, 'f'), 'select row_key from ' ~ marks)) %}
  {{ return(is_posted ~ (' and ' ~ qgate.is_among('c.qgate_posts_as', 'select fingerprint from ' ~ facts ~ ' f')
    if facts else '')) }}
{% endmacro %}

{# A list of at most one write, which takes out of erased entries the labels that are no key or `keep` column now. #}
{% macro relabel_erased(gate) %}
  {% set cells = [] %}
  {% for column in gate.label_columns %}
    {% set fields = [] %}
    {% for name in [column.name, column.was, column.label] | select | unique(case_sensitive=true) %}
      {% do fields.append(qgate.json_field('e.labels', name)) %}
    {% endfor %}
    {% do cells.append('coalesce(' ~ fields | join(', ') ~ ')' if fields[1:] else fields[0]) %}
  {% endfor %}
  {% set sql %}
    select entry_id, kept from (
      select entry_id, labels, {{ qgate.labels_from(gate, cells) }} as kept from {{ gate.state.entries }} e
      where erased_at is not null and entry_id is not null
    ) e where kept <> labels
  {% endset %}
  {% set changed = qgate.work_unless_empty(gate, 'relabelled', sql, none) %}
  {{ return([qgate.update_from(gate.state.entries, {'labels': 'p.kept'}, changed, 't.entry_id = p.entry_id')]
    if changed else []) }}
{% endmacro %}
