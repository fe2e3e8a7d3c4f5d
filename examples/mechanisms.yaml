# yaml-language-server: $schema=lesionlab.schema.json
# Compare pruning, neuron loss, scrambling and decay on one memory.
name: mechanisms
description: Five kinds of damage to a Hopfield network that holds random patterns.
replicates: 100

model:
  kind: hopfield
  threshold: 0.2 # without a threshold or a temperature, decay could change nothing

task:
  kind: recall
  patterns: {random: 12, size: 256}
  cues: {count: 36, flip: 0.1} # each cue is a pattern with a tenth of its bits flipped
  match: overlap               # recovered means an overlap of at least 0.9

damage:
  - {kind: prune, levels: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]}
  - {kind: prune, order: weakest, levels: [0.2, 0.4, 0.6, 0.7, 0.8, 0.9]}
  - {kind: neuron-loss, levels: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]}
  - {kind: scramble, steps: 20, levels: [0.2, 0.4, 0.5, 0.6, 0.7, 0.8]} # σ, applied 20 times
  - {kind: decay, levels: [0.9, 0.7, 0.6, 0.5, 0.4, 0.3]}               # 1 is harmless
