# dbt links to a local package, and reads only its macros, models and tests: nothing is copied.
packages:
  - local: ../..
