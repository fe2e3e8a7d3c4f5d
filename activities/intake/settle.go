package intake

import (
	"github.com/lesionlab/lesionlab/infra/cohorts"
	"github.com/lesionlab/lesionlab/infra/formats/recordings"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/settings"
)

// manyChannels stands in for their number until that is known.
const manyChannels = 64

// settle chooses the recordings, and as much of their preparation as it can before any is read.
func (e *Examined) settle(listed *cohorts.Cohort) error {
	request := e.request
	e.Cohort = &cohort.Cohort{Revision: cohort.Revision, Preprocess: request.Preprocess, Encoder: request.Encoder, ByEvent: request.ByEvent(), AllowExclusion: request.AllowExclusion}
	if err := e.chooseByLabel(listed); err != nil {
		return err
	}
	defaultEncoder := encode.StepForward
	if recordings.IsImage(e.members[0].Path) {
		e.Cohort.Cutting, defaultEncoder = prepare.Volumes, encode.Level
	} else if request.ByEvent() {
		e.Cohort.Cutting = prepare.Epochs
	}
	if err := e.Cohort.Encoder.Resolve(defaultEncoder); err != nil {
		return settings.Under("encoder", err)
	}
	if kind := e.Cohort.Encoder.Kind; e.Cohort.Cutting == prepare.Volumes && kind != encode.Level && kind != encode.Population {
		return settings.Problemf("encoder.kind", "%s encodes how a signal changes, but each sample of an image is one volume; use level or population", kind)
	}
	trial := request.Preprocess
	return settings.Under("preprocess", trial.Resolve(e.Cohort.Cutting, max(len(trial.Channels), manyChannels)))
}

func (e *Examined) resolvePreprocess(channels int) error {
	return settings.Under("preprocess", e.Cohort.Preprocess.Resolve(e.Cohort.Cutting, channels))
}
