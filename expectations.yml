# yaml-language-server: $schema=expectations.schema.json
# The gates of the examples. They run only when this repository is the root project.
gates:
  # Daily files: a landed file is never edited, and its facts outlive it.
  fct_orders:
    key: [order_id]
    order_by: updated_at
    when_gone: keep
    recheck: 0
    keep: [shop]
    columns:
      qty: integer
      unit_price: decimal(10,2)
      updated_at: timestamp
      coupon: {optional: true, missing: [N/A]}
    rules:
      - name: order_id_format
        description: An order id is ORD- and six digits.
        column: order_id
        type: regex
        pattern: '^ORD-[0-9]{6}$'
        examples: {pass: [ORD-000001], fail: [ORD-1, ord-000001]}
      - {name: qty_range, description: An order has 1 to 50 items., column: qty, type: range, min: 1, max: 50}
      - {name: status_enum, description: 'The status is NEW, PAID or CANCELLED.', column: status, type: enum, values: [NEW, PAID, CANCELLED]}
    stop: {max_ratio: 0.3, min_failed: 3}

  # A ledger: cost lines have no key, and two identical lines are two costs.
  fct_costs:
    when_gone: keep
    recheck: 0
    timezone: America/Los_Angeles
    stamp: loaded_at
    keep: [vendor]
    columns:
      amount: {type: 'decimal(12,2)', thousands: ','}
      spent_on: {type: date, formats: ['%m/%d/%Y']}
    rules:
      - {name: cost_code_format, description: A cost code has four digits., column: cost_code, type: regex, pattern: '^[0-9]{4}$'}
      - {name: amount_positive, description: A cost is above zero., column: amount, type: range, above: 0}

  # A synced table: the source is the truth, so a product that leaves it leaves the facts.
  dim_products:
    key: [sku]
    when_gone: delete
    columns:
      price: decimal(10,2)
    rules:
      - {name: price_positive, description: A price is above zero., column: price, type: range, above: 0}
