# yaml-language-server: $schema=lesionlab.schema.json
# Classify an EEG cohort with a brain-shaped spiking cube, and lesion it.
name: reservoir-eeg
description: A spiking cube tells slowed from typical rhythms in 24 synthetic resting EEGs.
replicates: 5 # each is a fresh cube and a whole cross-validation, split by subject

model: {kind: reservoir} # 1,524 neurons at 10 mm, and a ridge readout

task:
  kind: classify
  data:
    cohort: synthetic-eeg # made-up recordings; put your own BIDS folder or manifest here
    label: group

damage:
  - {kind: prune, levels: [0.1, 0.3, 0.6]}
  - {kind: neuron-loss, name: occipital, sphere: {centre: [0, -80, 10], radius: 45}, levels: [0.5, 1]}
