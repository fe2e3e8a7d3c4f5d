package trial_test

import (
	"bytes"
	"testing"

	"github.com/lesionlab/lesionlab/models/attribution"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/trial"
)

func TestAttributionIgnoresBlocking(t *testing.T) {
	for _, s := range []studytest.Study{probe, progressiveHopfield} {
		arm := s.Arm(t)
		for _, request := range []attribution.Request{
			{Method: "saliency", Elements: "neurons"}, {Method: "single-lesion", Elements: "neurons"}, {Method: "shapley", Elements: "synapses", Orders: 2},
		} {
			attribute := func(replicates family.Span, first int) family.Records {
				records, err := trial.Attribute(t.Context(), studytest.Train(t, arm, replicates), first, request)
				expect.Must(t, err)
				return records
			}
			together := attribute(family.Span{First: 1, End: 8}, 2)
			for replicate := 2; replicate < 8; replicate++ {
				if !bytes.Equal(attribute(family.Span{First: replicate, End: replicate + 1}, replicate).Data, together.At(replicate-2)) {
					t.Errorf("%s, %+v: replicate %d differs from running alone", arm.Family.Kind, request, replicate)
				}
			}
		}
	}
}
