sources:
  - name: qgate_example
    schema: main
    config:
      enabled: "{{ (project_name == 'qgate') | as_bool }}"
    tables:
      - name: orders
        description: The shops' daily drops, as `qgate load` lands them.
      - name: costs
        description: A studio's cost lines, as `qgate load` lands them.
      - name: products
        description: The shop's catalogue, which a sync tool edits and deletes from in place.
