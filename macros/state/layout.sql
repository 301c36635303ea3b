{# Keeps the state in step with the model's columns and the gate's settings, so that known rows never look new. #}
{% macro fit_state(gate, full_refresh) %}
  {% set meta = gate.meta %}
  {% do qgate._add_raw_columns(gate) %}

  {% set keyed = gate.key | length > 0 %}
  {% if meta.get('keyed', keyed) != keyed and gate.has.entries %}
    {% do exceptions.raise_compiler_error(
      gate.name ~ ' has entries from when it was ' ~ ('a ledger' if keyed else 'keyed') ~ ', and they cannot carry over. Nothing was changed. '
      ~ 'Put `key` back as it was, or give the model a new alias, which starts a new gate beside the old tables.') %}
  {% endif %}
  {% set writes = qgate._fit_bases(gate, full_refresh) %}
  {% if not keyed and gate.facts and not gate.has.postings and not full_refresh %}
    {% do writes.append(qgate._adopt_postings(gate)) %}
  {% endif %}

  {% set roles = qgate.roles_signature(gate) %}
  {% if gate.has.entries and meta.roles != roles %}
    {% do writes.extend(qgate._derive_entries_again(gate)) %}
  {% endif %}

  {% set versions = {} %}
  {% for check in gate.checks %}
    {% do versions.update({check.name: check.version}) %}
  {% endfor %}
  {% do meta.rule_versions.update({gate.version: dict(meta.rule_versions.get(gate.version, {}), **versions)}) %}
  {% do meta.update(described=gate.described, keyed=keyed, roles=roles) %}
  {% do qgate.apply(gate, writes + qgate.save_meta(gate)) %}
{% endmacro %}

{# Changes with anything that an entry's key, labels or order were worked out from. #}
{% macro roles_signature(gate) %}
  {% set roles = [] %}
  {% for column in gate.label_columns + [gate.order_column] if column %}
    {% do roles.append([column.name | lower, column.reading, column.optional, column.in_key, column == gate.order_column]) %}
  {% endfor %}
  {{ return(local_md5(tojson(roles, sort_keys=true))) }}
{% endmacro %}

{% macro _add_raw_columns(gate) %}
  {% set known = gate.meta.setdefault('raw_columns', []) %}
  {% set new = {} %}
  {% for column in gate.columns if column.name | lower not in known | map('lower') %}
    {% do new.update({column.name: column.quoted}) %}
  {% endfor %}
  {% for name, table in qgate.state_tables().items() if new and name in ('raw', 'corrections') %}
    {% set types = dict(qgate._state_columns(table), **dict.fromkeys(new.values(), qgate.raw_type())) %}
    {% do qgate.execute_all(gate, qgate.add_columns(gate.state[name], new, qgate.raw_type()) if known
      else qgate.reshape_table(gate.state[name], types) + qgate.state_indexes(gate, name, table)) %}
  {% endfor %}
  {% do known.extend(new) %}
{% endmacro %}

{% macro _basis_signature(columns) %}
  {% set readings = {} %}
  {% for column in columns if column.name != '_malformed' %}
    {% do readings.update({column.name | lower: column.reading}) %}
  {% endfor %}
  {{ return(tojson(readings, sort_keys=true)) }}
{% endmacro %}

{# Records today's basis beside the earlier ones that stored fingerprints were taken over. #}
{% macro _fit_bases(gate, full_refresh) %}
  {% set bases = gate.bases %}
  {% set today = {'number': (bases[-1].number if bases else 0) + 1, 'columns': gate.content} %}
  {% if bases and qgate._basis_signature(bases[-1].columns) == qgate._basis_signature(gate.content) %}
    {% do bases[-1].update(columns=gate.content) %}
  {% else %}
    {% if not (gate.has.entries or gate.has.left_out or gate.has.postings) %}
      {% do bases.clear() %}
    {% endif %}
    {% do bases.append(today) %}
  {% endif %}

  {% set writes = [] %}
  {% for basis in bases[:-1] %}
    {% set gone = [] %}
    {% for column in basis.columns if column.name | lower not in gate.named and column.name != '_malformed' %}
      {% do gone.append(column) %}
    {% endfor %}
    {% if gone %}
      {% do writes.extend(qgate._fingerprint_again(gate, basis, gone | map(attribute='name') | join(', '), full_refresh)) %}
      {% do basis.update(columns=basis.columns | reject('in', gone) | list) %}
    {% endif %}
  {% endfor %}
  {{ return(writes) }}
{% endmacro %}

{# A column has left the model, so fingerprints that covered it are taken again from the raw rows. #}
{% macro _fingerprint_again(gate, basis, gone, full_refresh) %}
  {% set erased = qgate.count_rows(gate.state.entries ~ ' e where basis = ' ~ basis.number
    ~ " and state not in ('superseded', 'released') and not exists (select 1 from " ~ gate.state.raw ~ ' r where r.qgate_entry_id = e.entry_id)') %}
  {% if erased %}
    {% do exceptions.raise_compiler_error(
      gate.name ~ ': ' ~ erased ~ ' erased rows are known only by fingerprints that cover ' ~ gone ~ ', which the model no longer selects. '
      ~ 'They would come back in, so nothing was changed. Select it again, and list it under `ignore` if it should no longer count.') %}
  {% elif not full_refresh %}
    {% do exceptions.raise_compiler_error(
      gate.name ~ ': its fingerprints cover ' ~ gone ~ ', which the model no longer selects. Nothing was loaded. '
      ~ 'Select it again or, to remove it for good: dbt run --full-refresh --select ' ~ gate.name) %}
  {% endif %}
  {% set columns = qgate.columns_of_basis(gate, basis) %}
  {% set prints = {} %}
  {% for name, table, carry in (
    ('entries', gate.state.raw ~ ' s join ' ~ gate.state.entries ~ ' e on e.entry_id = s.qgate_entry_id where e.basis', "e.occurrence as place, e.state"),
    ('corrections', gate.state.corrections ~ ' s where s.qgate_basis', "s.qgate_revision as place, '' as state")) %}
    {% set sql %}
      select b.entry_id, b.place, b.state, {{ qgate.fingerprint(columns, 'b') }} as fingerprint
      from (select a.* {{ qgate.values_of_basis(columns, 'a') }}
            from (select s.qgate_entry_id as entry_id, {{ carry }}, {{ qgate.stored_raw(gate, 's') }} from {{ table }} = {{ basis.number }}) a) b
    {% endset %}
    {% do prints.update({name: qgate.work(gate, 'prints', sql)}) %}
  {% endfor %}
  {# Ledger rows that differed only in that column are identical now, and need numbers of their own. #}
  {% set renumbered = '(select p.*, row_number() over (partition by fingerprint order by place, entry_id) as occurrence from ' ~ prints.entries ~ ' p)' %}
  {{ return([
    qgate.update_from(gate.state.entries, {'fingerprint': 'p.fingerprint', 'occurrence': '1' if gate.key else 'p.occurrence'}, renumbered, 't.entry_id = p.entry_id'),
    qgate.update_from(gate.state.corrections, {'qgate_fingerprint': 'p.fingerprint'}, prints.corrections,
      't.qgate_entry_id = p.entry_id and t.qgate_revision = p.place')]) }}
{% endmacro %}

{# A ledger that takes over a table must know its rows, or it would post them again. #}
{% macro _adopt_postings(gate) %}
  {% set columns = [] %}
  {% for column in gate.fact_columns %}
    {% do columns.append(dict(column, declared=false, reading={}, source_type=column.fact_type)) %}
  {% endfor %}
  {% set adopted = dict(gate, content=gate.content | rejectattr('name', 'eq', '_malformed') | list, bases=gate.bases[-1:]) %}
  {% set rows = qgate.with_fingerprints(adopted, '(select f.*, 0 as qgate_seq from ' ~ gate.relation ~ ' f)', columns) %}
  {{ return(qgate.insert(gate.state.postings, 'fingerprint, occurrence, basis, seq',
    'select qgate_fingerprint, row_number() over (partition by qgate_fingerprint), qgate_basis, 0 from ' ~ rows ~ ' p')) }}
{% endmacro %}

{# The key, `keep` or `order_by` has changed. An entry without its raw row is known by fingerprint alone from now on. #}
{% macro _derive_entries_again(gate) %}
  {% set raw = '(select r.qgate_entry_id as entry_id, 0 as seq, ' ~ qgate.stored_raw(gate, 'r') ~ ' from ' ~ gate.state.raw ~ ' r)' %}
  {% set derived = qgate.work(gate, 'derived',
    'select entry_id, row_key, broken, ' ~ qgate.ord_text(gate, 'j.ord') ~ ' as ord, ' ~ qgate.labels(gate, 'j') ~ ' as labels from '
    ~ qgate.judged_rows(gate, raw, ['entry_id']) ~ ' j') %}
  {% set values = {'row_key': 'p.row_key', 'broken': 'p.broken', 'ord': 'p.ord', 'labels': 'p.labels'} %}
  {% set writes = [qgate.update_from(gate.state.entries, values, derived, 't.entry_id = p.entry_id')] %}
  {% if gate.key %}
    {% do writes.append(qgate.set_where(gate.state.entries, {'row_key': "'*'", 'broken': 1, 'ord': 'null'}, 'erased_at is not null')) %}
    {% do writes.append(qgate.set_where(gate.state.arrivals, {'ord': 'null'}, 'ord is not null')) %}
    {% do writes.extend(qgate.reorder_corrections(gate)) if gate.has.corrections %}
    {% do gate.has.update(keyless_entries=gate.has.keyless_entries or gate.retention is not none) %}
  {% endif %}
  {{ return(writes) }}
{% endmacro %}
