{# Examples that get the wrong verdict. Each is judged as a row with that one value, whatever the rule's `when` says. #}
{% macro _wrong_examples(gate) %}
  {% set described = (gate.meta.described if gate.meta else none) or [] %}
  {# Only a run shows the columns that a rule's SQL reads, and that the table it refers to is there. #}
  {% set unknowable = ['sql', 'references'] if not described else ['references'] if qgate.partial_view() else [] %}
  {% set rules, columns, examples = [], {}, [] %}
  {% for column in described %}
    {% do columns.update({column.name | lower: column}) %}
  {% endfor %}
  {% for rule in gate.rules if rule.get('examples') and rule.type not in unknowable %}
    {% do rules.append(dict(rule.items() | rejectattr('0', 'eq', 'when'), severity='quarantine')) %}
  {% endfor %}
  {% for name in gate.spec.columns | list + rules | map(attribute='column') | list %}
    {% do columns.setdefault(name | lower, {'name': name, 'data_type': qgate.text_type()}) %}
  {% endfor %}
  {% set spec = dict(
    gate.spec, rules=rules, key=[], keep=[], batch=none, order_by=none, stamp=none, deleted_when=none) %}
  {% set trial = qgate.bind_gate(dict(gate, spec=spec, **spec), columns.values() | list) %}

  {% for rule in rules %}
    {% set column = trial.named[rule.column | lower] %}
    {% set type_check = trial.checks | selectattr('type', 'eq', 'type') | selectattr('column', 'eq', column.name)
      | map(attribute='name') | first %}
    {% for verdict, wrong in (('pass', 'fails'), ('fail', 'passes')) %}
      {% for value in rule.examples.get(verdict, []) %}
        {% set problem = 'rule ' ~ rule.name ~ ': the example ' ~ tojson(value) ~ ' should ' ~ verdict ~ ', but '
          ~ wrong ~ '. Correct the rule or the example in expectations.yml.' %}
        {% do examples.append([column.index, qgate.literal(value), qgate.literal(',' ~ rule.name ~ ','),
          qgate.literal(',' ~ (type_check or rule.name) ~ ','), 1 if verdict == 'fail' else 0,
          qgate.literal(problem)]) %}
      {% endfor %}
    {% endfor %}
  {% endfor %}
  {% if not examples %}
    {{ return([]) }}
  {% endif %}

  {% set carry = ['rule_reason', 'type_reason', 'should_fail', 'problem'] %}
  {% set rows -%}
    (select {% for column in trial.columns %}case when place = {{ column.index }}
      then example end as r{{ column.index }}, {% endfor %}
       {{ carry | join(', ') }}, 0 as seq
     from {{ qgate.inline_rows(['place', 'example'] + carry, examples) }} e)
  {%- endset %}
  {% set reasons = "',' || reasons || ','" %}
  {% set sql %}
    select problem from ({{ qgate.judged(trial, rows, carry) }}) j
    where should_fail <> case when {{ qgate.position_of('rule_reason', reasons) }} + {{ qgate.position_of(
      'type_reason', reasons) }} > 0 then 1 else 0 end
  {% endset %}
  {{ return([sql]) }}
{% endmacro %}
