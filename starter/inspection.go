package starter

import (
	"math"

	"github.com/lesionlab/lesionlab/models/recording"
)

// signalInspection is what inspect prints with --json for a recording of signals.
type signalInspection struct {
	File        string                `json:"file"`
	Format      string                `json:"format"`
	Channels    []inspectedChannel    `json:"channels"`
	Stretches   []inspectedStretch    `json:"stretches"`
	EpochStart  *float64              `json:"epoch_start_s,omitempty"`
	Epochs      int                   `json:"n_epochs,omitempty"`
	Annotations []inspectedAnnotation `json:"annotations"`
	Problems    []recording.Problem   `json:"problems"`
}

type inspectedChannel struct {
	Name      string         `json:"name"`
	Matched   string         `json:"matched_name"`
	Kind      recording.Kind `json:"kind"`
	Rate      *float64       `json:"rate_hz"`
	Samples   int64          `json:"n_samples"`
	FileUnit  *string        `json:"file_unit"`
	ValueUnit string         `json:"value_unit"`
	// At holds a few samples by index, to compare with another reader's.
	At        map[int64]*float64 `json:"at"`
	Sum       float64            `json:"sum"`
	SumAbs    float64            `json:"sum_abs"`
	Min       float64            `json:"min"`
	Max       float64            `json:"max"`
	NonFinite int64              `json:"n_nan"`
}

type inspectedStretch struct {
	Onset   float64 `json:"onset_s"`
	Seconds float64 `json:"duration_s"`
}

type inspectedAnnotation struct {
	Onset    float64  `json:"onset_s"`
	Duration *float64 `json:"duration_s"`
	Text     string   `json:"text"`
}

// imageInspection is what inspect prints with --json for an image.
type imageInspection struct {
	File           string              `json:"file"`
	Format         string              `json:"format"`
	Shape          []int               `json:"shape"`
	Affine         [4][4]float64       `json:"affine"`
	Space          *string             `json:"space"`
	RepetitionTime *float64            `json:"tr"`
	SumFinite      float64             `json:"sum_finite"`
	NonFinite      int64               `json:"n_nan"`
	Min            float64             `json:"min"`
	Max            float64             `json:"max"`
	Problems       []recording.Problem `json:"problems"`
}

// sampler notes a few samples of each channel as a scan passes.
type sampler struct {
	recording.Reader
	at []map[int64]*float64
}

func (s sampler) Scan(channels []int, visit recording.Visit) error {
	passed := make([]int64, len(channels))
	return s.Reader.Scan(channels, func(stretch int, samples [][]float32) error {
		for i, run := range samples {
			n := s.Header().Channels[channels[i]].Samples
			for _, index := range []int64{0, 1, n / 3, n / 2, n - 1} {
				if offset := index - passed[i]; offset >= 0 && offset < int64(len(run)) {
					s.at[channels[i]][index] = ifFinite(float64(run[offset]))
				}
			}
			passed[i] += int64(len(run))
		}
		return visit(stretch, samples)
	})
}

func inspectSignals(file string, reader recording.Reader) (*signalInspection, error) {
	header, tapped := reader.Header(), sampler{Reader: reader}
	for range header.Channels {
		tapped.at = append(tapped.at, map[int64]*float64{})
	}
	survey, err := recording.Measure(tapped)
	if err != nil {
		return nil, err
	}
	found := &signalInspection{
		File: file, Format: header.Format, Problems: inFile(file, survey.Problems(header.All())),
		Channels: []inspectedChannel{}, Stretches: []inspectedStretch{}, Annotations: []inspectedAnnotation{},
	}
	for i, channel := range header.Channels {
		values, unit := survey.Channels[i], "as stored"
		if channel.Kind == recording.Voltage {
			unit = "uV"
		}
		found.Channels = append(found.Channels, inspectedChannel{
			Name: channel.Name, Matched: recording.Canonical(channel.Name), Kind: channel.Kind, Rate: ifKnown(channel.Rate),
			Samples: values.Samples, FileUnit: ifKnown(channel.FileUnit), ValueUnit: unit, At: tapped.at[i],
			Sum: values.Sum, SumAbs: values.SumAbs, Min: values.Min, Max: values.Max, NonFinite: values.NonFinite,
		})
	}
	for _, stretch := range header.Stretches {
		found.Stretches = append(found.Stretches, inspectedStretch(stretch))
	}
	if header.Epoched {
		found.Epochs, found.EpochStart = len(header.Stretches), &header.EpochStart
	}
	for _, event := range header.Annotations {
		found.Annotations = append(found.Annotations, inspectedAnnotation{event.Onset, ifKnown(event.Duration), event.Text})
	}
	return found, nil
}

func inspectImage(file string, reader recording.ImageReader) (*imageInspection, error) {
	survey, err := recording.MeasureImage(reader)
	if err != nil {
		return nil, err
	}
	image, problems := survey.Image, survey.Problems()
	if problem := recording.CheckRepetitionTime(image.RepetitionTime); problem != nil && image.Volumes > 1 {
		problem.Fatal = false // a sidecar or the study may still give it
		problems = append(problems, *problem)
	}
	return &imageInspection{
		File: file, Format: image.Format, Shape: image.Shape, Affine: image.Affine, Space: ifKnown(image.Space),
		RepetitionTime: ifKnown(image.RepetitionTime), SumFinite: survey.SumFinite, NonFinite: survey.NonFinite,
		Min: survey.Min, Max: survey.Max, Problems: inFile(file, problems),
	}, nil
}

func inFile(file string, problems []recording.Problem) []recording.Problem {
	placed := make([]recording.Problem, len(problems))
	for i, problem := range problems {
		placed[i], placed[i].File = problem, file
	}
	return placed
}

func ifKnown[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

func ifFinite(value float64) *float64 {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return nil
	}
	return &value
}
