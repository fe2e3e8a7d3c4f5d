# yaml-language-server: $schema=lesionlab.schema.json
# Try four treatments on a pruned memory, each beside its controls.
name: therapy
description: Retraining, rehearsal, a lighter load and synaptic compensation, on the same lesions.
replicates: 200

model: {kind: hopfield, threshold: 0.15} # compensation matters only against a threshold
task:
  patterns: {random: 10, size: 100}

damage:
  - {kind: prune, levels: auto} # finds the range in which recall collapses

repair:
  - {kind: retrain, rule: pseudo-inverse}  # another rule, on the surviving synapses
  - {kind: rehearse, memories: [1, 2, 3]}  # keeps these, at the cost of the rest
  - {kind: limit-load, keep: 5}
  - {kind: compensate}
