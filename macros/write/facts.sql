{# The writes to the fact table, and to a ledger's postings. #}
{% macro write_facts(gate, plan) %}
  {% set totals, planned = plan.totals, qgate.planned(gate, plan.feed) %}
  {% set new = qgate._values(gate, plan, planned.inserts if totals.inserts, true if totals.plain_inserts else none) %}
  {% set count = totals.inserts + totals.plain_inserts %}
  {% set values = dict(zip(qgate.fact_types(gate), qgate.numbered(gate.fact_columns, 'p.v') + [gate.now])) %}
  {% set postings = [] if gate.key or not count else [qgate._add_postings(gate, plan)] %}
  {% if plan.feed.rebuilds %}
    {{ return(([] if gate.key else [qgate.delete(gate.state.postings)]) + postings
      + qgate.replace_facts(gate, values, new, count, qgate.is_made_anew(gate))) }}
  {% endif %}

  {% set writes = qgate._remove_facts(gate, plan) if qgate.deleted_facts(plan) else [] %}
  {% set assignments = values | dictsort | rejectattr('0', 'in', gate.key_columns | map(attribute='quoted') | list)
    | list %}
  {% if totals.updates + totals.plain_updates and assignments %}
    {% set changed = qgate._values(
      gate, plan, planned.updates if totals.updates, false if totals.plain_updates else none) %}
    {% set same_key = qgate.fact_has_key(gate, 't', qgate.numbered(gate.key_columns, 'p.v')) %}
    {% do writes.append(dict(qgate.update_from(gate.relation, dict(assignments), changed, same_key),
      rows=totals.updates + totals.plain_updates, or_more=true)) %}
  {% endif %}
  {% if count %}
    {% do writes.extend(qgate.insert_facts(gate, values, new, count) + postings) %}
    {% do writes.extend([] if gate.facts else qgate.fact_indexes(gate)) %}
    {# The next command should not have to wait for the engine's own survey of a table that has grown a lot. #}
    {% do writes.extend(
      qgate.analyze([gate.relation if gate.key else gate.state.postings]) if count > 100000 else []) %}
  {% endif %}
  {{ return(writes) }}
{% endmacro %}

{# The values v1..vN of the judged rows that meet `condition`, and of the plain rows that `are_new` or not. #}
{% macro _values(gate, plan, condition, are_new) %}
  {% set parts, cells = [], [] %}
  {% if are_new is not none %}
    {% for column in gate.fact_columns %}
      {# An update may join by a row's key before it has left out the doubtful rows, so that key is converted in
         full. #}
      {% set value = qgate.value if column.in_key and not are_new else qgate.sure_value %}
      {% do cells.append(value(column, 'i.' ~ column.quoted) ~ ' as v' ~ column.index) %}
    {% endfor %}
    {% do parts.append('select ' ~ cells | join(', ') ~ '\nfrom ' ~ qgate.plain_rows(gate, plan, are_new)) %}
  {% endif %}
  {% if condition %}
    {% do parts.append('select ' ~ qgate.numbered(gate.fact_columns, 'r.v') | join(', ') ~ '\nfrom '
      ~ qgate.fated_rows(plan) ~ ' where ' ~ condition) %}
  {% endif %}
  {{ return('(' ~ parts | join('\nunion all\n') ~ ')' if parts else none) }}
{% endmacro %}

{# What follows FROM for each judged row `r` beside its fate `f`. #}
{% macro fated_rows(plan) %}{{ return(plan.fates ~ ' f join ' ~ plan.rows ~ ' r on r.id = f.id') }}{% endmacro %}

{% macro insert_facts(gate, values, rows, count) %}
  {% if gate.is_bare %}
    {{ return([dict(qgate.fill_new_table(gate.relation, qgate.fact_types(gate), values, rows ~ ' p'), rows=count)]) }}
  {% endif %}
  {% set write = dict(qgate.insert_from(gate.relation, values, rows ~ ' p'), rows=count) %}
  {% set key = [] %}
  {% for column in gate.key_columns %}{% do key.append(values[column.quoted]) %}{% endfor %}
  {{ return(qgate.with_room_for_keys(gate, write, key, rows ~ ' p')) }}
{% endmacro %}

{% macro _add_postings(gate, plan) %}
  {% set parts = [] %}
  {% if plan.totals.plain_inserts %}
    {% do parts.append('select qgate_key as fingerprint, 1 as occurrence, qgate_seq as seq, ' ~ qgate.literal(none)
      ~ ' as patch_id from ' ~ qgate.plain_rows(gate, plan, true)) %}
  {% endif %}
  {% if plan.totals.inserts %}
    {% do parts.append(
      'select row_key as fingerprint, occurrence, seq, patch_id from ' ~ plan.fates ~ ' f where posts') %}
  {% endif %}
  {{ return(qgate.insert(gate.state.postings, 'fingerprint, occurrence, seq, patch_id',
    'select * from (' ~ parts | join(' union all ') ~ ') p '
      ~ (qgate.dialect().in_order_of.format('fingerprint') if gate.facts else ''))) }}
{% endmacro %}


{# A query for the `row_key`, `occurrence` and key values of each fact that the plan deletes. #}
{% macro leaving_facts(gate, plan) %}
  {% set values, parts = qgate.numbered(gate.key_columns, 'v'), [] %}
  {% if plan.totals.removals %}
    {% do parts.append('select ' ~ (['f.row_key', 'f.occurrence'] + values) | join(', ') ~ ' from '
      ~ qgate.fated_rows(plan) ~ ' where f.removes_fact') %}
  {% endif %}
  {% if plan.deletes_gone and plan.gone.count %}
    {% do parts.append(
      'select ' ~ (['row_key', 'occurrence'] + values) | join(', ') ~ ' from ' ~ plan.gone.facts ~ ' g') %}
  {% endif %}
  {{ return(parts | join('\nunion\n')) }}
{% endmacro %}

{% macro _remove_facts(gate, plan) %}
  {% set leaving = '(' ~ qgate.leaving_facts(gate, plan) ~ ')' %}
  {% set table = qgate.quote(gate.relation.identifier) if gate.relation.quote_policy.identifier
    else gate.relation.identifier %}
  {% if gate.key %}
    {# The required parts let the key's index find the facts. #}
    {% set required = gate.key_columns | rejectattr('optional') | list %}
    {% set tests = [] if not required else ['(' ~ required | map(attribute='quoted') | join(', ') ~ ') in (select '
      ~ qgate.numbered(required, 'v') | join(', ') ~ ' from ' ~ leaving ~ ' l)'] %}
    {% if required != gate.key_columns %}
      {% do tests.append(qgate.key_of_fact(gate, table) ~ ' in (select row_key from ' ~ leaving ~ ' l)') %}
    {% endif %}
    {{ return(
      [dict(qgate.delete(gate.relation, tests | join(' and ')), rows=qgate.deleted_facts(plan), or_more=true)]) }}
  {% endif %}

  {# Identical lines cannot be told apart in the table. So all of them go, and those that stay are put back. #}
  {% set is_alike = ' in (select row_key from ' ~ leaving ~ ' l)' %}
  {% set alike = '(select * from ' ~ gate.facts ~ ' f where ' ~ qgate.fingerprint_of_fact(gate, 'f') ~ is_alike ~ ')' %}
  {% set is_leaving = qgate.is_among("qgate_print || ':' || " ~ qgate.as_text('qgate_line'),
    "select row_key || ':' || " ~ qgate.as_text('occurrence') ~ ' from ' ~ leaving ~ ' l') %}
  {% set staying = qgate.work(gate, 'staying',
    'select * from ' ~ qgate.posted_lines(gate, alike) ~ ' f where not ' ~ is_leaving) %}
  {% set names, count = qgate.fact_types(gate) | join(', '), qgate.count_rows(staying) %}
  {% set delete = qgate.delete(gate.relation, qgate.fingerprint_of_fact(gate, table) ~ is_alike) %}
  {% set is_unposted = '(fingerprint, occurrence) in (select row_key, occurrence from ' ~ leaving ~ ' l)' %}
  {{ return([dict(delete, rows=count + qgate.count_rows(leaving ~ ' l'))]
    + ([qgate.insert(gate.relation, names, 'select ' ~ names ~ ' from ' ~ staying)] if count else [])
    + [qgate.delete(gate.state.postings, is_unposted)]) }}
{% endmacro %}

{# Kept in the state, so that a table which someone has emptied can be told from one that is empty. #}
{% macro has_facts_after(gate, plan) %}
  {% set deleted = qgate.deleted_facts(plan) %}
  {{ return(true if plan.totals.inserts + plan.totals.plain_inserts
    else false if plan.feed.rebuilds or not gate.facts else not deleted or qgate.count_rows(gate.facts) > deleted) }}
{% endmacro %}
