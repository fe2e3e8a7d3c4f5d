# Probes choose the levels, and the ranking chooses the variants that run again.
replicates: 12
model: {kind: hopfield, threshold: 0.1}
task: {patterns: {random: 3, size: 30}}
damage:
  - {kind: prune, levels: auto}
  - {kind: scramble, levels: 0.4, until_error: 0.5, steps: 200}
  - {kind: decay, levels: 0.7, steps: 8}
repair: [{kind: slow, from: 2, pace: 0.5}]
attribution: {methods: [saliency, shapley], elements: neurons, orders: 4, replicates: 2}
sweep:
  model.rule: [hebb, storkey, pseudo-inverse]
rank: {healthy_above: 0.6}
