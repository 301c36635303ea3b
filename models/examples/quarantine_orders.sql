{{ config(enabled=(project_name == 'qgate')) }}
{{ qgate.quarantine(ref('fct_orders'), raw=true) }}
