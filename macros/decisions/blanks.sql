{#
  A missing value fails each rule on its column. Whoever waives a range means the values outside it, so a blank
  needs a waiver of its own: of a `not_null` rule, or of `<column>_missing`. `request.blank_reasons` has those names.
#}

{# Those that the judged row `j` lacks, as 'a,b' or NULL. None if the request waives no rule on a column. #}
{% macro unwaived_blanks(gate, request) %}
  {% set parts, sql = [], qgate.dialect() %}
  {% set of_blanks = gate.rules | selectattr('type', 'eq', 'not_null') | map(attribute='name') | list %}
  {% for reason, name in request.blank_reasons.items() if reason not in request.waive %}
    {% set column, waived = gate.columns | selectattr('name', 'eq', name) | first, [] %}
    {% set rules = gate.checks | selectattr('column', 'eq', name) | map(attribute='name')
      | select('in', request.waive) | list %}
    {% for rule in rules if not rules | select('in', of_blanks) | list %}
      {% do waived.append(qgate.has_reason('j.waived', rule)) %}
    {% endfor %}
    {% set present = qgate._present(dict(column, source_type=sql.raw_type), 'j.r' ~ column.index, sql) %}
    {% do parts.append('case when (' ~ waived | join(' or ') ~ ') and not ' ~ present
      ~ ' then ' ~ qgate.literal(',' ~ reason) ~ " else '' end") if waived %}
  {% endfor %}
  {{ return('nullif(substr(' ~ parts | join(' || ') ~ ", 2), '')" if parts else none) }}
{% endmacro %}
