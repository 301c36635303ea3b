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
