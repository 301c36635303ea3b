{#
  State of format 1 lay beside the facts, in tables named for the alias. Only this folder knows that format.

    find.sql       whether a gate has such state, and who may migrate it
    migrate.sql    the move to today's tables, whole or not at all. It reads the state and the facts, never the model
    last_run.sql   the gate as it last ran, and its settings in today's form
    records.sql, decisions.sql, ranks.sql   what the new tables hold
    first_run.sql, earlier_bases.sql        what only the source can tell, and so is left to the next run

  Until that run, `meta.format_1` says what is left to do.
#}

{# The gate with its `meta`, after a migration if it needs one. That commits. #}
{% macro migrated(gate) %}
  {% set found = qgate.with_stored_meta(gate) %}
  {% if not qgate.needs_migration(found) %}
    {{ return(qgate.unless_just_migrated(found)) }}
  {% endif %}
  {% do qgate.run_before_reading(gate) if qgate.begin_reading(gate).read_only %}
  {% set claim = qgate.claim_creation(gate) %}
  {% if claim %}
    {% do claim.update(unfinished=true) %}
    {% do qgate.migrate(gate) %}
    {% do claim.update(unfinished=false) %}
  {% endif %}
  {{ return(qgate.with_meta(gate)) }}
{% endmacro %}

{# Takes a gate from `with_stored_meta`. #}
{% macro needs_migration(gate) %}
  {{ return((qgate.old_tables_left(gate) if gate.meta else qgate.find_format_1(gate)) is not none) }}
{% endmacro %}

{# State that was in neither place may have moved between the two looks. #}
{% macro unless_just_migrated(gate) %}{{ return(gate if gate.meta else qgate.with_stored_meta(gate)) }}{% endmacro %}

{# The alias of the tables that a killed migration has yet to drop, or none. #}
{% macro old_tables_left(gate) %}{{ return(gate.meta.get('format_1', {}).get('tables_of')) }}{% endmacro %}

{% macro run_before_reading(gate) %}
  {% do qgate.run_first(gate, 'its state is from an earlier qgate, and this command may not migrate it') %}
{% endmacro %}


{# The gate with the tables that format 1 had under `alias`. With `is_copy`, they are the migration's copies. #}
{% macro in_format_1(gate, alias, is_copy=false) %}
  {% set old = dict(gate, relation=gate.relation.incorporate(path={'identifier': alias}), home=gate.relation,
    prefix=qgate.prefix_for(alias), is_copy=is_copy, state={}, work=[], lease={}) %}
  {# `meta` is last, so that it stands for all of them while they are copied or dropped. #}
  {% for name in 'runs batches reasons entries events raw corrections postings arrivals left_out meta'.split() %}
    {% do old.state.update({name: qgate.own_table(old, ('old_' if is_copy else '') ~ name)}) %}
  {% endfor %}
  {{ return(old) }}
{% endmacro %}

{# A model that gets its first alias along with the upgrade has its tables under its name. #}
{% macro _former_aliases(gate) %}
  {% set taken = qgate.gate_nodes() | selectattr('schema', 'eq', gate.relation.schema)
    | map(attribute='alias') | map('lower') | list %}
  {{ return([gate.relation.identifier] + ([] if gate.name | lower in taken else [gate.name])) }}
{% endmacro %}

{# The gate `in_format_1`, or none. It goes by names alone, as another thread may be dropping the tables.
   No later format has `left_out`. #}
{% macro find_format_1(gate) %}
  {% set aliases, names = qgate._former_aliases(gate), [] %}
  {% for alias in aliases %}
    {% for name in ('old_meta', 'meta', 'left_out') %}{% do names.append(qgate.prefix_for(alias) ~ name) %}{% endfor %}
  {% endfor %}
  {% set existing = qgate.existing_tables(gate.relation, names) %}
  {% for alias, (copy, meta, left_out) in zip(aliases, names | map('lower') | batch(3)) %}
    {% if copy in existing or meta in existing and left_out in existing %}
      {{ return(qgate.in_format_1(gate, alias, is_copy=copy in existing)) }}
    {% endif %}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}


{# Frees the lease of a dead writer of format 1, or of a dead migration. Returns who held it, or none. #}
{% macro unlock_format_1(gate) %}
  {% for alias in qgate._former_aliases(gate) %}
    {% set old = qgate.in_format_1(gate, alias) %}
    {% if qgate.lease_holder(old) %}
      {% set plan = qgate._stored_plan(old) if qgate.existing_tables(old.home, [old.prefix ~ 'plan']) else {} %}
      {# Format 1 wrote a rebuild's state before it planned the swap, so nothing of that is to be rolled back. #}
      {% if plan.swap and not plan.writes | selectattr('swaps') | list %}
        {% do qgate._require_silence(old) %}
        {% do qgate._store_plan(old, {'writes': plan.writes, 'before': {}}) %}
      {% endif %}
      {{ return(qgate.free_lease(old)) }}
    {% endif %}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}
