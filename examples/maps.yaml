# yaml-language-server: $schema=lesionlab.schema.json
# Map the channels, bands and regions that an EEG classifier rests on.
name: maps
description: What a spiking cube uses to tell slowed from typical rhythms in 24 synthetic resting EEGs.
replicates: 3 # the maps are means over these

model: {kind: reservoir} # or {kind: classical}, which is quick enough for shapley

task:
  kind: classify
  data:
    cohort: synthetic-eeg # made-up recordings; put your own BIDS folder or manifest here
    label: group

attribution:
  methods: single-lesion
  elements: [channels, bands, regions] # without an atlas, regions are coarse sectors
