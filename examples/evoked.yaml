# yaml-language-server: $schema=lesionlab.schema.json
# Compare boosted stumps, deSNN alone and a cube with deSNN on evoked EEG.
name: evoked
description: A cube with deSNN, and its baselines, try to tell rare from usual stimuli in the synthetic EEG of people they have not seen.
replicates: 3

# baseline/encoder is deSNN alone, and baseline/stumps is gradient-boosted stumps on the waveform.
# deSNN keeps only first spikes and counts, which say little of a late wave: try readout: ridge.
model: {kind: reservoir, readout: desnn}

task:
  kind: classify
  data:
    cohort: synthetic-evoked/cohort.csv # made-up recordings; put your own BIDS folder or manifest here
    label: event # each stimulus is a case
    classes: [rare, usual]
  split: {folds: 4, permutations: 0} # by subject; the permutation test is skipped, for speed
