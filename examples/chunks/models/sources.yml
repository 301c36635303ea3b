sources:
  - name: crawler
    schema: main
    tables:
      - name: crawled_chunks
