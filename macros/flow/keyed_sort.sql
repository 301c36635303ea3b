{#
  Most rows of a keyed gate need neither reasons nor a fingerprint. This finds the others:

    changed   the input without the keys whose rows the facts have as they are, and that have no entry
    versions  of those, the keys that only bring several good versions; none where they are too few to pay
    doubtful  of the `rest`, the rows that may fail, share their key, have an entry, or may be older than the fact

  What remains is `plain`: it goes straight into the fact table. A first load copies no good row.
#}
{% macro sort_keyed_rows(gate, input, batches, corrections) %}
  {# An entry whose key was deleted is known by fingerprint only, and a key that may be all NULL cannot show a match. #}
  {% if gate.has.keyless_entries or not gate.key_columns | rejectattr('optional') | list %}
    {{ return({'doubtful': input}) }}
  {% endif %}
  {% set key = qgate.key_text(gate, qgate.model_key(gate, 'i')) %}
  {% set sorted = {'changed': input, 'input_key': key, 'total': batches | sum(attribute='rows')} %}
  {% do sorted.update(qgate.changed_rows(gate, input, batches, key)) if gate.facts %}
  {% do sorted.update(facts=none) if not (sorted.found or sorted.familiar or corrections) %}

  {# Rows that may break a `unique` rule are among the contested, unless it is a correction that they repeat. #}
  {% set repeats_found = not corrections %}
  {% set contested = qgate.work(gate, 'contested', qgate._contested_keys(gate, sorted, corrections), index='bucket') %}
  {% set counted = qgate.rows_of('select count(*) as total, sum(copies * (1 - troubled)) as versions from ' ~ contested)[0] %}
  {% do sorted.update(rest=sorted.changed) %}
  {% if (counted.versions or 0) * 30 > sorted.total and not qgate.dialect().slow_work_tables %}
    {% do sorted.update(qgate.sort_versions(dict(gate, facts=sorted.found and sorted.facts), sorted, contested, repeats_found)) %}
  {% endif %}

  {% set screened = qgate.screened(gate, sorted.rest, repeats_found) %}
  {% set doubtful -%}
    (select i.* from {{ screened.rows }} i
     {%- if counted.total %} left join {{ contested }} c on c.bucket = {{ qgate.dialect().bucket.format(key) }}{% endif %}
     where {% if counted.total %}c.bucket is not null or {% endif %}not ({{ screened.passes }}))
  {%- endset %}
  {% set too_deep = qgate.dialect().shallow_parser and (gate.bases | length > 1 or gate.key_columns | selectattr('declared') | list) %}
  {{ return(dict(sorted, doubtful=qgate.work(gate, 'doubtful', 'select * from ' ~ doubtful) if too_deep else doubtful)) }}
{% endmacro %}

{# The buckets of the keys that come twice or behind their fact, in so many `copies`, and of those that are `troubled`:
   they have a past, or share a `unique` value. Another key in such a bucket is only judged with more care. #}
{% macro _contested_keys(gate, sorted, corrections) %}
  {% set sql = qgate.dialect() %}
  {% set bucket, stored_bucket = sql.bucket.format(sorted.input_key), sql.bucket.format('row_key') %}
  select {{ qgate.as_text('bucket') if sql.dynamic_types else 'bucket' }} as bucket, max(troubled) as troubled, max(copies) as copies
  from (
    select bucket, 0 as troubled, count(*) as copies
    from (select {{ bucket }} as bucket from {{ sorted.changed }} i {{ 'where qgate_found = 0' if sorted.found_once }} {{ sql.before_grouping }}) b
    group by 1 having count(*) > 1
    {% if sorted.differing %}
      union all select {{ bucket }}, qgate_doubt - 1, 1 from {{ sorted.differing }} i where qgate_doubt > 0
    {% elif sorted.familiar or gate.has.entries %}
      union all select {{ stored_bucket }}, 1, 0 from {{ sorted.familiar or gate.state.entries }}
    {% endif %}
    {% for rule in gate.unique_rules %}
      union all {{ qgate._sharing_a_value(gate, rule, sorted.changed, sorted.input_key) }}
    {% endfor %}
    {% if corrections %}
      union all select {{ stored_bucket }}, 1, 0 from {{ qgate.work_if_cheap(gate, 'corrected', 'select row_key from ' ~ qgate.judged_rows(gate, corrections) ~ ' c') }} c
    {% endif %}
  ) c
  where bucket is not null group by bucket
{% endmacro %}

{% macro _sharing_a_value(gate, rule, changed, key) %}
  {% set names, values, equal = [], [], [] %}
  {% for column in gate.columns if column.names | select('in', rule.columns) | list %}
    {% do names.append(column.quoted) %}
    {% do values.append(qgate.value_of_raw(column, qgate.raw(column, 'i.' ~ column.quoted)) ~ ' as ' ~ column.quoted) %}
    {% do equal.append('other.{0} = own.{0}'.format(column.quoted)) %}
  {% endfor %}
  {% set sql = qgate.dialect() %}
  {% set own = qgate.work_if_cheap(gate, 'unique', 'select ' ~ key ~ ' as qgate_key, ' ~ values | join(', ') ~ ' from ' ~ changed ~ ' i') ~ ' own' %}
  {% set sharing = 'select ' ~ sql.bucket.format('own.qgate_key') ~ ', 1, 0 from ' ~ own ~ ' join ' %}
  {{ sharing }} (select {{ names | join(', ') }} from {{ own }} group by {{ names | join(', ') }} having count(*) > 1) other on {{ equal | join(' and ') }}
  {% if gate.facts %}
    {% set their_key, shared = [], [] %}
    {% for name in names %}{% do shared.append('{0} in (select {0} from {1})'.format(name, own)) %}{% endfor %}
    {% for column in gate.key_columns %}{% do their_key.append('other.' ~ column.quoted) %}{% endfor %}
    union all {{ sharing }} (select * from {{ gate.facts }} f where {{ shared | join(' and ') }} {{ sql.evaluate_once }}) other on {{ equal | join(' and ') }}
    where not coalesce({{ sql.exact.format('own.qgate_key') }} = {{ qgate.key_text(gate, their_key) }}, false)
  {% endif %}
{% endmacro %}

{# The gate, with at least the facts of the changed keys, or none if there are none. #}
{% macro beside_facts(gate, sorted) %}
  {{ return(dict(gate, facts=sorted.get('facts', gate.facts))) }}
{% endmacro %}

{% macro plain_rows(plan) -%}
  (select i.* from {{ plan.rest }} i
   where {{ plan.input_key }} is not null and not exists (select 1 from {{ plan.rows }} d where d.row_key = {{ plan.input_key }}))
{%- endmacro %}

{# An update may join by a row's key before it has left out the doubtful rows, so that key is converted in full. #}
{% macro post_plain_rows(gate, plan) %}
  {% set rows -%}
    (select {% for column in gate.fact_columns -%}
       {{ (qgate.value if column.in_key and plan.found else qgate.sure_value)(column, 'p.' ~ column.quoted) }} as v{{ column.index }}, {% endfor -%}
       {{ 'p.qgate_found' if plan.found else '0' }} as found
     from {{ qgate.plain_rows(plan) }} p)
  {%- endset %}
  {{ return(qgate.post_found_or_new(gate, plan, rows, plan.plain_count)) }}
{% endmacro %}

{# Rows that know whether the facts have their key need not look again. #}
{% macro post_found_or_new(gate, plan, rows, count) %}
  {% set some = '(select * from ' ~ rows ~ ' p where found = ' %}
  {% set found = 0 if not plan.found else count if plan.found == plan.total else qgate.count_rows(some ~ '1) p') %}
  {% set new = some ~ '0)' if plan.found else rows %}
  {{ return((qgate.update_facts(gate, some ~ '1)', found) if found else [])
    + (qgate.post_rows(dict(gate, facts=none), new, count - found) if found != count else [])) }}
{% endmacro %}
