// Package logistic holds the constants that the logistic kernel and its generator share.
package logistic

import "math"

// The kernel writes e to the -z as 2 to the k+r, with k whole and |r| at most a half.
const (
	ToPowerOfTwo = -math.Log2E
	// Limit bounds k+r, so that products of a few saturated slopes are not denormal.
	Limit = 30
	// Adding Rounder leaves k in the low bits of a float32.
	Rounder = 3 << 22
	// 2 to the r is (Even + r² + Odd·r) / (Even + r² - Odd·r) within 5e-7: a minimax fit.
	Even, Odd = 25.039112, 8.67784
	// FractionBits lie below the exponent of a float32.
	FractionBits = 23
)
