{#
  A corrected line of a ledger gets the number that it would have had if upstream had sent it so: it follows the lines
  that had that content in its batch. If another batch has posted that number already, upstream has fixed it too.
#}

{# The judged `rows` of corrections, each with its `known_occurrence`. #}
{% macro with_line_numbers(gate, rows) %}
  {% set new = 'select own_entry as entry_id, fingerprint as came_as, known_line as line, content, 1 as is_new from '
    ~ rows ~ ' j where reasons is null' %}
  {% set others = qgate.live_corrections(gate) ~ ' and qgate_posts_as in (select content from ' ~ rows ~ ' j)'
    ~ ' and not ' ~ qgate.is_among('qgate_entry_id', 'select own_entry from ' ~ rows ~ ' j') %}
  {% set numbers = qgate.work(
    gate, 'numbers', qgate.line_numbers(gate, new ~ ' union all ' ~ others), index='entry_id') %}
  {% set names = qgate.row_defaults() | reject('eq', 'known_occurrence') | list
    + ['id', 'fingerprint', 'content', 'ord', 'row_index', 'reasons', 'warnings', 'deletes'] %}
  (select j.{{ names | join(', j.') }}{% for _ in gate.unique_rules %}, j.claim_{{ loop.index }}{% endfor %},
     coalesce(n.occurrence, j.known_line) as known_occurrence
   from {{ rows }} j left join {{ numbers }} n on n.entry_id = j.own_entry)
{% endmacro %}

{% macro live_corrections(gate) %}
  select qgate_entry_id as entry_id, qgate_came_as as came_as, qgate_line as line, qgate_posts_as as content,
    0 as is_new
  from {{ gate.state.corrections }} c where qgate_is_live = 1
{% endmacro %}

{# `entry_id`, `content` and `occurrence` for each of the `corrections`. A line that only has a waiver keeps its number.
   A line that has left its batch shares it with no other. #}
{% macro line_numbers(gate, corrections) %}
  with corrections as ({{ corrections }}),
  in_batches as (
    select c.*, case when e.overtaken = 1 then -1 else {{ qgate._batch_scope(gate, 'e.seq') }} end as scope
    from corrections c left join {{ gate.state.entries }} e on e.entry_id = c.entry_id where c.content <> c.came_as
    {% if gate.batch_column and gate.has.arrivals %}
    union
    select c.*, a.seq from corrections c join {{ gate.state.arrivals }} a on a.row_key = c.came_as
      and a.occurrence = c.line
    where c.content <> c.came_as
    {% endif %}
  ),
  plain as ({{ qgate.plain_lines(gate, 'select content from corrections') }})
  select entry_id, content, max(occurrence) as occurrence
  from (
    select c.entry_id, c.content, coalesce(p.highest, 0)
      + row_number() over (partition by c.content, c.scope order by c.is_new, c.line, c.entry_id) as occurrence
    from in_batches c left join plain p on p.content = c.content and p.scope = c.scope
    union all
    select entry_id, content, line from corrections where content = came_as
  ) n
  group by entry_id, content
{% endmacro %}

{# The `highest` number among the lines that came with each of these `contents`, in each batch. #}
{% macro plain_lines(gate, contents) %}
  select content, scope, max(occurrence) as highest from (
    {% for table, column in (('postings', 'fingerprint'), ('entries', 'fingerprint'), ('arrivals', 'row_key')) %}
    select {{ column }} as content, {{ qgate._batch_scope(gate, 'seq') }} as scope,
      occurrence from {{ gate.state[table] }} s
    where {{ column }} in ({{ contents }}) {{ 'and patch_id is null' if table == 'postings' }} {{ 'union all'
      if not loop.last }}
    {% endfor %}
  ) l group by content, scope
{% endmacro %}

{% macro _batch_scope(gate, seq) %}{{ return(seq if gate.batch_column else '0') }}{% endmacro %}


{# {gone, writes}: ends the patches of these `entries`. In a ledger, the postings that only they account for are
   gone. #}
{% macro end_patches(gate, entries, keeps_replaced=false) %}
  {% set state, listed = gate.state, 'qgate_entry_id in (select entry_id from ' ~ entries ~ ' e)' %}
  {% set writes = [qgate.set_where(state.corrections, {'qgate_is_live': 0}, listed)] %}
  {% if gate.key %}
    {{ return(
      {'gone': {'count': 0}, 'writes': writes + ([] if keeps_replaced else [qgate.delete(state.replaced, listed)])}) }}
  {% endif %}
  {% set ended = qgate.work(gate, 'ended', qgate.live_corrections(gate) ~ ' and ' ~ listed) %}
  {% set contents = 'select content from ' ~ ended ~ ' d' %}
  {% set numbers = qgate.work(gate, 'numbers', qgate.line_numbers(gate,
    qgate.live_corrections(gate) ~ ' and qgate_posts_as in (' ~ contents ~ ') and not ' ~ listed), index='content') %}
  {% set sql %}
    select p.fingerprint as row_key, p.occurrence from {{ state.postings }} p
    left join (
      select content, max(highest) as highest from (
        select content, highest from ({{ qgate.plain_lines(gate, contents) }}) l
        union all select content, occurrence from {{ numbers }} n
      ) n group by content
    ) n on n.content = p.fingerprint
    where p.fingerprint in ({{ contents }}) and p.patch_id is not null and (p.occurrence > coalesce(n.highest, 0)
      or p.patch_id in (select entry_id from {{ ended }} d where content = came_as))
  {% endset %}
  {% set gone = qgate.work(gate, 'gone', sql) %}

  {# The corrections that stay close up, and each posting that is left goes to the one that now has its number. #}
  {% set owners = '(select content, occurrence, min(entry_id) as entry_id from ' ~ numbers ~ ' n group by 1, 2)' %}
  {% do writes.extend([
    qgate.update_from(state.corrections, {'qgate_occurrence': 'p.occurrence'}, numbers,
      't.qgate_entry_id = p.entry_id and t.qgate_is_live = 1'),
    qgate.set_where(state.postings, {'patch_id': 'null'},
      'fingerprint in (' ~ contents ~ ') and patch_id in (select entry_id from ' ~ ended ~ ' d)'),
    qgate.update_from(state.postings, {'patch_id': 'p.entry_id'}, owners,
      't.fingerprint = p.content and t.occurrence = p.occurrence')]) %}
  {{ return({'gone': {'facts': gone, 'count': qgate.count_rows(gone)}, 'writes': writes}) }}
{% endmacro %}
