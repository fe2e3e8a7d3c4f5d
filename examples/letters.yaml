# yaml-language-server: $schema=lesionlab.schema.json
# Store letters in a Hopfield network, prune its synapses, and retrain the survivors.
name: letters
description: >
  The letter experiment of Iyengar (2006): a Hopfield network of 36 neurons learns the letters
  a to e and then loses up to half of its synapses.
seed: 1          # the same seed gives the same numbers
replicates: 1000 # independent draws of the lesion and the cues

model:
  kind: hopfield
  rule: hebb     # hebb, storkey or pseudo-inverse
  update: async  # async or sync

task:
  kind: recall
  patterns: letters    # or {random: 20, size: 400}, {file: my.csv} or {folder: my-pictures}
  stored: [2, 3, 4, 5] # one network for each load; their scores are averaged
  match: exact         # exact, overlap or nearest

damage:
  - kind: prune        # prune, neuron-loss, scramble or decay
    levels: [0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5] # shares of the synapses

repair:
  - kind: retrain      # also runs on the undamaged network, as its control

sweep:                 # repeats everything above for each value
  model.rule: [hebb, storkey, pseudo-inverse]
