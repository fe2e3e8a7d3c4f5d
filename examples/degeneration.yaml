# yaml-language-server: $schema=lesionlab.schema.json
# Time how long a learnt function lasts under scrambling, decay and ageing.
name: degeneration
description: Networks that learnt five-bit parity degenerate step by step, with and without a treatment.
replicates: 200

model: {kind: feedforward, hidden: [12], rule: backprop, rate: 0.5, epochs: 10001}
task: {kind: parity, bits: 5}

damage: # until_error stops each run at failure, and reports that step as tau
  - {kind: scramble, levels: [0.05, 0.1, 0.3], until_error: 0.5}
  - {kind: decay, levels: [0.999, 0.99, 0.9], until_error: 0.25}
  - name: ageing
    kind: ageing
    sigma: 0.02    # σ at birth
    growth: 0.0002 # its growth at each step in health
    onset: 100     # the disease adds its level to that growth after this step
    levels: [0, 0.0005, 0.002]
    until_error: 0.5

repair:
  - {kind: slow, from: 120, pace: 0.25} # 0 would stop the disease
