name: qgate
version: "0.2.0"
config-version: 2
require-dbt-version: [">=1.10.0", "<1.13.0"]
profile: qgate

# Only tests/dbt holds dbt tests; the rest of tests/ is pytest's.
test-paths: [tests/dbt]

flags:
  send_anonymous_usage_stats: false
