# yaml-language-server: $schema=lesionlab.schema.json
# Give each person a model trained on the people nearest in age and sex.
name: personalised
description: Models of each person's nearest 8 or 16 people, against models of all 23 others.
replicates: 3

model: {kind: reservoir}

task:
  kind: classify
  data:
    cohort: synthetic-eeg # made-up recordings, in which age and sex play no part
    label: group
    covariates: [age, sex] # what makes people near

sweep:
  task.split.nearest: [23, 16, 8] # each person is held out alone
