package intake

// Only returns the cohort of just one of the recordings, which can be prepared on its own.
func (e *Examined) Only(recording int) *Examined {
	one, c := *e, *e.Cohort
	c.Recordings = c.Recordings[recording : recording+1]
	one.Cohort, one.members = &c, e.members[recording:recording+1]
	return &one
}
