# yaml-language-server: $schema=lesionlab.schema.json
# Validate an EEG classifier by subject, beside spectra, the encoder alone, and age and sex.
name: validation
description: Does a spiking cube beat plainer methods on 24 synthetic resting EEGs?
replicates: 5 # each is a fresh cube and a whole cross-validation

model: {kind: reservoir}

task:
  kind: classify
  data:
    cohort: synthetic-eeg # made-up recordings; put your own BIDS folder or manifest here
    label: group
    classes: [slowed, typical] # sensitivity refers to the first
    covariates: [age, sex] # these get a baseline of their own
    # regress_out: true # also takes their effect out of the features, within each fold
  split: {folds: 4} # a subject is never on both sides; or try leave_out: subject
