# yaml-language-server: $schema=lesionlab.schema.json
# Let Oja's rule couple two KII oscillators, beside the uncoupled pair.
name: kset-oja
description: >
  After Lefebvre (1997): two KII cells start uncoupled, and Oja's rule links their excitatory
  populations over 2,000 iterations of the delta operator. Runge-Kutta shows how much of the
  result is due to the integrator.
seed: 1
replicates: 1 # nothing here is random

model:
  kind: kset
  circuit: kii-array
  cells: 2
  weights: gate
  lateral_e: 0 # the links between the cells start at zero
  lateral_i: 0
  step_ms: 0.1

task:
  kind: response
  stimulus:
    - {ms: 200, input: [1, 0.3]} # 2,000 steps, with a strong and a weak input
  lyapunov: false

sweep:
  model.integrator: [delta, rk4]
  model.learning: [{rule: oja, rate: 0.2}, none]
