package engine

// Activity is the spikes of one sample.
type Activity struct {
	Neurons int
	// Fired lists the neurons that fired, step after step and in the order of firing. The engine
	// lists those of one step by rising number.
	Fired []uint32
	// Ends says where in Fired each step ends.
	Ends []uint32
}

// Steps returns the length of the sample.
func (a *Activity) Steps() int { return len(a.Ends) }

// At returns the neurons that fired at a step.
func (a *Activity) At(step int) []uint32 {
	if step == 0 {
		return a.Fired[:a.Ends[0]]
	}
	return a.Fired[a.Ends[step-1]:a.Ends[step]]
}
