# yaml-language-server: $schema=lesionlab.schema.json
# Ask whether a chaotic KIII stays chaotic under the delta operator.
name: kset-chaos
description: >
  After Lefebvre (1997): the delta operator against Runge-Kutta on a chaotic KIII. Chaotic
  trajectories soon part whatever the method, so compare spectra and Lyapunov exponents.
seed: 1
replicates: 1 # nothing here is random

model:
  kind: kset
  circuit: kiii
  weights: chaotic

task:
  kind: response
  stimulus:
    - {ms: 1, input: 1} # a pulse, since an undriven circuit stays at zero
    - {ms: 10000}       # the second half is measured
  compare: [integrators]

sweep:
  model.step_ms: [0.1, 0.02]
  model.integrator: [delta, rk4]
