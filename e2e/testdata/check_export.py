"""Checks the Hopfield networks that export_test.go exported: a healthy one, then a pruned one."""

import sys

import numpy as np

healthy, pruned = (np.load(path) for path in sys.argv[1:])
LOAD, SIZE, SHARE = 5, 40, 0.3

patterns = healthy["patterns"]
assert patterns.shape == (LOAD, SIZE), patterns.shape
np.testing.assert_array_equal(pruned["patterns"], patterns)

hebb = patterns.T @ patterns / SIZE
np.fill_diagonal(hebb, 0)
np.testing.assert_allclose(healthy["weight"], hebb, rtol=1e-6)

# An odd load leaves no healthy synapse at zero.
lost = (pruned["weight"] == 0) & (hebb != 0)
assert lost.sum() == round(SHARE * SIZE * (SIZE - 1)), lost.sum()
np.testing.assert_array_equal(lost, lost.T)
np.testing.assert_allclose(pruned["weight"][~lost], hebb[~lost], rtol=1e-6)
