# yaml-language-server: $schema=lesionlab.schema.json
# A cube learns spike patterns by STDP, completes half-cues, loses its hubs and relearns.
name: reservoir-recall
description: A 512-neuron cube responds to half of the channels of each of five patterns.
replicates: 20

model:
  kind: reservoir
  cube: {kind: grid, size: [8, 8, 8]}
  stdp: {potentiation: 0.002, depression: 0.0021}
  passes: 10

task: {kind: recall, samples: 5, steps: 100, channels: 32, cue: {channels: 0.5}}

damage:
  - {kind: neuron-loss, levels: [0.1, 0.3]}
  - {kind: neuron-loss, order: hubs, levels: [0.1, 0.3]}

repair: [retrain]
