{# Each corrected row's outcome. It writes work tables only, and returns a plan for `correction_writes`. #}
{% macro judge_corrections(gate, matched, overruled, request) %}
  {% set carry = ['line', 'entry_id', 'is_open', 'by_key', 'revision', 'last_fingerprint',
                  'own_fingerprint', 'own_occurrence', 'own_key', 'own_broken', 'own_ord', 'own_seq', 'own_index'] %}
  {% set rows = qgate.judged_rows(gate, qgate.corrected_rows(gate, matched, overruled, request, carry), carry + ['barred']) %}
  {% set rows = qgate.work(gate, 'corrected', 'select * from ' ~ rows ~ ' j', index='line') %}
  {% set vetted = qgate._vetted(gate, rows, matched, request) %}
  {% set outcomes = qgate.keyed_outcomes(gate, vetted) if gate.key else qgate.ledger_outcomes(gate, vetted) %}
  {% set plan = {'rows': rows, 'outcomes': qgate.work(gate, 'outcomes', outcomes), 'causes': {}} %}
  {% for row in qgate.rows_of('select cause, count(*) as total from ' ~ plan.outcomes ~ ' group by cause') %}
    {% do plan.causes.update({row.cause: row.total | int}) %}
  {% endfor %}
  {% if gate.key and (plan.causes.posted or plan.causes.there) %}
    {% do plan.update(overruled=qgate.overruled_entries(gate, qgate._with_cause(gate, plan, ['posted', 'there']))) %}
  {% endif %}
  {{ return(plan) }}
{% endmacro %}

{# Every cause, under the outcome that it gives. #}
{% macro correction_outcomes() %}
  {{ return({
    'posted': ['posted'],
    'skipped_duplicate': ['posted_before', 'there', 'repeated', 'twin'],
    'skipped_stale': ['dropped', 'returned', 'superseded', 'released', 'restored', 'newer', 'overtaken'],
    'still_invalid': ['invalid'],
    'refused': ['unreadable', 'unknown', 'unknown_key', 'several', 'expired', 'claimed', 'cell', 'broken_key', 'changed_key',
                'two_fixes', 'other_fix', 'rivals']}) }}
{% endmacro %}

{# The causes that a line has by itself, or beside other lines of its entry. NULL for a line that is still in play. #}
{% macro _vetted(gate, rows, matched, request) %}
  {% set repeats = qgate.work_unless_empty(gate, 'repeats',
    'select entry_id, min(line) as first_line, case when min(fingerprint) <> max(fingerprint) or count(barred) > 0 then 1 else 0 end as differ from '
    ~ rows ~ ' where entry_id is not null group by entry_id having count(*) > 1', 'entry_id') %}
  {% set versions = qgate.correction_versions(gate, rows, matched, request) if gate.key else none %}
  {% set left = namespace(reasons="',' || j.reasons || ','") %}
  {% for name in request.waive %}
    {% set left.reasons = 'replace(' ~ left.reasons ~ ', ' ~ qgate.literal(',' ~ name ~ ',') ~ ", ',')" %}
  {% endfor %}
  (select j.line, j.entry_id, j.is_open, j.own_key, j.fingerprint, j.own_fingerprint, j.own_occurrence, j.own_seq, j.own_index,
     {% if request.waive %} substr(nullif(rtrim({{ left.reasons }}, ','), ''), 2) {% else %} j.reasons {% endif %} as reasons,
     {{ 'coalesce(v.there, 0)' if versions else '0' }} as there,
     {{ 'case when j.line > t.first_line then 1 else 0 end' if repeats else '0' }} as repeated,
     case
       when j.barred is not null then j.barred
       {% if repeats %} when t.differ = 1 {% if not request.amend %} and j.is_open = 1 {% endif %} then 'two_fixes' {% endif %}
       when j.is_open = 0 and j.fingerprint = j.last_fingerprint then 'posted_before'
       {% if not request.amend %}
       when j.is_open = 0 then case
         when j.revision > 1 and j.entry_id || j.fingerprint in (select qgate_entry_id || qgate_fingerprint from {{ gate.state.corrections }})
           then 'posted_before'
         when j.fingerprint = j.own_fingerprint then 'restored'
         else 'other_fix' end
       {% endif %}
       {% if gate.key %}
       when j.broken = 1 or j.own_key is null or j.row_key <> j.own_key
         then case when j.own_broken = 1 or j.row_key = j.own_key then 'broken_key' else 'changed_key' end
       {% endif %}
       {% if versions %} when v.behind = 1 then case when j.is_open = 1 then 'newer' else 'overtaken' end {% endif %}
     end as cause
   from {{ rows }} j
   {% if repeats %} left join {{ repeats }} t on t.entry_id = j.entry_id {% endif %}
   {% if versions %} left join {{ versions }} v on v.line = j.line {% endif %})
{% endmacro %}

{# A line for each outcome. An older entry that a posting supersedes needs nothing more from a person. #}
{% macro reported_outcomes(plan) %}
  select line, entry_id,
    {% if plan.overruled %} case when cause = 'newer' and entry_id in (select entry_id from {{ plan.overruled }}) then 'superseded' else cause end
    {% else %} cause {% endif %} as cause, reasons
  from {{ plan.outcomes }}
{% endmacro %}
