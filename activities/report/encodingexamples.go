package report

import (
	"cmp"
	"fmt"
	"math"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/models/encode"
)

const maxTraces = 4

// EncodedExample is one sample to draw.
type EncodedExample struct {
	Recording      string
	SecondsPerStep float64
	Trains         encode.Trains
	LinesPerSignal int
	// Unit is that of the traces. By default "scaled".
	Unit string
	// The first four Traces are drawn.
	Traces []Trace
}

// Trace is one signal of an example, with what its spikes decode to.
type Trace struct {
	Name                   string
	Signal                 int
	Values, Reconstruction []float32
	SecondsPerValue        float64
}

func (e *EncodedExample) check() error {
	isTime := func(seconds float64) bool { return seconds > 0 && known(&seconds) }
	if e.Trains.Lines < 1 || e.Trains.Steps < 1 || e.LinesPerSignal < 1 || !isTime(e.SecondsPerStep) {
		return fmt.Errorf("it has %d lines, %d for each signal, and %d steps of %g s", e.Trains.Lines, e.LinesPerSignal, e.Trains.Steps, e.SecondsPerStep)
	}
	for _, t := range e.Traces {
		switch {
		case t.Signal < 0 || t.Signal >= e.Trains.Lines/e.LinesPerSignal:
			return fmt.Errorf("trace %q is of signal %d, which has no lines", t.Name, t.Signal)
		case len(t.Values) == 0 || len(t.Values) != len(t.Reconstruction) || !isTime(t.SecondsPerValue):
			return fmt.Errorf("trace %q has %d values of %g s and %d reconstructed", t.Name, len(t.Values), t.SecondsPerValue, len(t.Reconstruction))
		case !known(new(t.rootMeanSquareError())):
			return fmt.Errorf("trace %q has a value that is not finite", t.Name)
		}
	}
	return nil
}

func (t Trace) rootMeanSquareError() float64 {
	squares := 0.0
	for i, value := range t.Values {
		miss := float64(value) - float64(t.Reconstruction[i])
		squares += float64(miss * miss)
	}
	return math.Sqrt(squares / float64(len(t.Values)))
}

func (e *EncodedExample) lineNames() []string {
	switch e.LinesPerSignal {
	case 1:
		return []string{"spikes"}
	case 2:
		return []string{"on", "off"}
	}
	population, names := encode.Settings{Kind: encode.Population, Fields: e.LinesPerSignal}, make([]string, e.LinesPerSignal)
	for line := range names {
		names[line] = population.LineName(line)
	}
	return names
}

func (p *page) writeEncodedExamples(examples []EncodedExample) {
	p.writeNote("The reconstruction is decoded from the spikes and, for encoders of change, the first value. " +
		"RMSE is the root of its mean squared error, in the signal's units.")
	for i, e := range examples {
		how := unfolded
		if i > 0 {
			how = foldedOnScreen
		}
		p.fold(how, brief(e.Recording), func() { p.writeGallery(func() { p.writeEncodedExample(&e) }) })
	}
}

func (p *page) writeEncodedExample(e *EncodedExample) {
	for _, t := range e.Traces[:min(len(e.Traces), maxTraces)] {
		drawing := figure.Trace{
			Title: t.Name, Subtitle: e.Recording + " · RMSE " + significant(t.rootMeanSquareError(), 3),
			ValueLabel: "Value (" + cmp.Or(e.Unit, "scaled") + ")",
			Values:     t.Values, Reconstruction: t.Reconstruction, SecondsPerValue: t.SecondsPerValue, SecondsPerStep: e.SecondsPerStep,
			Trains: e.Trains, FirstLine: t.Signal * e.LinesPerSignal, LineNames: e.lineNames(),
		}.Draw()
		p.writeFigure(drawing, brief(t.Name)+" in one sample, with its spikes and reconstruction.", "trace", e.Recording, t.Name)
	}
	raster := figure.Raster{Title: "All lines", Subtitle: e.Recording, LinesLabel: "Line", Trains: e.Trains, SecondsPerStep: e.SecondsPerStep}
	caption := fmt.Sprintf("The %s of one sample. Each signal in turn has %s.",
		counted(e.Trains.Count(), "spike"), counted(e.LinesPerSignal, "line"))
	p.writeFigure(raster.Draw(), caption, "raster", e.Recording)
}
