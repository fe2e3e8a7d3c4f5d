package family

import "github.com/lesionlab/lesionlab/models/results"

// Illustrator is the Networks of a family whose activity can be drawn.
type Illustrator interface {
	// Scene shows what replicate 0 did in the last evaluation, in finite numbers and about 150 kB
	// at most. Like Exhibit it is called only while that replicate is loaded, but only in untreated
	// conditions. It may return nil.
	Scene() *results.Scene
}
