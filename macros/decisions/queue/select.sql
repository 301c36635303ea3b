{# Which entries a command is about. `selection` has the fields of Python's `Selection`. #}

{# The entries as a relation. Unless it names ids or a state, a selection means the open ones, or `default_state`. #}
{% macro selected_entries(gate, selection, default_state='open') -%}
  (select e.* from {{ gate.state.entries }} e where {{ qgate.is_selected(gate, selection, default_state) }})
{%- endmacro %}

{# The same as a condition on `e`. A deleted entry has no id, and is never selected. #}
{% macro is_selected(gate, selection, default_state='open') %}
  {% set state = selection.state
    or ('decided' if selection.decided_at else 'all' if selection.ids else default_state) %}
  {% set conditions = ['e.is_open = 1'] if state in ('open', 'held', 'in_review') else ['e.entry_id is not null'] %}
  {% if state == 'decided' %}
    {% do conditions.append("e.state in ('dropped', 'returned', 'restored')") %}
  {% elif state not in ('open', 'all') %}
    {% do conditions.append('e.state = ' ~ qgate.literal(state)) %}
  {% endif %}
  {% if selection.ids %}
    {% do conditions.append('e.entry_id in (' ~ qgate.literals(selection.ids) ~ ')') %}
  {% endif %}
  {% if selection.reason is string %}
    {% do qgate._check_reason(gate, selection.reason) %}
    {% do conditions.append(qgate.has_reason('e.reasons', selection.reason)) %}
  {% endif %}
  {% if selection.batch is string %}
    {% do conditions.append("coalesce(e.batch, '') = " ~ qgate.literal(selection.batch)) %}
  {% endif %}
  {% if selection.would_pass %}
    {% do conditions.append('e.would_pass = 1') %}
  {% endif %}
  {% if selection.decided_at %}
    {% do conditions.append('e.closed_at = ' ~ qgate.time_literal(selection.decided_at)) %}
  {% endif %}
  {% if selection.find %}
    {% do conditions.append(qgate._has_text(gate, selection.find)) %}
  {% endif %}
  {% if selection.where and gate.meta and gate.meta.described %}
    {% do conditions.append(qgate._has_labels(gate, selection.where)) %}
  {% endif %}
  {{ return(conditions | join(' and ')) }}
{% endmacro %}

{# A rule that was removed is still a reason. #}
{% macro _check_reason(gate, reason) %}
  {% set known = ['duplicate_key'] if gate.key else [] %}
  {% for versions in (gate.meta.rule_versions if gate.meta else {}).values() %}
    {% do known.extend(versions) %}
  {% endfor %}
  {% if gate.meta and reason not in known %}
    {% do exceptions.raise_compiler_error(
      gate.name ~ ' has no reason ' ~ reason ~ '. It has: ' ~ known | unique | sort | join(', ')) %}
  {% endif %}
{% endmacro %}

{# The key or `keep` column of that name, as the model spells it. #}
{% macro label_name(gate, name) %}
  {% set labels = gate.key + gate.keep %}
  {% if name | lower not in labels | map('lower') %}
    {% do exceptions.raise_compiler_error(
      gate.name ~ ': ' ~ name ~ ' is not a key or `keep` column'
      ~ (', as ' ~ labels | join(', ') ~ (' is' if labels | length == 1 else ' are') if labels else '')
      ~ '. To find entries by it, list it under `keep` in expectations.yml and run the gate.') %}
  {% endif %}
  {% for column in (gate.meta.described if gate.meta else none) or [] if column.name | lower == name | lower %}
    {{ return(column.name) }}
  {% endfor %}
  {{ return(name) }}
{% endmacro %}

{# Whether the id or a label has this text in it. Engines disagree on lower(), so its letters' capitals are named. #}
{% macro _has_text(gate, text) %}
  {% set wanted, capitals, tests = [], {}, [] %}
  {% for letter in text %}
    {% set small = letter | lower if letter | lower | length == 1 else letter %}
    {% do wanted.append(small) %}
    {% for other in (letter, small | upper) if other != small and other | length == 1 %}
      {% do capitals.update({other: small}) %}
    {% endfor %}
  {% endfor %}
  {% for name in (gate.key + gate.keep) | unique %}
    {% set label = qgate.json_field('e.labels', qgate.label_name(gate, name)) %}
    {% set folded = label if not capitals else qgate.dialect().translate.format(
      label, qgate.literal(capitals | join), qgate.literal(capitals.values() | join)) %}
    {% do tests.append(qgate.position_of(qgate.literal(wanted | join), folded) ~ ' > 0') %}
  {% endfor %}
  {{ return('(' ~ (['e.entry_id = ' ~ qgate.literal(wanted | join)] + tests) | join(' or ') ~ ')') }}
{% endmacro %}

{# Values match as they came. A whole key also matches as the fact table spells it: 7 finds 007. #}
{% macro _has_labels(gate, where) %}
  {% set as_came, wanted = {}, {} %}
  {% for name, value in where.items() %}
    {% set label = qgate.json_field('e.labels', qgate.label_name(gate, name)) %}
    {% do as_came.update({name | lower: 'coalesce(' ~ label ~ ", '') = " ~ qgate.literal(value)}) %}
    {% do wanted.update({name | lower: qgate.literal(value)}) %}
  {% endfor %}
  {% set key = gate.key | map('lower') | list %}
  {% if not key or key | reject('in', wanted) | list %}
    {{ return(as_came.values() | join(' and ')) }}
  {% endif %}
  {% set columns = gate.columns if gate.checks else qgate.bind(gate.spec, gate.meta.described).columns %}
  {% set key_columns, parts, given = [], [], [] %}
  {% for name in key %}
    {% for column in columns if column.name | lower == name %}
      {% do key_columns.append(column) %}
      {% do given.append(wanted[name] ~ ' as r' ~ column.index) %}
      {% do parts.append(qgate.value_of_raw(column, 'r' ~ column.index) ~ ' as v' ~ column.index) %}
    {% endfor %}
  {% endfor %}
  {% set row_key = qgate.key_text({'key_columns': key_columns}, qgate.numbered(key_columns, 'v')) %}
  {% set key_as_came = [] %}
  {% for name in key %}
    {% do key_as_came.append(as_came.pop(name)) %}
  {% endfor %}
  {% set whole = '(' ~ key_as_came | join(' and ') ~ ' or e.broken = 0 and e.row_key = (select ' ~ row_key
    ~ ' from (select ' ~ parts | join(', ') ~ ' from (select ' ~ given | join(', ') ~ ') g) k))' %}
  {{ return(([whole] + as_came.values() | list) | join(' and ')) }}
{% endmacro %}
