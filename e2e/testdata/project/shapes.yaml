# Patterns and cues from tables.
replicates: 40
model: {kind: hopfield, rule: pseudo-inverse}
task:
  patterns: {file: patterns.csv, label: shape, on_from: 0.5}
  cues: {file: cues.csv}
damage:
  - {kind: prune, levels: [0.3, 0.6]}
