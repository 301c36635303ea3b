{# Every row of a ledger needs a fingerprint, but one that surely passes needs no reasons. #}
{% macro sort_ledger_rows(gate, input, corrections) %}
  {# An earlier basis is read from raw values, which only judged rows keep. #}
  {% if corrections or gate.bases | length > 1 %}
    {{ return({'doubtful': input}) }}
  {% endif %}
  {% set screened = qgate.screened(gate, input) %}
  {{ return({
    'sure': '(select i.* from ' ~ screened.rows ~ ' i where ' ~ screened.passes ~ ')',
    'doubtful': '(select i.* from ' ~ screened.rows ~ ' i where not (' ~ screened.passes ~ '))'}) }}
{% endmacro %}

{# The fates of a ledger's rows. A row is its fingerprint and its number among the identical rows of its batch. #}
{% macro ledger_fates(gate, rows, batches) %}
  {# Numbering takes a sort, which most rows can be spared. #}
  {% set repeats = qgate.work_unless_empty(gate, 'repeats', 'select fingerprint from ' ~ rows ~ ' group by 1 having count(*) > 1', 'fingerprint') %}
  {% if repeats %}
    {% set repeated = 'exists (select 1 from ' ~ repeats ~ ' t where t.fingerprint = r.fingerprint)' %}
    {{ qgate._ledger_fated(gate, rows ~ ' r where not ' ~ repeated, false, false) }}
    union all
    {{ qgate._ledger_fated(gate, rows ~ ' r where ' ~ repeated, true, batches | length > 1 or gate.rebuilding) }}
  {% else %}
    {{ qgate._ledger_fated(gate, rows ~ ' r', false, false) }}
  {% endif %}
{% endmacro %}

{# Rows may be `identical` within a batch, and one may `recur` in several. #}
{% macro _ledger_fated(gate, rows, identical, recur) %}
  {% set number = 'row_number() over (partition by fingerprint, seq, corrected order by row_index, r.rowid)' if identical else '1' %}
  {% set in_turn = 'over (partition by n.fingerprint, n.occurrence order by n.corrected desc, n.seq, n.id)' %}
  select id, seq, fingerprint, basis, corrected, fate, reasons as all_reasons, warnings, occurrence, occurrence as copy, 0 as inherits,
    case when fate = 'loaded' then 1 else 0 end as posts,
    case when fate = 'quarantined' then 'held' end as entry_state,
    case when fate in ('loaded', 'quarantined') then 1 else 0 end as unseen
  from (
    select n.*,
      case
        {% if gate.has.entries %}
        when n.corrected = 0 and (e.state in ('restored', 'dropped') or e.state = 'returned' and n.reasons is not null) then 'decided'
        when n.corrected = 0 and e.is_open = 1 then 'seen_again'
        {% endif %}
        {% if gate.facts %}
        when exists (select 1 from {{ gate.state.postings }} p where p.fingerprint = n.fingerprint and p.occurrence = n.occurrence)
          then 'unchanged'
        {% endif %}
        {% if recur %}
        when row_number() {{ in_turn }} > 1
          then case when first_value(n.reasons) {{ in_turn }} is null then 'unchanged' else 'seen_again' end
        {% endif %}
        when n.reasons is not null then 'quarantined'
        else 'loaded'
      end as fate
    from (
      select r.rowid as id, seq, fingerprint, basis, reasons, warnings, corrected, coalesce(posted_occurrence, {{ number }}) as occurrence
      from {{ rows }}
    ) n
    {% if gate.has.entries %}
    left join {{ gate.state.entries }} e on e.fingerprint = n.fingerprint and e.occurrence = n.occurrence
    {% endif %}
    {{ qgate.dialect().evaluate_once if gate.facts }}
  ) fated
{% endmacro %}
