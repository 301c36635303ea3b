# For the examples in this repository. A project that installs qgate uses its own profile.
qgate:
  target: dev
  outputs:
    dev:
      type: sqlite
      database: database
      schema: main
      schemas_and_paths: {main: examples/warehouse.db}
      schema_directory: examples
