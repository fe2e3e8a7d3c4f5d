# yaml-language-server: $schema=lesionlab.schema.json
# Teach one spiking neuron to fire at chosen times, damage it, and teach it again.
name: spike-timing
description: A SPAN neuron answers a random pattern with five timed spikes.
replicates: 100 # each has its own pattern

model: {kind: reservoir}
task:
  kind: generate
  generate:
    inputs: 400                     # each fires once in 200 ms
    targets: [33, 66, 99, 132, 165] # ms

damage:
  - {kind: prune, levels: [0.02, 0.05, 0.1, 0.3, 0.6]}

repair:
  - {kind: retrain}    # on the surviving synapses
  - {kind: compensate} # restores the total input, but not its timing
