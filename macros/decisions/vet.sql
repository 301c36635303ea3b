{# The causes for which a corrected line does not go on to be resolved. Returns the `rows` that do, and all `lines`. #}
{% macro vet_corrections(gate, feed, judged) %}
  {% set amend, blanks = feed.request.amend, qgate.unwaived_blanks(gate, feed.request) %}
  {% set of_entry = 'over (partition by l.entry_id)' %}
  {% set own_ord = qgate.stored_ord(gate, 'l.own_ord') %}
  {% set sql %}
    with vetted as (
      select l.line, l.entry_id, l.is_open, l.own_key, l.own_ord, l.own_seq, j.id, j.content,
        case
          when l.barred is not null then l.barred
          when {{ 'true' if amend else 'l.is_open = 1' }} and (count(l.barred) {{ of_entry }} > 0
            or min(j.content) {{ of_entry }} <> max(j.content) {{ of_entry }}) then 'two_fixes'
          when l.is_open = 0 and j.content = l.posted_as then 'posted_before'
          {% if not amend %}
          when l.is_open = 0 then case
            when l.entry_id || j.content in (
              select qgate_entry_id || qgate_fingerprint from {{ gate.state.corrections }}) then 'posted_before'
            when j.content = j.fingerprint then 'restored'
            else 'other_fix' end
          {% endif %}
          {% if gate.key %}
          when j.broken = 1 or l.own_key is null or j.row_key <> l.own_key
            then case when l.own_broken = 1 or j.row_key = l.own_key then 'broken_key' else 'changed_key' end
          {# Without an entry_id, an earlier order says that the line was written for an earlier version. #}
          when l.by_key = 1 and l.is_open = 1 and j.ord < {{ own_ord }} then 'newer'
          {% endif %}
          {% if amend and gate.key %}
          when l.is_open = 0 and (l.overtaken = 1 or coalesce(mark.patch_id, '') <> l.entry_id) then 'overtaken'
          when l.is_open = 0 and j.ord < {{ qgate.stored_ord(gate, 'replaced.qgate_ord') }} then 'overtaken'
          {% elif amend and gate.when_gone == 'delete' %}
          when l.is_open = 0 and l.overtaken = 1 then 'overtaken'
          {% endif %}
          {% if blanks %} when j.reasons is null and {{ blanks }} is not null then 'blank' {% endif %}
          when l.line > min(l.line) {{ of_entry }} then 'repeated'
        end as cause
      from {{ feed.lines }} l
      left join {{ judged }} j on j.came_id = {{ qgate.as_text('l.line') }}
      {% if amend and gate.key %}
      left join {{ gate.state.marks }} mark on mark.row_key = l.own_key
      left join {{ gate.state.replaced }} replaced on replaced.qgate_entry_id = l.entry_id
      {% endif %}
    )
    {% if gate.key %}
    {# Entries that tie share a key and a rank. A refused line is a rival too: posting the other would close its
       entry. #}
    select v.line, v.entry_id, v.is_open, v.id, v.content,
      coalesce(v.cause, case when t.differ then 'rivals' when v.entry_id <> t.first_entry then 'twin' end) as cause
    from vetted v
    left join (
      select own_key, own_seq, min(entry_id) as first_entry, min(content) <> max(content) or count(cause) > 0 as differ
      from vetted where cause is null or is_open = 1 and cause not in ('repeated', 'newer', 'broken_key', 'expired')
      group by own_key, own_seq having min(entry_id) <> max(entry_id)
    ) t on t.own_key = v.own_key and t.own_seq = v.own_seq
    {% else %}
    select line, entry_id, is_open, id, content, cause from vetted
    {% endif %}
  {% endset %}
  {% set lines = qgate.work(gate, 'vetted', sql, index='id') %}
  {% set rows = '(select j.* from ' ~ judged ~ ' j join ' ~ lines ~ ' v on v.id = j.id where v.cause is null)' %}
  {{ return({'lines': lines, 'rows': rows if gate.key else qgate.with_line_numbers(gate, rows)}) }}
{% endmacro %}
