# The built-in K-sets, in the language of model.components.

# Weights within a KII. bulb is from Ferreira (2024), and p1 to p3 are from Piazentin (2014).
sets:
  - {set: bulb, ee: 1.5, ei: 2.323, ie: 2.063, ii: 2.445}
  - {set: p1, ee: 1.8, ei: 1.0, ie: 2.0, ii: 0.8}
  - {set: p2, ee: 1.6, ei: 1.6, ie: 1.5, ii: 2.0}
  - {set: p3, ee: 1.6, ei: 1.9, ie: 0.2, ii: 1.0}
  - {set: gate, ee: 1.0, ei: 1.6, ie: 1.6, ii: 1.0}

components:
  - name: k0
    parts: [E1]
    inputs: [E1]
    outputs: [E1]

  - name: ki
    defaults: [{name: ee, value: 0.48}, {name: q, value: 1.824}]
    parts: [E1, E2]
    links:
      - {to: E1, from: E2, weight: ee}
      - {to: E2, from: E1, weight: ee}
    inputs: [E1]
    outputs: [E1]
    probes: [E2]

  - name: kii
    weights: gate
    parts: [E1, E2, {name: I1, inhibitory: true}, {name: I2, inhibitory: true}]
    links:
      - {to: E1, from: E2, weight: ee}
      - {to: E1, from: I1, weight: -ie}
      - {to: E1, from: I2, weight: -ie}
      - {to: E2, from: E1, weight: ee}
      - {to: E2, from: I2, weight: -ie}
      - {to: I1, from: E1, weight: ei}
      - {to: I1, from: I2, weight: -ii}
      - {to: I2, from: E1, weight: ei}
      - {to: I2, from: E2, weight: ei}
      - {to: I2, from: I1, weight: -ii}
    inputs: [E1]
    outputs: [E1]
    probes: [E2, I1, I2]

  - name: kii-array
    weights: bulb
    defaults: [{name: lateral_e, value: 0.15}, {name: lateral_i, value: 0.1}]
    parts: [{name: KII, of: kii, count: n}]
    links:
      - {to: KII.E1, from: KII.E1, weight: lateral_e, pattern: all-to-all, divide: true, adapts: true}
      - {to: KII.I2, from: KII.I2, weight: -lateral_i, pattern: all-to-all, divide: true, adapts: true}
    inputs: [{name: E1, at: KII.E1}]
    outputs: [{name: E1, at: KII.E1}]
    probes: [{name: E2, at: KII.E2}, {name: I1, at: KII.I1}, {name: I2, at: KII.I2}]

  # kiii with weights: SET is the component kiii-SET.
  - name: kiii-piazentin
    parts:
      - {name: L1, of: kii-array, weights: p1}
      - name: L2
        of: kii-array
        weights: p2
        defaults: &middle [{name: lateral_e, value: 0.2}, {name: lateral_i, value: 0.2}]
      - {name: L3, of: kii-array, weights: p3}
    links: &links
      - {to: L2.E1, from: L1.E1, weight: 0.15, delay_ms: 0.5, divide: true}
      - {to: L3.E1, from: L1.E1, weight: 0.6, delay_ms: 0.5, divide: true}
      - {to: L1.E1, from: L2.E1, weight: 0.05, delay_ms: 8.5, pattern: mean, divide: true}
      - {to: L1.I2, from: L2.E1, weight: 0.25, delay_ms: 12.5, pattern: mean, divide: true}
      - {to: L1.I2, from: L3.I2, weight: -0.05, delay_ms: 12.5, pattern: mean, divide: true}
      - {to: L2.I2, from: L3.E1, weight: 0.2, delay_ms: 12.5, pattern: mean, divide: true}
    inputs: [L1.E1]
    outputs: [L1.E1]
    probes: &probes [L1.E2, L1.I1, L1.I2, L2.E1, L3.E1]

  - name: kiii-ferreira
    parts:
      - {name: L1, of: kii-array, weights: bulb}
      - {name: L2, of: kii-array, weights: {ee: 1.202, ei: 1.372, ie: 1.426, ii: 1.571}, defaults: *middle}
      - {name: L3, of: kii-array, weights: {ee: 0.823, ei: 1.947, ie: 1.938, ii: 2.354}}
    links: *links
    inputs: [L1.E1]
    outputs: [L1.E1]
    probes: *probes

  - name: kiii-chaotic
    defaults: [{name: n, value: 1}]
    parts:
      - {name: L1, of: kii-array, weights: p2}
      - {name: L2, of: kii-array, weights: p2, defaults: *middle}
      - {name: L3, of: kii-array, weights: p1}
    links:
      - {to: L2.E1, from: L1.E1, weight: 0.5, delay_ms: 1, divide: true}
      - {to: L3.E1, from: L1.E1, weight: 0.5, delay_ms: 1, divide: true}
      - {to: L1.E1, from: L2.E1, weight: 0.1, delay_ms: 17, pattern: mean, divide: true}
      - {to: L1.I2, from: L2.E1, weight: 0.5, delay_ms: 25, pattern: mean, divide: true}
      - {to: L1.I2, from: L3.I2, weight: -0.6, delay_ms: 25, pattern: mean, divide: true}
      - {to: L2.I2, from: L3.E1, weight: 0.5, delay_ms: 25, pattern: mean, divide: true}
    inputs: [L1.E1]
    outputs: [L1.E1]
    probes: *probes
