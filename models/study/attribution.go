package study

import (
	"cmp"
	"slices"

	"github.com/lesionlab/lesionlab/models/attribution"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Attribution is one block of replicates, ranked by one method.
type Attribution struct {
	Arm     *Arm
	Request attribution.Request
	Piece   Piece
	// Within is the arm's block that holds the replicates.
	Within family.Span
}

func (a *Arm) attributedReplicates() int {
	return min(cmp.Or(a.Attribution.Replicates, 10), a.Replicates)
}

func (a *Arm) checkAttribution() error {
	const mostValues = 5_000_000
	if a.Attribution == nil {
		return nil
	}
	if err := cmp.Or(refuseRepeats("methods", a.Attribution.Methods), refuseRepeats("elements", a.Attribution.Elements)); err != nil {
		return err
	}
	for _, request := range a.Attribution.Requests() {
		if err := request.Check(&a.Profile); err != nil {
			return err
		}
		if count := request.Count(&a.Profile); count*a.attributedReplicates() > mostValues {
			return settings.Problemf("replicates", "%d %s in each of %d replicates is more than the limit of %d values; rank neurons, or fewer replicates",
				count, request.Elements, a.attributedReplicates(), mostValues)
		}
	}
	return nil
}

func refuseRepeats(key string, words []string) error {
	for i, word := range words {
		if slices.Index(words, word) < i {
			return settings.Problemf(key, "%s is given twice", word)
		}
	}
	return nil
}

func (a *Arm) attributions() []Attribution {
	if a.Attribution == nil {
		return nil
	}
	var blocks []Attribution
	within := a.Spans()
	for _, request := range a.Attribution.Requests() {
		identity := hash(a.evaluationIdentity, request)
		width := min(max(fitting(1, request.Seconds(&a.Profile)), a.Profile.Batch), a.Width)
		for _, span := range spans(a.attributedReplicates(), width) {
			blocks = append(blocks, Attribution{a, request, newPiece("attributions", identity, span), within[span.First/a.Width]})
		}
	}
	return blocks
}
