# yaml-language-server: $schema=lesionlab.schema.json
# Name noisy letters with a feed-forward network, under three learning rules.
name: characters
description: A network names the letters a to e from noisy copies, as it loses synapses or neurons.
replicates: 100

model: {kind: feedforward, hidden: [12], epochs: 300}

task:
  kind: characters
  patterns: letters # or {file: my.csv} or {folder: my-pictures}
  flip: 0.1         # the share of pixels flipped in each test copy
  copies: 20

damage:
  - {kind: prune, levels: [0.1, 0.3, 0.5, 0.7, 0.9]}
  - {kind: neuron-loss, levels: [0.25, 0.5, 0.75]}

sweep:
  model.rule: [backprop, delta, hebb] # delta and hebb change only the output layer
