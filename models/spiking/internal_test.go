package spiking

// MostKeptWeights lets a test treat a small cube as a large one.
var MostKeptWeights = &mostKeptWeights
