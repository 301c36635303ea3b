{# Joins a gate's spec to its model's columns, and lists every reason that the gate can give.
   The state's `meta` gives each column the `label` that it is fingerprinted under, and its lasting `number`. #}
{% macro bind(spec, described, meta={}) %}
  {% set sql = qgate.dialect() %}
  {% set actual = {} %}
  {% for column in described %}{% do actual.setdefault(column.name | lower, column.name) %}{% endfor %}
  {% for column in described %}{% do actual.update({(column.name, 'exactly'): column.name}) %}{% endfor %}

  {% set required = spec.key + spec.columns | list
    + spec.rules | selectattr('column', 'defined') | map(attribute='column') | list %}
  {% set others = [spec.batch, spec.order_by] + spec.keep
    + spec.rules | map(attribute='columns', default=[]) | sum(start=[]) %}
  {% set found, missing, named = {}, [], {} %}
  {% for name in (required + others) | select %}
    {% set match = actual.get((name, 'exactly')) or actual.get(name | lower) %}
    {% do found.update({name: match}) if match else missing.append(name) %}
    {% do named.setdefault(match, []).append(name) %}
  {% endfor %}

  {% set masked = spec.get('mask', []) | map('lower') | list %}
  {% for name in spec.get('mask', []) if name | lower not in actual %}{% do missing.append(name) %}{% endfor %}

  {% set written = (
    spec.rules | map(attribute='when', default='') | list + spec.rules | map(attribute='expression', default='') | list
    + [spec.get('deleted_when') or ''])
    | join(' ') | lower %}
  {% set numbers = dict(zip(meta.get('raw_columns', []) | map('lower'), range(1, 100000))) %}
  {% set renamed = dict(zip(spec.get('renamed', {}) | map('lower'), spec.get('renamed', {}).values())) %}
  {% set columns, checks = [], [] %}
  {% for source in described %}
    {% set names = named.get(source.name, []) %}
    {% set settings = spec.columns.get(names | select('in', spec.columns) | first | default(none), {}) %}
    {% set column = qgate._bound_column(spec, source, settings, sql) %}
    {% set rules = spec.rules | selectattr('column', 'in', names) | list %}
    {% do column.update({
        'index': loop.index,
        'number': numbers.get(source.name | lower),
        'label': meta.get('first_names', {}).get(source.name | lower, source.name | lower),
        'was': renamed.get(source.name | lower),
        'in_sql': qgate._mentions(written, source.name),
        'names': names | unique | list,
        'in_key': names | select('in', spec.key) | list | length > 0,
        'optional': settings.get('optional', false) or not names | select('in', required) | list,
    }) %}
    {# So that a rule's SQL may name "Qty" as qty on every engine. #}
    {% set lower = source.name | lower %}
    {% do column.update({'alias': qgate.quote(lower)})
      if sql.names_keep_case and column.in_sql and (lower, 'exactly') not in actual and actual[lower] == source.name %}
    {# A malformed line has all its cells in one. #}
    {% do column.update({'is_masked': true}) if masked and lower in masked + ['_malformed'] %}
    {% do columns.append(column) %}

    {% set label = (names[0] if names else source.name) | replace(',', '_') | replace('@', '_') %}
    {% set check = {'severity': 'quarantine', 'column': source.name, 'reads': [source.name],
                    'version': local_md5(tojson(column.reading, sort_keys=true))[:8]} %}
    {% if column.kind != 'text' and (column.declared or not sql.dynamic_types or column.kind in ('integer', 'float')) %}
      {% do checks.append(dict(check, name=label ~ '_type', type='type')) %}
    {% endif %}
    {# A key cannot load without a value, even where its rules only warn or do not apply. #}
    {% set guards = rules | rejectattr('when', 'defined') | rejectattr('severity', 'eq', 'warn') | list if column.in_key
      else rules %}
    {% if not column.optional and not guards %}
      {% do checks.append(dict(check, name=label ~ '_missing', type='missing')) %}
    {% endif %}
    {% if spec.order_by in names and column.kind == 'text' %}
      {% do exceptions.raise_compiler_error(
        spec.name ~ ': order_by column "' ~ source.name ~ '" is text, in which 9 comes after 10. '
        ~ 'Declare its type under columns, such as ' ~ spec.order_by ~ ': timestamp') %}
    {% endif %}
  {% endfor %}

  {% for rule in spec.rules %}
    {% set reads, own_sql = [], (rule.get('when', '') ~ ' ' ~ rule.get('expression', '')) | lower %}
    {% for name in [rule.get('column')] + rule.get('columns', []) if name %}
      {% do reads.append(found.get(name)) %}
    {% endfor %}
    {% for column in columns if column.in_sql and qgate._mentions(own_sql, column.name) %}
      {% do reads.append(column.name) %}
    {% endfor %}
    {% do checks.append({'name': rule.name, 'type': 'rule', 'severity': rule.severity, 'version': rule.version,
      'reads': reads, 'column': found.get(rule.get('column'))}) %}
  {% endfor %}
  {% if '_malformed' in actual %}
    {% for name in ('malformed_row', 'total_row') %}
      {% do checks.append({'name': name, 'type': 'malformed', 'severity': 'quarantine', 'version': '1',
                           'column': actual['_malformed'],
                           'reads': described | map(attribute='name') | list}) %}
    {% endfor %}
  {% endif %}
  {% set taken = {} %}
  {% for check in checks %}
    {% if taken.setdefault(check.name, check) is not sameas check %}
      {% do exceptions.raise_compiler_error(spec.name ~ ': two checks would give the reason "' ~ check.name
            ~ '". Rename the rule, or the column "' ~ taken[check.name].column ~ '".') %}
    {% endif %}
  {% endfor %}
  {% do return({'columns': columns, 'checks': checks, 'missing': missing | unique | list}) %}
{% endmacro %}


{# Whether a user's SQL, in lower case, has a column's name as a word of its own. #}
{% macro _mentions(text, name) %}
  {% set pieces = text.split(name | lower) %}
  {% for after in pieces[1:] %}
    {% set neighbours = (pieces[loop.index0][-1:] ~ after[:1]) | list %}
    {% if not neighbours | map('replace', '_', 'a') | map('wordcount') | sum %}{% do return(true) %}{% endif %}
  {% endfor %}
  {% do return(false) %}
{% endmacro %}


{% macro _bound_column(spec, source, settings, sql) %}
  {% set source_kind = qgate.kind_of(source.data_type) %}
  {% set declared = 'type' in settings %}
  {% set kind = settings.type.split('(')[0] if declared else source_kind %}
  {% set reading = {'kind': kind, 'declared': declared} %}
  {% set size = modules.re.findall('-?[0-9]+', settings.type if declared else source.data_type) | map('int') | list %}
  {% if declared and kind == 'decimal' %}
    {% do reading.update({'precision': size[0], 'scale': size[1]}) %}
    {% if size[0] > sql.max_precision %}
      {% do exceptions.raise_compiler_error(
        spec.name ~ ': column "' ~ source.name ~ '" is ' ~ settings.type ~ ', but ' ~ adapter.type() ~ ' keeps only '
        ~ sql.max_precision ~ ' digits exactly. Lower the precision, or declare it as text.') %}
    {% endif %}
  {% endif %}

  {# Formats and marks describe text. A natively typed value has only the engine's own spelling. #}
  {% set native = none if sql.dynamic_types else source_kind %}
  {% set spellings = ['missing'] + ([] if native in ('date', 'timestamp') else ['formats'])
                     + ([] if native in ('integer', 'decimal', 'float') else ['decimal_mark', 'thousands']) %}
  {% for name in spellings if name in settings %}{% do reading.update({name: settings[name]}) %}{% endfor %}
  {% if native == 'float' and declared and kind in ('integer', 'decimal') %}
    {% do reading.update({'exponent': true}) %}
  {% endif %}

  {% do return({
      'name': source.name,
      'quoted': qgate.quote(source.name),
      'kind': kind,
      'declared': declared,
      'source_type': source.data_type,
      'fact_type': sql.types[kind].format(*size) if declared else source.data_type,
      'reading': reading,
  }) %}
{% endmacro %}
