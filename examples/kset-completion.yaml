# yaml-language-server: $schema=lesionlab.schema.json
# An array of oscillators completes half-cues, loses the links between its cells, and relearns.
name: kset-completion
description: Sixteen of Freeman's KII cells learn three assemblies of four, and are cued with two.
replicates: 20

model: {kind: kset, circuit: kii-array, cells: 16, weights: bulb}

task:
  kind: complete
  assemblies: [[0, 1, 2, 3], [5, 6, 7, 8], [10, 11, 12, 13]]
  cue_size: 2

damage:
  - {kind: prune, levels: [0.1, 0.25, 0.5, 1]}
  - {kind: decay, levels: [0.75, 0.5, 0.25]}

repair: [retrain]
