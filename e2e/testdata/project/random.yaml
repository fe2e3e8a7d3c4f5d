replicates: 20
model: {kind: hopfield}
task:
  patterns: {random: 10, size: 200}
damage:
  - {kind: prune, levels: [0.3, 0.6]}
