# yaml-language-server: $schema=lesionlab.schema.json
# Let one neuron find a repeating pattern by STDP, then prune it.
name: pattern-detection
description: With no teacher, a neuron learns to fire at a 50 ms pattern hidden in 2,000 spike trains.
replicates: 6 # each has its own pattern

model: {kind: reservoir}
task:
  kind: detect
  detect:
    seconds: 100     # of learning; the default is 150
    test_seconds: 10 # of fresh input, with learning frozen

damage:
  - {kind: prune, levels: [0.05, 0.1, 0.2, 0.4]}

repair:
  - {kind: compensate} # the survivors make up the lost input
