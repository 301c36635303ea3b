{# What a full refresh needs beside the source. #}

{# Corrections and waivers as raw rows, for a rebuild: those of the batches after one number, up to another. #}
{% macro posted_corrections(gate, after_seq, last_seq) %}
  {% if gate.has.corrections %}
    {% set rows %}
      (select {{ qgate.stored_raw(gate, 'c') }}, c.qgate_seq as seq, c.qgate_fingerprint as posted_fingerprint,
         c.qgate_occurrence as posted_occurrence, c.qgate_basis as posted_basis, c.qgate_ord as posted_ord
       from {{ gate.state.corrections }} c
       where c.qgate_seq > {{ after_seq }} {% if last_seq is not none %} and c.qgate_seq <= {{ last_seq }} {% endif %}
         and not exists (select 1 from {{ gate.state.corrections }} later
           where later.qgate_entry_id = c.qgate_entry_id and later.qgate_revision > c.qgate_revision))
    {% endset %}
    {{ return(rows) }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}

{# Before a rebuild: the fingerprints whose entries a run has closed, and that are not facts. They get no open entry. #}
{% macro closed_for_good(gate) %}
  {% set rows -%}
    (select e.fingerprint as own_fingerprint, e.seq, {{ qgate.stored_raw(gate, 'r') }}
     from {{ gate.state.entries }} e join {{ gate.state.raw }} r on r.qgate_entry_id = e.entry_id
     where e.state in ('superseded', 'released'))
  {%- endset %}
  {% set sql %}
    select distinct j.own_fingerprint as fingerprint from ({{ qgate.judged(gate, rows, ['own_fingerprint']) }}) j
    where not {{ qgate.fact_has_row(gate, 'j') }}
  {% endset %}
  {{ return(qgate.work_unless_empty(gate, 'closed', sql, 'fingerprint')) }}
{% endmacro %}

{# With a `unique` rule a rebuild goes batch by batch, and cannot see whether a row that fails beside others goes on failing.
   So it holds the row, as a run would, and `forget_second_entries` takes that back. #}
{% macro may_pass_later(gate, reasons) %}
  {% set tests = [reasons ~ ' is null'] %}
  {% for rule in gate.unique_rules %}
    {% do tests.append(qgate.has_reason(reasons, rule.name)) %}
  {% endfor %}
  {{ return('case when ' ~ tests | join(' or ') ~ ' then 1 else 0 end' if gate.unique_rules and gate.settled_take else '0') }}
{% endmacro %}

{% macro forget_second_entries(gate) %}
  {% set entries, own = gate.state.entries, 'take > ' ~ gate.settled_take %}
  {% set sql %}
    select entry_id from {{ entries }} e
    where {{ own }} and fingerprint in (select fingerprint from {{ entries }} earlier where not coalesce({{ own }}, false))
      and (is_open = 0 {% if gate.closed %} or fingerprint in (select fingerprint from {{ gate.closed }}) {% endif %})
  {% endset %}
  {% set second = qgate.work_unless_empty(gate, 'second', sql, 'entry_id') %}
  {% if second %}
    {% set listed = ' in (select entry_id from ' ~ second ~ ')' %}
    {% set kept = qgate.work(gate, 'kept', 'select distinct take from ' ~ entries ~ ' e where ' ~ own ~ ' and entry_id not' ~ listed) %}
    {% set emptied = own ~ ' and take not in (select take from ' ~ kept ~ ')' %}
    {% do qgate.apply(gate, [
      qgate.delete(entries, 'entry_id' ~ listed), qgate.delete(gate.state.events, 'entry_id' ~ listed),
      qgate.delete(gate.state.raw, 'qgate_entry_id' ~ listed),
      qgate.delete(gate.state.batches, emptied), qgate.delete(gate.state.reasons, emptied)]) %}
  {% endif %}
{% endmacro %}
