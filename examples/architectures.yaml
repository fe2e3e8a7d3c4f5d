# yaml-language-server: $schema=lesionlab.schema.json
# Rank architectures and learning rules by how well they learn, last and recover.
name: architectures
description: Shallow, deep and two-tier networks learn four-bit parity, are pruned, and are retrained.
replicates: 32

model: {kind: feedforward, rate: 0.5, epochs: 3000}
task: {kind: parity, bits: 4}

damage:
  - {kind: prune, levels: [0.1, 0.3, 0.5]}

repair:
  - {kind: retrain, epochs: 500}

sweep: # every combination
  model.hidden: [[4], [12], [6, 6, 6]]
  model.unit: [[], [2]] # [2] is two-tier: each hidden unit is a network with two hidden cells
  model.rule: [backprop, delta]

rank: {healthy_above: 0.9} # the first two run again on fresh replicates
