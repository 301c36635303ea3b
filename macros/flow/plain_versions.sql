{#
  The fates of keys that bring several versions, and no other trouble: each row surely passes, and rows that tie are identical.
  `replayed_lanes` would give the same, at six times the cost. Here a row need only be compared with the version before it.

    versions        each row_key, seq and ord, with its `copies` and fate; whether it is `unseen`, a `head`, and the one that `posts`
    version_values  the rows' converted values, by a head's id
    rest            the other changed rows
#}
{% macro sort_versions(gate, sorted, contested, repeats_found) %}
  {% set values = qgate.work(gate, 'values', qgate.with_rowid(qgate._version_values(gate, sorted, contested, repeats_found))) %}
  {% set fates = qgate.work(gate, 'version_fates', qgate._version_fates(gate, values)) %}
  {% set lanes = qgate.work(gate, 'plain_lanes', "select row_key, max(case when fate = 'loaded' then seq end) as posted_seq from "
    ~ fates ~ ' group by row_key having count(fate) = count(*)', index='row_key') %}
  {% set versions -%}
    (select f.*, case when f.fate = 'loaded' and f.seq = l.posted_seq then 1 else 0 end as posts
     from {{ fates }} f cross join {{ lanes }} l where l.row_key = f.row_key)
  {%- endset %}
  {% set rest = 'select i.* from ' ~ sorted.changed ~ ' i left join ' ~ lanes ~ ' l on l.row_key = ' ~ sorted.input_key ~ ' where l.row_key is null' %}
  {{ return({'versions': versions, 'version_values': values, 'rest': qgate.work(gate, 'rest', rest)}) }}
{% endmacro %}

{% macro _version_values(gate, sorted, contested, repeats_found) %}
  {% set screened, order = qgate.screened(gate, sorted.changed, repeats_found), gate.order_column %}
  {% set sql = qgate.dialect() %}
  {% set ordered = ' and ' ~ qgate._present(order, 'i.' ~ order.quoted, sql) if order else '' %}
  select i.qgate_seq as seq, {{ sorted.input_key }} as row_key, i.qgate_sure as sure,
    {% if sorted.differing %} i.qgate_found as found, i.qgate_fact_ord as fact_ord {% else %} 0 as found {% endif %}
    {%- for column in gate.fact_columns %}
      {%- set value = qgate.sure_value(column, 'i.' ~ column.quoted) %},
    {{ 'case when i.qgate_sure = 1 then ' ~ value ~ ' end' if column.declared else value }} as v{{ column.index }}
    {%- endfor %}
  from (
    select i.*, case when ({{ screened.passes }}){{ ordered }} then 1 else 0 end as qgate_sure
    from {{ screened.rows }} i cross join {{ contested }} c
    where c.bucket = {{ sql.bucket.format(sorted.input_key) }} and c.troubled = 0 {{ sql.evaluate_once }}
  ) i
{% endmacro %}

{# `soonest` is the first batch to bring a newer version, or an earlier copy. The fate is NULL where the full judging is needed. #}
{% macro _version_fates(gate, values) %}
  {% set ord = 'v' ~ gate.order_column.index if gate.order_column %}
  {% set row_index = 'v' ~ gate.row_column.index if gate.row_column and gate.row_column.kind == 'integer' %}
  {% set newest_first = 'partition by row_key order by ' ~ [ord and ord ~ ' desc', 'seq desc', row_index, 'rowid'] | select | join(', ') %}
  {# Rows of another order differ by that alone, unless it is ignored. Then only one version a batch, in order, is plain. #}
  {% set in_content = gate.order_column in gate.content %}
  select row_key, seq, ord, count(*) as copies, max(head) as head, min(case when head = 1 then id end) as id,
    case
      when min(plain * case when tied = 1 then repeats else 1 end) = 0 then null
      when max(behind) = 1 then 'outdated'
      when min(repeats) = 1 then 'unchanged'
      when max(head) = 1 then 'loaded'
      else 'outdated'
    end as fate,
    (1 - max(behind)) * (1 - min(repeats)) as unseen
  from (
    select l.id, own_row.row_key, own_row.seq, {{ 'own_row.' ~ ord if ord else 'cast(null as bigint)' }} as ord,
      {{ 'case when l.soonest <= own_row.seq then 0 else own_row.sure end' if ord and not in_content else 'own_row.sure' }} as plain,
      case when y.seq = own_row.seq then 1 else 0 end as tied,
      case when l.soonest < own_row.seq {{ 'or own_row.' ~ ord ~ ' < own_row.fact_ord' if ord and gate.facts }} then 1 else 0 end as behind,
      case when l.soonest <= own_row.seq then 0 else 1 end as head,
      case
        when y.seq is not null then case when {{ qgate._same_content(gate, 'y') }} then 1 else 0 end
        {% if gate.facts %}
        when own_row.found = 1 {{ 'and own_row.fact_ord = own_row.' ~ ord if ord }} and exists (
          select 1 from {{ gate.facts }} f
          where {{ qgate.fact_has_key(gate, 'f', qgate.numbered(gate.key_columns, 'own_row.v')) }} and {{ qgate._same_content(gate, 'f') }}) then 1
        {% endif %}
        else 0
      end as repeats
    from (
      select rowid as id, lead(rowid) over ({{ newest_first }}) as previous,
        {% if ord %} min(seq) over ({{ newest_first }} rows between unbounded preceding and 1 preceding)
        {% else %} lag(seq) over ({{ newest_first }}) {% endif %} as soonest
      from {{ values }}
    ) l
    join {{ values }} own_row on own_row.rowid = l.id
    left join {{ values }} y on y.rowid = l.previous {{ 'and y.{0} = own_row.{0}'.format(ord) if in_content }}
    {{ qgate.dialect().evaluate_once }}
  ) compared
  group by row_key, seq, ord
{% endmacro %}

{# Whether `own_row` equals the fact `f`, or has the fingerprint of the version `y`, for which 0 is not -0. #}
{% macro _same_content(gate, other) %}
  {% set same = [] %}
  {% for column in gate.content if column in gate.fact_columns and (column.optional or not column.in_key) %}
    {% set own, theirs = 'own_row.v' ~ column.index, 'f.' ~ column.quoted if other == 'f' else 'y.v' ~ column.index %}
    {% if other == 'y' and not column.declared and (column.kind == 'float' or qgate.dialect().dynamic_types) %}
      {% do same.append(qgate.same_values({'kind': 'text', 'fact_type': 'text'}, qgate.canonical(column, own), qgate.canonical(column, theirs))) %}
    {% else %}
      {% do same.append(qgate.same_values(column, own, theirs)) %}
    {% endif %}
  {% endfor %}
  {{ return(qgate.all_of(same)) }}
{% endmacro %}

{% macro post_versions(gate, plan) %}
  {{ return(qgate.post_found_or_new(gate, plan,
    '(select x.* from ' ~ plan.versions ~ ' v join ' ~ plan.version_values ~ ' x on x.rowid = v.id where v.posts = 1)',
    plan.version_posts)) }}
{% endmacro %}

{# The model's own rows of the versions that were not seen before. #}
{% macro unseen_versions(gate, plan) -%}
  {%- set order = gate.order_column -%}
  (select i.* from {{ plan.changed }} i join {{ plan.versions }} v on v.row_key = {{ plan.input_key }} and v.seq = i.qgate_seq
   where v.unseen = 1 {{ 'and v.ord = ' ~ qgate.value(order, 'i.' ~ order.quoted) if order }})
{%- endmacro %}
