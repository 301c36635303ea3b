gates:
  chunks:
    key: [source_id, chunk_offset]
    when_gone: keep
    recheck: 0
    keep: [char_start, char_end]
    columns:
      chunk_offset: integer
      char_start: integer
      char_end: integer
      quality: float
    rules:
      - name: injection
        description: the text gives orders to the model that will read it
        column: text
        type: regex
        pattern: '(?i)(ignore|disregard) (all )?(previous|prior) instructions'
        forbid: true
      - name: low_quality
        description: the text is too garbled to index
        column: quality
        type: score
        min: 0.6
    retention: {redact_after_days: 14, delete_after_days: 90}
