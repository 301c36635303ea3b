{#
  Erased bytes stay in an engine's files until those are written anew. That is costly, so `meta.to_rewrite` says what
  has happened since the last time:

    erasures   how many transactions have erased something
    sources    the landed tables that they deleted from
    facts      whether a row may have gone from the fact table to the quarantine
#}

{% macro _to_rewrite(meta) %}
  {{ return(meta.get('to_rewrite') or {'erasures': 0, 'sources': [], 'facts': true}) }}
{% endmacro %}

{% macro after_erasing(meta, sources=[]) %}
  {% set due = qgate._to_rewrite(meta) %}
  {{ return(dict(meta, to_rewrite=dict(due, erasures=due.erasures + 1,
    sources=due.sources + sources | reject('in', due.sources) | list))) }}
{% endmacro %}

{% macro after_unposting(meta) %}
  {{ return(dict(meta, to_rewrite=dict(meta.to_rewrite, facts=true)) if meta.to_rewrite else meta) }}
{% endmacro %}

{# The state tables that hold anything of a row. #}
{% macro tables_with_text(gate) %}
  {% set tables = [] %}
  {% for name in ('raw', 'entries', 'events', 'parked', 'corrections', 'replaced') %}
    {% do tables.append(gate.home.incorporate(path={'identifier': gate.prefix ~ name})) %}
  {% endfor %}
  {{ return(tables) }}
{% endmacro %}

{#
  Rewrites what is due for these gates, as far as SQL can. Returns what `rewrite` does, and `seen`, which is for
  `note_rewritten` once the caller has rewritten the `files`.
#}
{% macro rewrite_files(gates) %}
  {% set tables, seen = [], {} %}
  {% for gate in gates %}
    {% set due = qgate._to_rewrite(qgate.with_stored_meta(gate).meta) %}
    {% if due.erasures %}
      {% do seen.update({gate.name: due}) %}
      {% do tables.extend(qgate.tables_with_text(gate)
        + qgate.landed_tables(due.sources) | map(attribute='relation') | list) %}
      {% do tables.append(gate.relation) if due.facts and qgate.kind_of_relation(gate.relation) == 'table' %}
    {% endif %}
  {% endfor %}
  {% do qgate.checkpoint() %}
  {% set result = dict({'left': [], 'files': [], 'again': false},
    **(qgate.rewrite(tables | unique | list) if tables else {})) %}
  {% do qgate.note_rewritten(seen) if not (result.files or result.again) %}
  {{ return(dict(result, seen=seen)) }}
{% endmacro %}

{# Unless more has been erased in the meantime. #}
{% macro note_rewritten(seen) %}
  {% for name, due in seen.items() %}
    {% set gate = qgate.locked(qgate.find_gate(name)) %}
    {% set meta = dict(gate.meta, to_rewrite={'erasures': 0, 'sources': [], 'facts': false}) %}
    {% do qgate.apply(gate, qgate.save_meta(gate, meta)) if gate.meta.to_rewrite == due %}
    {% do qgate.commit(gate) %}
  {% endfor %}
{% endmacro %}


{# Outside a transaction, after any erasing: what the engine can do at once for these gates and `landed` tables. #}
{% macro scrub(gates, landed) %}{% do adapter.dispatch('qgate_scrub', 'qgate')(gates, landed) %}{% endmacro %}
{% macro default__qgate_scrub(gates, landed) %}{% endmacro %}

{#
  Outside a transaction, in `retain`: writes these tables' files anew, where `scrub` is not enough. It may return

    left    sentences that say where erased bytes stay, and what to do
    again   whether the next `retain` should try again
    files   the paths of database files that only Python can replace
#}
{% macro rewrite(tables) %}{{ return(adapter.dispatch('qgate_rewrite', 'qgate')(tables)) }}{% endmacro %}
{% macro default__qgate_rewrite(tables) %}{{ return({}) }}{% endmacro %}

{# Calls `step` while no other of dbt's threads does. They take turns by a claim in `graph`, which lapses, as one that
   fails never gives it back. #}
{% macro in_turn(step) %}
  {% set turns, deadline = graph.setdefault('qgate_turns', {}), qgate.now() + modules.datetime.timedelta(minutes=2) %}
  {% for _ in range(100000) %}
    {% if turns.setdefault(invocation_id, thread_id) == thread_id or qgate.now() > deadline %}{% break %}{% endif %}
    {% do qgate.rows_of('select 1 as waiting') %}
    {% do qgate.checkpoint() %}
  {% endfor %}
  {% do turns.update({invocation_id: thread_id}) %}
  {% do step(*varargs) %}
  {% do turns.pop(invocation_id, none) %}
{% endmacro %}
