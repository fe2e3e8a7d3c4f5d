# yaml-language-server: $schema=lesionlab.schema.json
# Predict an outcome from a table, beside logistic regression, and prune the network.
name: outcome
description: A network classifies 240 synthetic cases with numbers, a category and missing values.
replicates: 10 # each is a whole cross-validation, with fresh folds

model: {kind: feedforward, hidden: [12]}

task:
  kind: classify
  data:
    table: synthetic-outcomes.csv # made-up cases; put your own table here
    label: outcome
    subject: subject              # never an input; a subject's rows stay in one fold
  split: {folds: 5}               # group: site would hold whole sites out

damage:
  - {kind: prune, levels: [0.1, 0.3, 0.5, 0.7]}
