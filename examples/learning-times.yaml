# yaml-language-server: $schema=lesionlab.schema.json
# Time learning at several sensitivities, then estimate a subject's λ.
#
# After running it, calibrate three made-up learning times:
#   lesionlab calibrate results/learning-times synthetic-learning-times.csv
name: learning-times
description: How many epochs five-bit parity takes to learn, against the sensitivity λ of the neurons.
replicates: 200

model: {kind: feedforward, hidden: [12], rule: backprop, rate: 0.5, epochs: 10001}
task: {kind: parity, bits: 5}

sweep:
  model.sensitivity: [0.4, 0.5, 0.75, 1, 1.5, 2] # 1 stands for the reference person
