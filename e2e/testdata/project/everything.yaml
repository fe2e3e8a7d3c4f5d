# Every rule, update, kind of damage and repair, in enough blocks to need child workflows.
# The sizes fill no vector register evenly.
replicates: 11
model: {kind: hopfield, threshold: 0.1, sweeps: 10}
task:
  patterns: {random: 8, size: 70}
  cues: {count: 19, flip: 0.15}
  match: overlap
damage:
  - {kind: prune, levels: [0.3, 0.6]}
  - {kind: prune, order: weakest, directed: true, levels: [0.7]}
  - {kind: prune, order: strongest, levels: [0.2]}
  - {kind: neuron-loss, levels: [0.4]}
  - {kind: scramble, steps: 5, levels: [0.6]}
  - {kind: decay, levels: [0.4]}
repair: [retrain]
sweep:
  model.rule: [hebb, storkey, pseudo-inverse]
  model.update: [async, sync]
  model.temperature: [0, 0.2]
  task.patterns.size: [37, 141]
