# yaml-language-server: $schema=lesionlab.schema.json
# Knock out and over-express genes of an illustrative Alzheimer's network in a spiking cube.
name: reservoir-genes
description: A teaching model with no diagnostic meaning, in which genes scale a cube's excitation.
replicates: 10

model:
  kind: reservoir
  cube: {kind: grid, size: [10, 10, 10]}
  genes: alzheimers

task: {kind: activity, samples: 4, steps: 500}

damage:
  - {kind: over-express, gene: APP, levels: [1.5, 2]}
  - {kind: knock-out, gene: NGF, levels: [0.5, 1]}
  - {kind: neuron-loss, only: inhibitory, levels: [0.5, 1]}
