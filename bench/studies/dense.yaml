# The work of `baseline_numpy.py dense`, on patterns that compare.py writes.
replicates: 1
model: {kind: feedforward, hidden: [256], rate: 0.05, epochs: 200}
task: {kind: characters, patterns: {file: patterns.csv, label: label}}
