# yaml-language-server: $schema=lesionlab.schema.json
# One gene drives the membrane time constant of 1,000 spiking neurons for 5 s.
name: reservoir-tau
description: The firing rate follows a gene that lengthens and shortens τ every 2.5 s.
replicates: 5

model:
  kind: reservoir
  cube: {kind: grid, size: [10, 10, 10]}
  genes: tau-oscillator

task: {kind: activity, samples: 1, steps: 5000}
