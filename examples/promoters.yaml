# yaml-language-server: $schema=lesionlab.schema.json
# Find the neurons that a function rests on, and protect them.
name: promoters
description: Three measures of each hidden unit's importance, and what protecting the top quarter is worth.
replicates: 100

model: {kind: feedforward, hidden: [12], rule: backprop, rate: 0.5, epochs: 10001}
task: {kind: parity, bits: 5}

attribution:
  methods: [saliency, single-lesion, shapley]
  elements: neurons # or synapses

damage:
  - {kind: neuron-loss, levels: [0.1, 0.25, 0.5, 0.75]}

repair: # protecting as many random neurons is added as the control
  - {kind: protect, share: 0.25, by: shapley, elements: neurons}
