# The work of `baseline_numpy.py mlp --replicates 2048`.
replicates: 2048
model: {kind: feedforward, hidden: [12], rule: backprop, rate: 0.5, epochs: 10001}
task: {kind: parity, bits: 5}
damage:
  - {kind: scramble, levels: [0.1], steps: 10000, until_error: 0.5}
