# yaml-language-server: $schema=lesionlab.schema.json
# Lesion a network that was made elsewhere.
name: own-weights
description: A synthetic network, built by design to compute five-bit parity, is pruned and scrambled.
replicates: 200 # the network is fixed, so replicates differ only in their lesions

model:
  kind: feedforward
  weights: synthetic-parity.safetensors # or your own .safetensors or .npz file of dense layers
  activation: logistic                  # the file does not say: logistic, tanh or relu

task: {kind: parity, bits: 5} # or classify, on a table of cases that it was not trained on

damage:
  - {kind: prune, levels: [0.05, 0.1, 0.2, 0.4]}
  - {kind: scramble, levels: [0.05, 0.1, 0.2], until_error: 0.25}

attribution: {methods: shapley, elements: neurons, replicates: 1}
