# The work of `baseline_numpy.py hopfield --update async --replicates 200`.
replicates: 200
model: {kind: hopfield}
task: {patterns: {random: 50, size: 1000}, cues: {count: 200, flip: 0.1}}
damage:
  - {kind: prune, levels: [0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5]}
