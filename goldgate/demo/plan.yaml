name: Automatic routing
attempts: 4
threshold: 0.6

costs:
  unit: minutes
  call: 0.05
  abstain: 2
  wrong: 8
  rules:
    - {truth: fraud, cost: 45}

baselines:
  - kind: rules
    rules:
      - {label: fraud, keywords: [never ordered, unknown charge]}
      - {label: delivery, keywords: [tracking, courier, parcel]}
      - {label: returns, pattern: 'return|refund|swap'}
      - {label: payment, keywords: [payment, payments, voucher, invoice]}
    default: product
  - {kind: trained}

criteria:
  - {metric: cost, at_most: 1.5}
  - {metric: coverage, at_least: 0.70}
  - {metric: answered_accuracy, at_least: 0.95}
  - {metric: routed_recall, label: fraud, at_least: 0.90}
  - {metric: errors, truth: fraud, answer: product, at_most: 0}

on_pass: Route one ticket in ten with it for a week.
on_inconclusive: Keep routing by hand, and label more tickets.
on_fail: Keep routing by hand, and send the model back.
