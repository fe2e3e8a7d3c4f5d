package synthetic

import (
	"math"

	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/recording"
)

// Oddball returns resting EEG with a stimulus each second. One in four is "rare" rather than
// "usual", and evokes a positive wave about 350 ms later that grows towards the last channel.
func (p Person) Oddball(visit int, channels []string, rate float64, stimuli int) *recording.Memory {
	const microvolts, width = 20, 0.07
	m := p.Rest(visit, channels, rate, float64(stimuli+2))
	draws := random.Replicate(p.Seed, 1+visit).Stream(random.For("stimuli"))
	rare := 0
	for i := range stimuli {
		if i%4 == 0 {
			rare = i + draws.Below(4)
		}
		onset := float64(1 + i)
		if i != rare {
			m.Head.Annotations = append(m.Head.Annotations, recording.Annotation{Onset: onset, Text: "usual"})
			continue
		}
		m.Head.Annotations = append(m.Head.Annotations, recording.Annotation{Onset: onset, Text: "rare"})
		peak := onset + 0.3 + 0.1*draws.Float64()
		for c, samples := range m.Samples {
			for at := int(onset * rate); at < int((onset+1)*rate); at++ {
				lag := (float64(at)/rate - peak) / width
				samples[at] += float32(microvolts * float64(c+1) / float64(len(channels)) * math.Exp(-lag*lag/2))
			}
		}
	}
	return m
}
