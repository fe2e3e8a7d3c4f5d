package family

import (
	"context"

	"github.com/lesionlab/lesionlab/models/recording"
)

// Simulated is the Networks of a family whose activity is a set of continuous signals.
type Simulated interface {
	// Signals returns what the first replicate of the batch did in the last evaluation.
	Signals(ctx context.Context) (*recording.Memory, error)
}
