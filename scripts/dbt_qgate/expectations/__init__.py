"""From expectations.yml to each gate's macro. Nothing here imports dbt."""
