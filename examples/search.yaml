# yaml-language-server: $schema=lesionlab.schema.json
# Search for a network's settings and features, and score the result on cases the search never saw.
name: search
description: A search tunes a small network within each outer fold of 240 synthetic cases.
replicates: 3

model: {kind: feedforward, hidden: [4], epochs: 200} # too few epochs for the default rate

task:
  kind: classify
  data: {table: synthetic-outcomes.csv, label: outcome, subject: subject}
  split: {folds: 4}  # the outer folds; each gets a search of its own

search:
  method: qea        # or grid, random, dqipso
  population: 6
  generations: 4
  features: true     # also choose the columns
  objective: auc
  parameters:
    model.hidden: [2, 4, 8]
    model.rate: {from: 0.2, to: 10, log: true}

damage:
  - {kind: prune, levels: [0.2, 0.5, 0.8]}
