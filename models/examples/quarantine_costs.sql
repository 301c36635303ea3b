{{ config(enabled=(project_name == 'qgate')) }}
{{ qgate.quarantine(ref('fct_costs'), raw=true) }}
