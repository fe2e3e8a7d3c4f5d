description: A Willshaw net loses synapses and neurons, or its weights fade.
replicates: 200

model: {kind: willshaw, size: 64, threshold: 1}
task: {pairs: 20, active: 4}

damage:
  - {kind: prune, levels: [0.05, 0.1, 0.2]}
  - {kind: neuron-loss, levels: [0.125, 0.25]}
  - {kind: decay, levels: [0.9]}

repair: [retrain, compensate]
