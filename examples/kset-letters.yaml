# yaml-language-server: $schema=lesionlab.schema.json
# An array of oscillators names noisy letters by their amplitude patterns, as its cells are lost.
name: kset-letters
description: Thirty-six KII cells, one for each pixel, learn five letters.
replicates: 10

model: {kind: kset}

task: {kind: recall, patterns: letters, flip: 0.1}

damage:
  - {kind: neuron-loss, levels: [0.25, 0.5, 0.75]}
  - {kind: sensitivity, levels: [0.9, 0.75, 0.5]}
