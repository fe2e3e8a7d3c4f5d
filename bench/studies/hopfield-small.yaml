# Many tiny networks: the work of `baseline_numpy.py hopfield-small --replicates 200000`.
replicates: 200000
model: {kind: hopfield}
task: {patterns: {random: 5, size: 36}, cues: {count: 5, flip: 0.1}}
damage:
  - {kind: prune, levels: [0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5]}
