package damage

// mechanism carries out one kind of damage on one network at a time.
type mechanism interface {
	// start turns to a new network.
	start(Subject)
	// inflict writes the damage of one level into the lesion, whatever levels came before.
	inflict(level float64, lesion *Lesion)
	// nested reports whether a more severe level only lengthens the lesion's lists.
	nested() bool
}

// Course follows one entry through its levels. It can be reused for network after network.
type Course struct {
	mechanism mechanism
	lesion    Lesion
	begun     bool
	previous  float64
}

// NewCourse prepares to damage networks of this layout.
func NewCourse(entry *Entry, layout Layout) *Course {
	return &Course{mechanism: kinds[entry.Kind].new(entry, layout)}
}

// Start turns to a new network.
func (c *Course) Start(subject Subject) {
	c.mechanism.start(subject)
	c.begun = false
}

// At returns the network's lesion at one level. It is valid until the next call.
func (c *Course) At(level float64) *Lesion {
	c.lesion = Lesion{Scale: 1, Boost: 1, Sensitivity: 1, Deepens: c.begun && c.mechanism.nested() && level >= c.previous}
	c.mechanism.inflict(level, &c.lesion)
	c.begun, c.previous = true, level
	return &c.lesion
}
