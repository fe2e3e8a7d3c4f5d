# yaml-language-server: $schema=lesionlab.schema.json
# Compare boosted stumps, deSNN alone and a cube with deSNN on evoked EEG.
name: evoked
description: Three models tell rare from usual stimuli in the synthetic EEG of people they have not seen.
replicates: 3

task:
  kind: classify
  data:
    cohort: synthetic-evoked/cohort.csv # made-up recordings; put your own BIDS folder or manifest here
    label: event # each stimulus is a case
    classes: [rare, usual]
  split: {folds: 4, permutations: 0}

sweep:
  model:
    - {kind: classical, learner: stumps} # on the waveform
    - {kind: reservoir, cube: none, readout: desnn} # first spikes and counts say little of a late wave
    - {kind: reservoir, readout: desnn}
