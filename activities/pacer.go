package activities

import "time"

// pacer lets a long computation save its progress now and then.
type pacer struct {
	interval time.Duration
	due      time.Time
	failure  error
}

func newPacer(interval time.Duration) *pacer {
	return &pacer{interval: interval, due: time.Now().Add(interval)}
}

// whenDue saves if it is time. Slow saves come less often, so they never take more than a
// twentieth of the work.
func (p *pacer) whenDue(save func() error) error {
	if time.Until(p.due) > 0 {
		return nil
	}
	began := time.Now()
	p.failure = save()
	p.due = time.Now().Add(max(p.interval, 20*time.Since(began)))
	return p.failure
}

// explain tells a failed save, which a retry may cure, from the computation's own error.
func (p *pacer) explain(err error) error {
	if p.failure != nil {
		return p.failure
	}
	return fromModel(err)
}
