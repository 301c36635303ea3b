{# What the model no longer selects. #}

{# Whether only the source's present rows count, and what it lacks is removed. #}
{% macro is_the_truth(gate, feed) %}
  {{ return(gate.when_gone == 'delete' and feed.whole) }}
{% endmacro %}

{% macro selected_keys(gate, model) %}
  {{ return('select ' ~ qgate.key_text(gate, qgate.model_key(gate, 'i')) ~ ' as row_key from ' ~ model ~ ' i') }}
{% endmacro %}

{# A subquery for the patches whose facts stay though the source lacks their rows, or none. A rebuild keeps them all,
   unless the source is the truth. A row that qgate itself erased from a landed table is never gone. #}
{% macro outlasting_patches(gate, feed) %}
  {% set live = 'select qgate_entry_id from ' ~ gate.state.corrections ~ ' c where qgate_is_live = 1' %}
  {% if not (gate.has.patches and feed.whole) %}
    {{ return(none) }}
  {% elif feed.rebuilds and gate.when_gone != 'delete' %}
    {{ return('(' ~ live ~ ')') }}
  {% endif %}
  {{ return('(' ~ live ~ ' and qgate_is_unlanded = 1)' if gate.retention else none) }}
{% endmacro %}


{# {facts, count, entries}: work tables of the gone facts, and of the entries whose rows are gone. Either may be
   none. #}
{% macro find_gone(gate, plan) %}
  {% set feed, gone = plan.feed, {'facts': none, 'count': 0, 'entries': none} %}
  {% set is_truth, in_scope = qgate.is_the_truth(gate, feed), qgate._read_in_full(gate, plan) %}
  {% if gate.facts and not feed.rebuilds and in_scope and (gate.when_gone != 'keep' or not gate.key) %}
    {% set facts = qgate.work(gate, 'gone',
      qgate.gone_facts(gate, feed) if gate.key else qgate._gone_lines(gate, plan, in_scope)) %}
    {% do gone.update(facts=facts, count=qgate.count_rows(facts)) %}
  {% endif %}

  {% if gate.has.entries and in_scope and (is_truth or not gate.key) %}
    {% set sql %}
      select entry_id, {{ 'is_open' if is_truth else '0' }} as is_withdrawn from {{ gate.state.entries }} e
      where entry_id is not null and (is_open = 1 or overtaken = 0 and state in ('dropped', 'returned', 'restored'))
        {{ 'and ' ~ in_scope if not gate.key }} {{ 'and is_open = 1 and overtaken = 0' if not is_truth }}
        {% if plan.fates %}
          and not {{ qgate.is_among('entry_id', 'select entry_id from ' ~ plan.fates ~ ' f') }}
        {% endif %}
        {% if gate.key and feed.parked %}
          and not ({{ qgate._is_parked(feed, 'row_key') }}
            and {{ qgate.is_among('e.row_key', qgate.selected_keys(gate, feed.model)) }})
        {% elif feed.parked %}
          and not {{ qgate._is_parked(feed, 'fingerprint') }}
        {% endif %}
    {% endset %}
    {% do gone.update(entries=qgate.work_unless_empty(gate, 'withdrawn', sql, 'entry_id')) %}
  {% endif %}
  {{ return(gone) }}
{% endmacro %}

{# A condition on `seq` for the stored rows that the feed would show if they were still there, or none. #}
{% macro _read_in_full(gate, plan) %}
  {% set feed = plan.feed %}
  {% set reread = plan.batches | selectattr('first_take') | selectattr('is_pending') | list %}
  {% if feed.whole and (gate.key or gate.batch_column or not feed.awaits_decision or feed.rebuilds) %}
    {{ return(qgate.is_not_stopped(feed)) }}
  {% endif %}
  {{ return('seq in (' ~ reread | map(attribute='seq') | join(', ') ~ ')' if reread and not gate.key else none) }}
{% endmacro %}

{# A parked row may be the edit of a stored one, which must not go before a person has decided. #}
{% macro is_not_stopped(feed) %}
  {% set stopped = [] if feed.rebuilds else qgate.stopped_batches(feed) + feed.get('awaits_decision', []) %}
  {{ return('seq not in (' ~ stopped | map(attribute='seq') | join(', ') ~ ')' if stopped else '1 = 1') }}
{% endmacro %}

{% macro _is_parked(feed, key) %}
  {{ return(qgate.is_among(key, 'select qgate_key from ' ~ feed.parked ~ ' k')) }}
{% endmacro %}

{% macro gone_facts(gate, feed) %}
  {% set key, outlasting = qgate.key_of_fact(gate, 'f'), qgate.outlasting_patches(gate, feed) %}
  {% set parts = [] %}
  {% for _ in gate.key_columns %}{% do parts.append('s.part_' ~ loop.index) %}{% endfor %}
  select {{ key }} as row_key, 1 as occurrence
    {%- for column in gate.key_columns %}, f.{{ column.quoted }} as v{{ column.index }}{% endfor %}
  from {{ gate.facts }} f
  left join (
    select 1 as is_selected{% for value in qgate.model_key(gate, 'i') %},
      {{ value }} as part_{{ loop.index }}{% endfor %}
    from {{ feed.model }} i {{ qgate.dialect().evaluate_once }}
  ) s on {{ qgate.fact_has_key(gate, 'f', parts) }}
  where s.is_selected is null
  {%- if outlasting %}
    and not {{ qgate.is_among(key, 'select row_key from ' ~ gate.state.marks ~ ' m where patch_id in ' ~ outlasting) }}
  {%- endif %}
{% endmacro %}

{# The short cut takes only lines that come once, so their number is 1. #}
{% macro _gone_lines(gate, plan, in_scope) %}
  {% set outlasting, seen = qgate.outlasting_patches(gate, dict(plan.feed, whole=true)), [] %}
  {% do seen.append("select qgate_key || ':1' as row_key from " ~ plan.sifted.lines ~ ' i') if plan.sifted.lines %}
  {% do seen.append('select identity as row_key from ' ~ plan.fates ~ " f where origin = 'source'") if plan.fates %}
  select fingerprint as row_key, occurrence, seq from {{ gate.state.postings }} p
  where {{ 'not ' ~ qgate.is_among("fingerprint || ':' || " ~ qgate.as_text('occurrence'), seen | join(' union all '))
           if seen else '1 = 1' }}
    and {{ in_scope }} {{ 'and not ' ~ qgate._is_parked(plan.feed, 'fingerprint') if plan.feed.parked }}
    {% if outlasting %} and not coalesce(patch_id in {{ outlasting }}, false) {% endif %}
{% endmacro %}

{# How many facts a plan deletes. Gone facts go only where the plan says so. #}
{% macro deleted_facts(plan) %}
  {{ return(plan.totals.removals + (plan.gone.count if plan.deletes_gone else 0)) }}
{% endmacro %}
