{#
  The gate `in_format_1`, bound to the columns of its last run and with its `meta` in today's form.
  expectations.yml may have changed along with the upgrade, so the stored columns go before it.
#}
{% macro as_it_last_ran(gate, old) %}
  {% set row = qgate.rows_of('select * from ' ~ old.state.meta) | first or {'clock': 0, 'settings': '{}'} %}
  {% set old, stored = dict(old, clock=row.clock | int), fromjson(row.settings) %}
  {% set meta = {'bases': qgate._bases_in_use(old, stored.get('bases', [])), 'raw_columns': [], 'first_names': {}} %}
  {% for name in 'described judged_version has_facts rule_versions raw_columns keyed roles aged_by'.split() %}
    {% do meta.update({name: stored[name]}) if name in stored %}
  {% endfor %}
  {% do meta.update(alias=old.relation.identifier, format_1={'has_earlier_bases': meta.bases | length > 1}) %}
  {% if not meta.described %}
    {{ return(dict(old, meta=meta, columns=[], content=[], key=[], named={}, batch_column=none)) }}
  {% endif %}

  {% set bound, named = qgate.bind(gate.spec, meta.described, meta), {} %}
  {% for column in bound.columns %}
    {% set own = meta.bases[-1].columns | selectattr('label', 'eq', column.label) | first or {'in_key': false} %}
    {% do named.update({column.label: dict(column, **dict(own, index=column.index))}) %}
  {% endfor %}
  {% set content = named.values() | selectattr('label', 'in', meta.bases[-1].columns | map(attribute='label') | list) %}
  {% set roles = qgate._roles_if_unchanged(gate, meta, bound) or {
    'key_columns': named.values() | selectattr('in_key') | list, 'order_column': none} %}
  {% do meta.update(ranked_as=qgate.roles_signature(roles, roles.key_columns)) if roles.label_columns is defined %}
  {% for row in qgate.rows_of('select batched_by from ' ~ old.state.batches ~ ' b order by take desc limit 1') %}
    {% do meta.update(batched_by=row.batched_by and row.batched_by | lower) %}
  {% endfor %}

  {% set order = roles.order_column and named[roles.order_column.label] %}
  {{ return(dict(old, meta=meta, has={}, named=named, columns=named.values() | list, content=content | list,
    checks=bound.checks, key=roles.key_columns | map(attribute='name') | list, key_columns=roles.key_columns,
    order_column=order, batch_column=named.get(meta.get('batched_by')), facts=qgate._old_facts(old, meta))) }}
{% endmacro %}

{# Format 1 kept every basis. #}
{% macro _bases_in_use(old, bases) %}
  {% set sql %}
    select basis from {{ old.state.entries }} e union select basis from {{ old.state.postings }} p
    union select basis from {{ old.state.left_out }} l union select qgate_basis from {{ old.state.corrections }} c
  {% endset %}
  {% set in_use, kept = qgate.rows_of(sql) | map(attribute='basis') | list if bases[1:] else [], [] %}
  {% for basis in bases if basis.number in in_use or basis == bases[-1] %}
    {% for column in basis.columns %}{% do column.update(label=column.name | lower) %}{% endfor %}
    {% do kept.append(basis) %}
  {% endfor %}
  {{ return(kept) }}
{% endmacro %}

{# Format 1 kept only a hash of the key, `keep` and `order_by`. If today's differ, the order is not known here, and the
   next run works out all keys and orders again. #}
{% macro _roles_if_unchanged(gate, meta, bound) %}
  {% if bound.missing %}
    {{ return(none) }}
  {% endif %}
  {% set named, labelled = dict(zip(bound.columns | map(attribute='label'), bound.columns)), [] %}
  {% for name in gate.key + gate.keep %}{% do labelled.append(named[name | lower]) %}{% endfor %}
  {% set roles = {'key_columns': labelled[:gate.key | length], 'order_column': named.get((gate.order_by or '') | lower),
                  'label_columns': labelled | unique(attribute='index') | list} %}
  {{ return(roles if qgate.roles_signature(roles) == meta.roles else none) }}
{% endmacro %}

{# The fact table, or none if it was dropped, emptied or replaced. #}
{% macro _old_facts(old, meta) %}
  {% if qgate.kind_of_relation(old.relation) != 'table' or not qgate.any_rows(old.relation) %}
    {{ return(none) }}
  {% endif %}
  {% set names = qgate.describe('select * from ' ~ old.relation) | map(attribute='name') | map('lower') | list %}
  {% set lacking = meta.described | map(attribute='name') | map('lower') | reject('in', names + ['_malformed']) %}
  {{ return(none if lacking | list else old.relation) }}
{% endmacro %}


{# A stored raw value. Format 1 spelled a moment in the session's zone, and a patch compares raw values. #}
{% macro raw_in_utc(old, name, alias) %}
  {% set column, stored = old.named.get(name | lower), alias ~ '.' ~ qgate.quote(name) %}
  {% set own = column and dict(column, declared=false, in_key=false, fact_type=column.source_type, reading={}) %}
  {% if not own or qgate.dialect().dynamic_types or not qgate._is_zoned(own) %}
    {{ return(stored) }}
  {% endif %}
  {{ return('coalesce(' ~ qgate.raw(own, qgate.value_of_raw(own, stored)) ~ ', ' ~ stored ~ ')') }}
{% endmacro %}
