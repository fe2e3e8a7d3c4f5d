# yaml-language-server: $schema=lesionlab.schema.json
# Randomise weights and retrain, and change the neurons' sensitivity.
name: relearning
description: Free retraining erases randomised weights; only freezing them gives a graded decline.
replicates: 100

model: {kind: feedforward, hidden: [12], rule: backprop, rate: 0.5, epochs: 10001}
task: {kind: parity, bits: 5}

damage:
  - {kind: randomise, levels: [5, 10, 20, 30, 40, 45]} # of the 72 weights
  - {kind: sensitivity, levels: [0.25, 0.5, 2, 4]}     # reduced and heightened
  - kind: prune                                         # two kinds in one condition
    levels: [0.05, 0.1, 0.2]
    with: [{kind: scramble, levels: 0.3}]

repair:
  - {kind: retrain}
  - {kind: retrain, frozen: true}
