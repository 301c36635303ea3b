{# The stop: whether rows are far worse than they may be. A stop is {batches, cause, reasons}. #}

{# Each tested batch alone, and then the rest together. Batches that stopped as one are tested as one again. #}
{% macro find_stops(gate, batches) %}
  {% set stops, groups = [], {} %}
  {% for batch in batches if batch.is_tested %}
    {% set cause = qgate.cause_alone(gate, batch) %}
    {% if cause and not batch.waits_in %}
      {% do stops.append({'batches': [batch], 'cause': cause, 'reasons': batch.reasons}) %}
    {% elif batch.new or batch.waits_in or not batch.first_take %}
      {% do groups.setdefault(batch.waits_in, []).append(dict(batch, cause=cause or batch.must_wait)) %}
    {% endif %}
  {% endfor %}
  {% for group in groups.values() %}
    {% set reasons, sizes = {}, [] %}
    {% for batch in group %}
      {% for name, count in batch.reasons.items() %}
        {% do reasons.update({name: reasons.get(name, 0) + count}) %}
      {% endfor %}
      {% do sizes.append(batch.new if batch.first_take or not gate.batch_column else batch.rows) %}
    {% endfor %}
    {% set cause = group | map(attribute='cause') | select | first
      or qgate.stop_cause(gate, sizes | sum, group | sum(attribute='failed'), reasons) %}
    {% do stops.append({'batches': group, 'cause': cause, 'reasons': reasons}) if cause %}
  {% endfor %}
  {# Under `unique`, a later batch may fail only because of the values of one that is stopped. #}
  {{ return((stops | sort(attribute='batches.0.seq'))[:1 if gate.unique_rules else none]) }}
{% endmacro %}

{% macro stopped_batches(feed) %}{{ return(feed.stops | map(attribute='batches') | sum(start=[])) }}{% endmacro %}

{# Without `batch`, rows seen before count on neither side, so history cannot dilute a bad day. #}
{% macro tested_rows(gate, batch) %}
  {{ return(batch.rows if gate.batch_column else batch.new) }}
{% endmacro %}

{% macro cause_alone(gate, batch) %}
  {% set is_delivery = not batch.first_take and (batch.new or not batch.follows_stop) %}
  {{ return(is_delivery and qgate.too_few_rows(gate, batch.rows)
    or qgate.stop_cause(gate, qgate.tested_rows(gate, batch), batch.failed, batch.reasons)) }}
{% endmacro %}

{% macro too_few_rows(gate, rows) %}
  {% set least = gate.stop.min_rows or 0 %}
  {{ return('it has {:,} rows, and the least is {:,}'.format(rows, least) if rows < least else none) }}
{% endmacro %}

{% macro stop_cause(gate, total, failed, reasons) %}
  {% set limits = [('', failed, gate.stop)] %}
  {% for reason, limit in gate.stop.rules.items() %}
    {% do limits.append((' ' ~ reason, reasons.get(reason, 0), limit)) %}
  {% endfor %}
  {% for reason, count, limit in limits if count and count >= limit.min_failed and count / total > limit.max_ratio %}
    {{ return('{:,} of {:,} rows fail{} ({})'.format(
      count, total, reason, qgate._beside_limit(count / total, limit.max_ratio))) }}
  {% endfor %}
  {% for check in gate.checks if check.severity == 'stop' and check.name in reasons %}
    {{ return('{:,} of {:,} rows fail {}, whose severity is stop'.format(reasons[check.name], total, check.name)) }}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}

{# With as many decimals as it takes to tell the two apart. #}
{% macro _beside_limit(ratio, limit) %}
  {% for digits in range(1 if limit >= 0.01 else 3, 13) %}
    {% set share, most = '{:.{}%}'.format(ratio, digits), '{:.{}%}'.format(limit, digits) %}
    {% if share != most or loop.last %}{{ return(share ~ '; the limit is ' ~ most) }}{% endif %}
  {% endfor %}
{% endmacro %}


{# The cause for which a run that would shrink the table stops whole, or none. #}
{% macro shrinks_too_far(gate, plan) %}
  {% set lost = qgate.deleted_facts(plan) - plan.totals.inserts - plan.totals.plain_inserts %}
  {% set before = qgate.count_rows(gate.facts) if lost >= 10 else 0 %}
  {% if before and lost / before > gate.stop.max_deleted %}
    {{ return({'lost': lost, 'cause': 'it would shrink the table by {:,} of {:,} rows ({})'.format(
      lost, before, qgate._beside_limit(lost / before, gate.stop.max_deleted))}) }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}


{# `name` is what `accept` and `reject` take. #}
{% macro stop_message(gate, stop) %}
  {% set first, top = stop.batches[0], [] %}
  {% for reason, count in (stop.reasons | dictsort(by='value', reverse=true))[:5] %}
    {% do top.append('{} {:,}'.format(reason, count)) %}
  {% endfor %}
  {% set name = ' ' ~ qgate.shell_word(first.batch) if first.batch is not none else ' ' ~ stop.run if stop.run
    else '' %}
  {% set what = 'the run' if first.seq == 0 else 'the batch' if first.batch is none
    else 'batch' ~ name ~ (' and {:,} more'.format(stop.batches | length - 1) if stop.batches[1:] else '') %}
  {% set choices = ['If those rows really are gone:   ', none] if first.seq == 0
    else ['If the rows really are that bad: ', 'If upstream will send it again:  '] %}
  {{ return([
    '{}: {} stopped; nothing {}from it was loaded.'.format(gate.name, what, 'new ' if first.first_take else ''),
    '  ' ~ stop.cause ~ (': ' ~ top | join(', ') if top else ''),
    '  {} qgate accept {}{} --note "..."'.format(choices[0], gate.name, name),
    '  {} qgate reject {}{} --note "..."'.format(choices[1], gate.name, name) if choices[1]
      else '  If not, put the source right and run it again.'] | join('\n')) }}
{% endmacro %}

{% macro shell_word(text) %}
  {{ return(text if modules.re.fullmatch('\\w[\\w.:+-]*', text) else "'" ~ text.replace("'", "'\\''") ~ "'") }}
{% endmacro %}
