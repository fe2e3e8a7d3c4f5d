package prepare

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/lesionlab/lesionlab/models/settings"
)

func TestResolvedSettingsAreStable(t *testing.T) {
	for want, job := range map[string]Job{
		`{"rate_hz":100,"reference":"average","scale":"recording","bands_hz":[[1,4],[4,8],[8,13],[13,30]],"window_s":4}`: {},
		`{"rate_hz":100,"reference":"average","scale":"recording","bands_hz":[[1,30]],"epoch_s":[0,0.8]}`:                {Cutting: Epochs},
		`{"rate_hz":100,"reference":"none","scale":"none","bands_hz":[[0,0]],"window_s":4}`:                              {Settings: untouched()},
		`{"scale":"channel","detrend":"linear","cluster":1}`:                                                             {Cutting: Volumes},
	} {
		once := resolved(t, job, 8).Settings
		text, _ := json.Marshal(once)
		if err := json.Unmarshal(text, &job.Settings); err != nil || string(text) != want {
			t.Errorf("got %s (%v), want %s", text, err, want)
		}
		if twice := resolved(t, job, 8).Settings; !reflect.DeepEqual(settings.Identity(once), settings.Identity(twice)) {
			t.Errorf("%+v became %+v", once, twice)
		}
	}
	few, plain := resolved(t, Job{}, 7).Settings, resolved(t, Job{Settings: untouched()}, 7).Settings
	if few.Reference != "none" || few.SignalsPerChannel() != 4 || few.BandName(2) != "8-13 Hz" || plain.BandName(0) != "" {
		t.Errorf("got %+v and %+v", few, plain)
	}
}

func TestResolveRefuses(t *testing.T) {
	for text, job := range map[string]Job{
		"bands_hz: 13-30 Hz does not lie below 25": {Settings: Settings{Rate: 50}},
		"bands_hz: [8, 4] is no band":              {Settings: Settings{Bands: [][]float64{{8, 4}}}},
		"bands_hz: give each":                      {Settings: Settings{Bands: [][]float64{{1}, {30}}}},
		"given twice":                              {Settings: Settings{Bands: [][]float64{{1, 4}, {1, 4}}}},
		"too narrow":                               {Settings: Settings{Bands: [][]float64{{1e-6, 4}}}},
		"window_s: this holds fewer":               {Settings: Settings{Window: 0.001}},
		"window_s: this applies":                   {Settings: Settings{Window: 2}, Cutting: Epochs},
		"epoch_s: give a start":                    {Settings: Settings{Epoch: []float64{1, 0}}, Cutting: Epochs},
		"detrend: this applies to fMRI":            {Settings: Settings{Detrend: "mean"}},
		"rate_hz: this applies to EEG":             {Settings: Settings{Rate: 100}, Cutting: Volumes},
		"reference: a lone channel":                {Settings: Settings{Reference: "Average"}},
	} {
		refused(t, job.Settings.Resolve(job.Cutting, 1), text)
	}
}
