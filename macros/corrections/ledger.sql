{#
  A ledger's corrections. An unchanged row keeps its entry's number. A changed one takes the next among the identical rows and
  corrections of its entry's batch, and is a duplicate if another batch has posted that number already.
#}
{% macro ledger_outcomes(gate, vetted) %}
  {% set vetted = qgate.work(gate, 'vetted',
    "select line, entry_id, is_open, fingerprint, reasons, own_fingerprint, own_occurrence, own_seq, own_index, coalesce(cause, "
    ~ "case when reasons is not null then 'invalid' when repeated = 1 then 'repeated' end) as cause from " ~ vetted ~ ' s') %}
  {% set changed = '(select * from ' ~ vetted ~ ' where cause is null and fingerprint <> own_fingerprint)' %}
  {% set linked = qgate._linked_fingerprints(gate, changed) %}
  {% set scope = 'case when {0} in (select fingerprint from ' ~ linked ~ ') then -1 else {1} end' if linked else '{1}' %}
  {% set taken %}
    select c.fingerprint, {{ scope.format('c.fingerprint', 'c.own_seq') }} as scope, max(t.occurrence) as highest
    from (select distinct fingerprint, own_seq from {{ changed }} c) c
    join (
      {% for table, fingerprint in (('postings', 'fingerprint'), ('entries', 'fingerprint'), ('arrivals', 'row_key')) %}
      select {{ fingerprint }} as fingerprint, seq, occurrence from {{ gate.state[table] }}
      where {{ fingerprint }} in (select fingerprint from {{ changed }} c) union all
      {% endfor %}
      select qgate_fingerprint, {{ scope.format('qgate_fingerprint', 'qgate_seq') }}, qgate_occurrence from {{ gate.state.corrections }}
      where qgate_fingerprint in (select fingerprint from {{ changed }} c)
    ) t on t.fingerprint = c.fingerprint and t.seq in (c.own_seq, -1)
    group by 1, 2
  {% endset %}
  {% set taken = qgate.work_unless_empty(gate, 'taken', taken, 'fingerprint') %}
  {% set own_scope = scope.format('c.fingerprint', 'c.own_seq') %}
  with numbered as (
    select c.*, {% if taken %} coalesce(t.highest, 0) + {% endif %}
      row_number() over (partition by c.fingerprint, {{ own_scope }} order by c.own_seq, c.own_index, c.own_occurrence, c.entry_id) as occurrence
    from {{ changed }} c
    {% if taken %} left join {{ taken }} t on t.fingerprint = c.fingerprint and t.scope = {{ own_scope }} {% endif %}
    union all
    select s.*, own_occurrence from {{ vetted }} s where cause is null and fingerprint = own_fingerprint
  )
  select line, entry_id, is_open, fingerprint, reasons, occurrence,
    case when row_number() over (partition by fingerprint, occurrence order by own_seq, entry_id) > 1
      or exists (select 1 from {{ gate.state.postings }} p where p.fingerprint = n.fingerprint and p.occurrence = n.occurrence)
      then 'there' else 'posted' end as cause
  from numbered n
  union all
  select line, entry_id, is_open, fingerprint, reasons, own_occurrence, cause from {{ vetted }} s where cause is not null
{% endmacro %}

{#
  Two entries of different batches are two rows if they also came side by side, as in a file that overlaps an earlier one.
  Corrected alike, they must not take one number: these fingerprints are numbered across batches.
#}
{% macro _linked_fingerprints(gate, changed) %}
  {% if not qgate.any_rows(gate.state.arrivals) %}
    {{ return(none) }}
  {% endif %}
  {% set kin %}
    select fingerprint, own_seq, own_fingerprint, own_occurrence from {{ changed }} c
    union all
    select c.qgate_fingerprint, e.seq, e.fingerprint, e.occurrence
    from {{ gate.state.corrections }} c join {{ gate.state.entries }} e on e.entry_id = c.qgate_entry_id
    where c.qgate_fingerprint in (select fingerprint from {{ changed }} c)
  {% endset %}
  {% set kin = qgate.work(gate, 'kin', kin, index='fingerprint') %}
  {% set sql %}
    select distinct k.fingerprint
    from {{ kin }} k
    join {{ gate.state.arrivals }} a on a.row_key = k.own_fingerprint and a.occurrence = k.own_occurrence and a.seq <> k.own_seq
    join (select distinct fingerprint, own_seq from {{ kin }}) other on other.fingerprint = k.fingerprint and other.own_seq = a.seq
  {% endset %}
  {{ return(qgate.work_unless_empty(gate, 'linked', sql, 'fingerprint')) }}
{% endmacro %}
