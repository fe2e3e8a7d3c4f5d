# yaml-language-server: $schema=lesionlab.schema.json
# Simulate declines, then estimate a subject's damage, onset and time remaining.
#
# After running it, calibrate four simulated subjects:
#   lesionlab calibrate results/prognosis synthetic-visits.csv --out calibration
name: prognosis
description: Networks that know five-bit parity decline until they fail, as a yardstick for observed declines.
replicates: 400 # the intervals' bounds are these networks' extremes, so use hundreds

model: {kind: feedforward, hidden: [12], rule: backprop, rate: 0.5, epochs: 10001}
task: {kind: parity, bits: 5}

# One mild level of each is enough: calibrate re-times it to any other rate.
damage:
  - {kind: scramble, levels: [0.05], until_error: 0.5}
  - {kind: decay, levels: [0.999], until_error: 0.25} # decay only approaches an error of 0.5
  # sigma and growth describe ageing in health. A subject's onset and severity are estimated.
  - {kind: ageing, name: ageing, sigma: 0.02, growth: 0.0002, onset: 100, levels: [0.002], until_error: 0.5}
