# examples/degeneration.yaml with enough replicates for about a minute on one core.
replicates: 6400
model: {kind: feedforward, hidden: [12], rule: backprop, rate: 0.5, epochs: 10001}
task: {kind: parity, bits: 5}
damage:
  - {kind: scramble, levels: [0.05, 0.1, 0.3], until_error: 0.5}
  - {kind: decay, levels: [0.999, 0.99, 0.9], until_error: 0.25}
  - {kind: ageing, sigma: 0.02, growth: 0.0002, onset: 100, levels: [0, 0.0005, 0.002], until_error: 0.5}
repair:
  - {kind: slow, from: 120, pace: 0.25}
