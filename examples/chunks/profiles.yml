chunks:
  target: dev
  outputs:
    dev:
      type: sqlite
      database: database
      schema: main
      schemas_and_paths: {main: warehouse.db}
      schema_directory: .
