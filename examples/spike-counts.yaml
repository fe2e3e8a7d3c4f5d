# yaml-language-server: $schema=lesionlab.schema.json
# Encode an EEG cohort as spikes, classify people by their spike counts, and prune the network.
name: spike-counts
description: A network tells slowed from typical rhythms in 24 synthetic resting EEGs.
replicates: 10 # each is a whole cross-validation, split by subject

model: {kind: feedforward, hidden: [8], epochs: 200}

task:
  kind: classify
  data:
    cohort: synthetic-eeg # made-up recordings; put your own BIDS folder or manifest here
    label: group          # a column of participants.tsv
    preprocess: {window_s: 4}
    encoder: {kind: step-forward, threshold: 0.5}

damage:
  - {kind: prune, levels: [0.3, 0.6, 0.9]}
