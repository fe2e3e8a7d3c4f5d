package damage

// mechanism carries out one kind of damage on one network at a time.
type mechanism interface {
	// start turns to a new network.
	start(Subject)
	// begin writes what one level does before any step, whatever levels came before.
	begin(level float64, lesion *Lesion)
}

// progressive is a mechanism that acts at every step.
type progressive interface {
	// step acts once more. The pace is 1 unless a treatment slows the disease.
	step(number int, pace float64, lesion *Lesion)
}

// Slowing is a treatment after whose step From the disease goes on at Pace times its speed.
type Slowing struct {
	From int
	Pace float64
}

// Untreated leaves a disease its full pace.
var Untreated = Slowing{Pace: 1}

// Course follows one entry through its levels and steps. It can be reused for network after network.
type Course struct {
	entry       *Entry
	parts       []*Entry
	mechanisms  []mechanism
	progressive []progressive
	// nested says that a more severe level only lengthens the lesion's lists.
	nested     bool
	hasAnatomy bool

	wiring   Wired
	network  int
	lesion   Lesion
	slowing  Slowing
	step     int
	followOn bool
	previous float64
}

// NewCourse prepares to damage networks of this layout.
func NewCourse(entry *Entry, layout Layout) *Course {
	c := &Course{entry: entry, parts: entry.parts(), nested: len(entry.With) == 0 && entry.Has(Prune, NeuronLoss)}
	c.hasAnatomy = layout.Anatomy != nil
	for _, part := range c.parts {
		mechanism := kinds[part.Kind].new(part, layout)
		c.mechanisms = append(c.mechanisms, mechanism)
		if stepping, ok := mechanism.(progressive); ok {
			c.progressive = append(c.progressive, stepping)
		}
	}
	return c
}

// Start turns to a new network.
func (c *Course) Start(subject Subject) {
	for _, mechanism := range c.mechanisms {
		mechanism.start(subject)
	}
	if c.hasAnatomy {
		c.wiring, c.network = subject.wired(), subject.Network
	}
	c.Interrupt()
}

// Interrupt notes that the network has been given a lesion other than this course's last.
func (c *Course) Interrupt() { c.followOn = false }

// Begin returns the network's lesion at one level before the first step. Step and the next Begin
// change it in place.
func (c *Course) Begin(level float64, slowing Slowing) *Lesion {
	c.lesion = Lesion{Scale: 1, Boost: 1, Decayed: 1, Sensitivity: 1, Deepens: c.nested && c.followOn && level >= c.previous}
	c.lesion.wiring, c.lesion.network = c.wiring, c.network
	for i, mechanism := range c.mechanisms {
		mechanism.begin(c.entry.levelOf(c.parts[i], level), &c.lesion)
	}
	c.slowing, c.step, c.followOn, c.previous = slowing, 0, true, level
	return &c.lesion
}

// Step lets the progressive kinds act once more.
func (c *Course) Step() {
	pace := 1.0
	if c.step++; c.step > c.slowing.From {
		pace = c.slowing.Pace
	}
	for _, mechanism := range c.progressive {
		mechanism.step(c.step, pace, &c.lesion)
	}
	if c.lesion.Factors != nil && c.step%256 == 0 {
		normalise(&c.lesion)
	}
}

// At returns the network's lesion at one level after all of the entry's steps.
func (c *Course) At(level float64) *Lesion {
	lesion := c.Begin(level, Untreated)
	for len(c.progressive) > 0 && c.step < max(c.entry.Steps, 1) {
		c.Step()
	}
	return lesion
}
