name: chunks
profile: chunks

flags:
  send_anonymous_usage_stats: false
