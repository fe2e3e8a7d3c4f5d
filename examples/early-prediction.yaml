# yaml-language-server: $schema=lesionlab.schema.json
# Find how short an EEG recording can be and still be classified.
name: early-prediction
description: The same 24 synthetic people, classified from the first 12, 8, 4 or 2 seconds.
replicates: 3

model: {kind: reservoir}

task:
  kind: classify
  data:
    cohort: synthetic-eeg # made-up recordings; put your own BIDS folder or manifest here
    label: group

sweep:
  task.data.preprocess.first_s: [12, 8, 4, 2] # cut before any filter, so nothing later leaks in
