package report_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/activities/report"
	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/recording"
)

func encodedExample(t *testing.T, name, kind string, count, length int) report.EncodedExample {
	t.Helper()
	var s encode.Settings
	if err := s.Resolve(kind); err != nil {
		t.Fatal(err)
	}
	r, signals := rand.New(rand.NewPCG(1, 0)), make([][]float32, count)
	for i := range signals {
		pace, phase := 0.04+0.3*r.Float64(), 6*r.Float64()
		for step := range length {
			signals[i] = append(signals[i], float32(math.Sin(pace*float64(step)+phase)+math.Sin(float64(step)/31)))
		}
	}
	encoder := encode.New(s)
	e := report.EncodedExample{
		Recording: name, SecondsPerStep: 0.01 / float64(s.StepsPerValue()), Trains: encoder.Encode(signals), LinesPerSignal: s.LinesPerSignal(),
	}
	for i, signal := range signals[:min(count, 5)] {
		e.Traces = append(e.Traces, report.Trace{
			Name: fmt.Sprint(name, " C", i), Signal: i, Values: signal, Reconstruction: encoder.Decode(e.Trains, i, signal[0]), SecondsPerValue: 0.01,
		})
	}
	return e
}

func encodingFiles(t *testing.T, e *report.Encoding) map[string][]byte {
	t.Helper()
	files, err := report.EncodingFiles(e)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// Run with -artifacts to keep the page and look at it.
func TestEncodingReportStaysSmall(t *testing.T) {
	e := &report.Encoding{
		Name: "resting", Methods: []string{"One sentence.", "Another."},
		Excluded: []recording.Problem{{File: "b.edf", Text: "it is cut short"}, {File: "b.edf", Text: "it has no label"}},
		Problems: []recording.Problem{{File: "c.edf", Text: "channel Cz is flat"}},
		Examples: []report.EncodedExample{
			encodedExample(t, "wide", encode.StepForward, 1000, 1000), encodedExample(t, "long", encode.BSA, 1, 50_000),
			encodedExample(t, "fields", encode.Population, 1, 30), encodedExample(t, "volume", encode.Level, 1, 1),
		},
	}
	for i := range 5000 {
		e.Recordings = append(e.Recordings, report.EncodedRecording{
			Name: fmt.Sprint("run-", i), Subject: fmt.Sprint("sub-", i/2), Seconds: 600, Samples: 150, Rejected: 1,
			Spikes: 1000 * int64(min(i, 1)), SpikesPerStep: 0.05 + float64(i%2)/100, File: fmt.Sprint("spikes/", i, ".parquet"),
		})
	}
	files := encodingFiles(t, e)
	keep(t, files)
	page := embeddedPNG.ReplaceAllString(string(files["report.html"]), "data:")
	wantAll(t, page, "5000 recordings of 2500 subjects gave 750000 samples and 4999000 spikes", "from 0.05 to 0.06",
		"1 recording gave no spike", ">1 file<", "it has no label", "channel Cz is flat", "run-4999", "Time (s)", "nothing here is a diagnosis")
	wantNone(t, page, "NaN", "Inf", "%!", "wide C4", "Fitted parameters")
	delete(files, "report.html")
	for path, svg := range files {
		if len(svgText(t, svg)) == 0 || len(svg) > 200_000 {
			t.Errorf("%s has %d bytes", path, len(svg))
		}
	}
	if len(files) != 5+2+2+2 {
		t.Errorf("there are %d figures", len(files))
	}
}

func TestEncodingReportShowsTheErrorAndEscapesText(t *testing.T) {
	const name = `<script>alert("x")</script>`
	example := encodedExample(t, name, encode.StepForward, 1, 2)
	example.Unit, example.Traces[0].Values, example.Traces[0].Reconstruction = name, []float32{1, 7}, []float32{0, 0}
	problems := []recording.Problem{{File: name, Text: name}}
	files := encodingFiles(t, &report.Encoding{
		Name: name, Methods: []string{name}, Problems: problems, Excluded: problems, Examples: []report.EncodedExample{example},
		Recordings: []report.EncodedRecording{{Name: name, Subject: name, Label: name, Parameters: name, File: name}},
	})
	wantAll(t, string(files["report.html"]), "RMSE 5<")
	for _, content := range files {
		wantNone(t, string(content), "<script")
		wantAll(t, string(content), "&lt;script&gt;")
	}
}

func TestUnusableExamplesAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*report.EncodedExample){
		"0 lines":         func(e *report.EncodedExample) { e.Trains = encode.Trains{} },
		"has no lines":    func(e *report.EncodedExample) { e.Traces[0].Signal = 1 },
		"0 reconstructed": func(e *report.EncodedExample) { e.Traces[0].Reconstruction = nil },
		"not finite":      func(e *report.EncodedExample) { e.Traces[0].Values[1] = float32(math.Inf(1)) },
	} {
		example := encodedExample(t, "a", encode.StepForward, 1, 5)
		spoil(&example)
		if _, err := report.EncodingFiles(&report.Encoding{Examples: []report.EncodedExample{example}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
