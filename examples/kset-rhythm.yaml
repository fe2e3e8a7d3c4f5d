# yaml-language-server: $schema=lesionlab.schema.json
# Damage an array of KII oscillators, and see how its gamma rhythm changes.
name: kset-rhythm
description: >
  Eight coupled KII cells oscillate while they have input. Damage to their links changes the
  rhythm's frequency and strength.
seed: 1
replicates: 20

model:
  kind: kset
  circuit: kii-array
  cells: 8
  weights: gate
  lesion: all # the links within each KII too, which make the rhythm

task:
  kind: response
  stimulus:
    - {ms: 300, input: [1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3]}
    - {ms: 200}
    - {ms: 1000, input: [1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3]} # the second half is measured
  compare: [integrators, firing]

damage:
  - kind: prune
    levels: [0.05, 0.1, 0.2, 0.4]
