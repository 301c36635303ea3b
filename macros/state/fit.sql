{#
  Brings the fact table and the state into step with the model and the gate's settings, so that known rows never look
  new. A change that cannot be carried exactly is refused. Returns the bound gate, with

    facts        the stored facts in the model's shape, or none if there are none
    is_reshaped  they are in a work table, as a full refresh is about to make the table anew
    is_created, is_bare   the table was made in this run; and is still empty, with no constraint
#}
{% macro fit(gate, sql, full_refresh) %}
  {% set before, described = gate.meta, qgate.describe(sql) %}
  {% set names = qgate.raw_column_names(gate, described) %}
  {% set stored = qgate.with_contract(qgate.bind_gate(dict(gate, meta=dict(before, **names.meta)), described)) %}
  {% do qgate.refuse_unseen_malformed_rows(stored) %}
  {% set change = qgate.changes_since_last_run(stored, before) %}
  {% set gate = dict(stored, meta=qgate._next_meta(stored, change, described)) %}
  {% set shape = qgate.compare_fact_table(gate) %}
  {% do qgate._refuse_what_cannot_carry(gate, change) %}

  {# A ledger's facts are its history, so they get a new column's values too. #}
  {% set renumbers = not gate.key and change.basis and gate.has.postings and shape.has_rows and not change.kind %}
  {% set cells = qgate.cells_of_new_columns(gate, sql, change)
    if change.added and (gate.has.entries or gate.has.parked or renumbers) else none %}
  {% set facts = shape.table if shape.has_rows else none %}
  {% if renumbers %}
    {% set facts = qgate.reshaped_lines(gate, shape, change, cells) %}
  {% elif facts and shape.misfits %}
    {% set facts = qgate.reshaped_facts(gate, shape, facts ~ ' f') %}
  {% endif %}
  {% do qgate._refuse_to_lose_facts(gate, sql, shape, change, facts) if not full_refresh %}

  {% do qgate.apply(gate, names.writes + qgate.save_meta(dict(gate, meta=before), stored.meta)) %}
  {% do qgate.apply(gate, qgate.fill_new_columns(gate, change, cells)) if cells and gate.has.entries %}
  {% set is_new = shape.kind != 'table' %}
  {% if is_new %}
    {% set dropping = [{'sql': qgate.drop(gate.relation, shape.kind)}] if shape.kind else [] %}
    {% do qgate.apply(gate, dropping + qgate.new_fact_table(gate)) %}
  {% elif not shape.misfits %}
    {% do qgate.execute_all(gate, qgate.replica_identity(gate.relation)) %}{# Another may have made the table. #}
    {% do qgate.add_fact_columns(gate, shape.columns) %}
  {% endif %}

  {% set is_reshaped = full_refresh and shape.misfits and facts %}
  {% set rewrites = not is_reshaped and (shape.misfits or renumbers and cells) %}
  {% set writes = qgate.carry_parked(gate, change, cells)
    + qgate.carry_state(gate, change, facts if renumbers else none) %}
  {% set adopts = not gate.key and facts and (not gate.has.postings or change.kind) %}
  {% do writes.extend(qgate.adopt_postings(gate, facts if rewrites or is_reshaped else gate.relation)) if adopts %}
  {% if rewrites %}
    {% set values = {} %}
    {% for name in qgate.fact_types(gate) %}{% do values.update({name: 'p.' ~ name}) %}{% endfor %}
    {% do values.update({qgate.quote(gate.stamp): 'null'}) if gate.stamp and not shape.stamp %}
    {% do writes.extend(qgate.replace_facts(gate, values, facts, facts and qgate.count_rows(facts), shape.misfits)) %}
  {% elif facts and not is_reshaped %}
    {% do writes.extend(qgate.fact_indexes(gate)) %}
  {% endif %}
  {% do qgate.apply(gate, writes + qgate.save_meta(stored, gate.meta)) %}

  {% set has = dict(gate.has, marks=gate.has.marks or change.kind and gate.has.patches,
    keyless_entries=gate.has.keyless_entries or change.rank and gate.retention is not none) %}
  {{ return(dict(gate, has=has, facts=facts if is_reshaped else gate.relation if facts else none,
    is_reshaped=is_reshaped, is_created=is_new or rewrites and shape.misfits,
    is_bare=is_new and not (facts or gate.contract_ddl))) }}
{% endmacro %}


{# What differs from the last run: the `added` and `removed` columns, the `basis` of fingerprints, the columns that
   give `labels` or the `rank`, the `batch` column, and the `kind` of gate. #}
{% macro changes_since_last_run(gate, before) %}
  {% set labels = gate.columns | map(attribute='label') | list %}
  {% set known = [] %}
  {% for column in before.described or [] %}
    {% do known.append(before.first_names.get(column.name | lower, column.name | lower)) %}
  {% endfor %}
  {% set old = before.bases[-1] if before.bases else none %}
  {% set relabels = old and before.roles != qgate.roles_signature(gate) %}
  {{ return({
    'old_basis': old,
    'added': gate.fact_columns | rejectattr('label', 'in', known) | list if old else [],
    'removed': old.columns | rejectattr('label', 'in', labels + ['_malformed']) | list if old else [],
    'basis': old and qgate.basis_signature(old.columns) != qgate.basis_signature(gate.content),
    'labels': relabels,
    'rank': relabels and before.get('ranked_as') != qgate.roles_signature(gate, gate.key_columns),
    'batch': old and before.get('batched_by', qgate.batched_by(gate)) != qgate.batched_by(gate),
    'kind': old and before.keyed != (gate.key != [])}) }}
{% endmacro %}

{% macro batched_by(gate) %}{{ return(gate.batch_column.label if gate.batch_column else none) }}{% endmacro %}

{# Changes with anything that an entry's key, labels or order were worked out from. #}
{% macro roles_signature(gate, columns=none) %}
  {% set roles = [] %}
  {% for column in (gate.label_columns if columns is none else columns) + [gate.order_column] if column %}
    {% do roles.append([column.label, column.reading, column.optional, column.in_key, column == gate.order_column]) %}
  {% endfor %}
  {{ return(local_md5(tojson(roles, sort_keys=true))) }}
{% endmacro %}

{% macro basis_signature(columns) %}
  {% set readings = {} %}
  {% for column in columns if column.name != '_malformed' %}
    {% do readings.update({column.label: column.reading}) %}
  {% endfor %}
  {{ return(tojson(readings, sort_keys=true)) }}
{% endmacro %}

{# After a change to any of this, a run reads every batch again. #}
{% macro reading_signature(gate) %}
  {{ return(local_md5(tojson([gate.columns | map(attribute='label') | list, gate.meta.bases[-1].number,
    gate.meta.get('ranked_as'), qgate.batched_by(gate), gate.when_gone, gate.deleted_when,
    qgate.hash_of_sql(gate) if gate.when_gone == 'delete' else none]))) }}
{% endmacro %}

{% macro _next_meta(gate, change, described) %}
  {% set meta = qgate.after_erasing(gate.meta) if change.labels and gate.meta.to_rewrite else gate.meta %}
  {% set number = (change.old_basis.number if change.old_basis else 0)
    + (1 if change.basis or not change.old_basis else 0) %}
  {% set earlier = meta.bases | selectattr('number', 'lt', number) | list %}
  {% if change.basis %}
    {# An earlier basis is needed only for rows that cannot be fingerprinted anew. #}
    {% set in_use = qgate.rows_of('select distinct basis from ' ~ gate.state.entries ~ ' e where erased_at is not null'
      ~ ' union select distinct qgate_basis from ' ~ gate.state.parked
      ~ ' k where qgate_erased_at is not null') | map(attribute='basis') | list %}
    {% set earlier = earlier | selectattr('number', 'in', in_use) | list %}
  {% endif %}
  {{ return(dict(meta,
    described=described, keyed=gate.key != [], alias=gate.relation.identifier,
    bases=earlier + [{'number': number, 'columns': gate.content}],
    roles=qgate.roles_signature(gate), ranked_as=qgate.roles_signature(gate, gate.key_columns),
    batched_by=qgate.batched_by(gate), first_seq=gate.last_seq + 1 if change.batch else meta.get('first_seq', 1),
    rule_versions=qgate.rule_versions(gate))) }}
{% endmacro %}

{# The version of each check, under each version of the gate so far and today's. #}
{% macro rule_versions(gate) %}
  {% set today = dict(gate.meta.rule_versions.get(gate.version, {})) %}
  {% for check in gate.checks %}{% do today.update({check.name: check.version}) %}{% endfor %}
  {{ return(dict(gate.meta.rule_versions, **{gate.version: today})) }}
{% endmacro %}


{% macro _refuse_what_cannot_carry(gate, change) %}
  {% set removed = change.removed | map(attribute='name') | join(', ') %}
  {% if change.kind and gate.has.entries and not gate.key %}
    {% do qgate.refuse(gate, 'it has entries from when it was keyed, which cannot carry over',
      'Put `key` back as it was, or give the model a new name, which starts a new gate.') %}
  {% elif removed and change.added and gate.has.entries %}
    {% do qgate.refuse(gate,
      removed ~ ' has left the model and ' ~ change.added | map(attribute='name') | join(', ') ~ ' is new',
      'If that is a rename, say so under `columns` in expectations.yml: ' ~ change.added[0].name ~ ': {was: '
        ~ change.removed[0].name ~ '}. If not, add the new column in one run, and remove the old one in the next.') %}
  {% elif (change.rank or change.batch) and qgate.any_rows(qgate.waiting_batches(gate) ~ ' b') %}
    {% do qgate.refuse(gate, 'its `key`, `order_by` or `batch` has changed while a stopped batch waits',
      'Put the setting back, and accept or reject that batch first.') %}
  {% endif %}
  {% set erased = removed
    and qgate.count_entries(gate, "erased_at is not null and state in ('dropped', 'returned', 'restored')") %}
  {% if erased %}
    {% do qgate.refuse(gate, erased ~ ' erased rows are known only by fingerprints that cover ' ~ removed
      ~ ', which the model no longer selects, so they would come back in',
      'Select it again, and list it under `ignore` if it should no longer count.') %}
  {% endif %}
{% endmacro %}

{# What only a full refresh may do. #}
{% macro _refuse_to_lose_facts(gate, sql, shape, change, facts) %}
  {% set problems = [] %}
  {% if shape.gone %}
    {% do problems.append(['the fact table has ' ~ shape.gone | join(', ') ~ ', which the model no longer selects',
      'Select it again or, if it was renamed, give the new column `was: ' ~ shape.gone[0]
        ~ '`. A full refresh removes it for good']) %}
  {% endif %}
  {% for column in shape.retyped if facts and not problems %}
    {% set present = qgate._present(
      dict(column, source_type=qgate.raw_type()), 'qgate_r' ~ column.index, qgate.dialect()) %}
    {% set lost = qgate.count_rows(facts ~ ' f where ' ~ column.quoted ~ ' is null and ' ~ present) %}
    {% set old = shape.sources[column.index] %}
    {% do problems.append([
      'the fact table has {} as {}, the model as {}, and {} stored values may not convert'.format(
        old.name, old.data_type or 'untyped', column.fact_type or 'untyped', lost),
      'Correct them, or build the table anew']) if lost %}
  {% endfor %}
  {% if gate.key and facts and (change.rank or not change.old_basis) and not problems %}
    {% set table = facts if facts != shape.table or not change.added
      else qgate.reshaped_facts(gate, shape, facts ~ ' f') %}
    {% set shared = qgate.count_rows('(select 1 as one from ' ~ table ~ ' f group by ' ~ qgate.key_of_fact(gate, 'f')
      ~ ' having count(*) > 1) k') %}
    {% do problems.append(['the fact table has several rows for {:,} of its keys'.format(shared),
      'Put `key` right, delete the extra rows, or build the table anew']) if shared %}
  {% endif %}
  {% for cause, step in problems %}
    {% set table = facts and (facts if facts != shape.table else qgate.reshaped_facts(gate, shape, facts ~ ' f')) %}
    {% do qgate.refuse(gate, cause, step ~ '; ' ~ qgate.what_a_refresh_loses(gate, sql, table)) %}
  {% endfor %}
{% endmacro %}
