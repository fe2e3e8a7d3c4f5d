# yaml-language-server: $schema=lesionlab.schema.json
# Remember a folder of pictures, and watch them fade.
name: faces
description: Eight synthetic drawings of faces, recalled from noisy copies as the network is damaged.
replicates: 50

model:
  kind: hopfield
  rule: pseudo-inverse # faces are too alike for Hebb's rule

task:
  kind: recall
  patterns: {folder: synthetic-faces} # your own PNG or JPEG files; width and height rescale them
  cues: {flip: 0.2}
  match: exact # or nearest, which asks only that the right face is the closest

damage:
  - {kind: prune, levels: [0.5, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98]}
  - {kind: neuron-loss, levels: [0.2, 0.4, 0.6, 0.8, 0.9]}
