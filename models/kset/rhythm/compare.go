package rhythm

import (
	"context"
	"fmt"
	"strings"

	"github.com/lesionlab/lesionlab/models/kset/circuit"
	"github.com/lesionlab/lesionlab/models/kset/dynamics"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
)

// Comparison is a circuit and a stimulus, to be simulated in several ways.
type Comparison struct {
	Circuit  *circuit.Circuit
	Settings dynamics.Settings
	Weights  []float64
	Segments []dynamics.Segment
	Stream   random.Stream
	// Integrators and Firing choose what is compared.
	Integrators, Firing bool
}

// method is a way of simulating, at any step.
type method struct{ name, integrator, firing string }

var (
	integrators = []method{
		{"delta operator", dynamics.Delta, dynamics.Sync},
		{"zero-order hold", dynamics.ZOH, dynamics.Sync},
		{"extrapolated hold", dynamics.Extrapolated, dynamics.Sync},
		{"Runge-Kutta", dynamics.RK4, dynamics.Sync},
	}
	// Both regimes use the same gains, so that only the order of firing differs.
	regimes = []method{{"synchronous", dynamics.ZOH, dynamics.Sync}, {"asynchronous", dynamics.ZOH, dynamics.Async}}
)

// Compare draws the chosen comparisons. Each costs a few runs of the stimulus, and a bounded study of errors.
func Compare(ctx context.Context, in *Comparison) (plots []results.Plot, err error) {
	if len(in.Segments) == 0 || !in.Integrators && !in.Firing {
		return nil, nil
	}
	trial, err := in.newErrorTrial(ctx)
	if err != nil {
		return nil, err
	}
	if in.Integrators {
		_, spectra := in.responses(ctx, "integrator", integrators)
		plots = append(plots, trial.plot(ctx, "Error against cost, by integrator", integrators, true), spectra)
	}
	if in.Firing {
		traces, spectra := in.responses(ctx, "firing", regimes)
		plots = append(plots, trial.plot(ctx, "Error against step, by firing", regimes, false), traces, spectra)
	}
	return plots, ctx.Err()
}

// run is the traces of one simulation, with where its last segment's second half begins.
type run struct {
	traces     [][]float64
	steadyFrom int
	cost       float64
}

func (in *Comparison) simulate(ctx context.Context, m method, stepMS float64, segments []dynamics.Segment, cells []int32) (run, error) {
	r := run{traces: make([][]float64, len(cells))}
	simulator, err := dynamics.New(in.Circuit, dynamics.Settings{Integrator: m.integrator, StepMS: stepMS, Firing: m.firing})
	if err != nil {
		return r, err
	}
	if in.Weights != nil {
		simulator.SetWeights(in.Weights, nil, 1)
	}
	simulator.Reset(in.Stream)
	for _, segment := range segments {
		if err := ctx.Err(); err != nil {
			return r, err
		}
		traces, err := simulator.Run(segment, cells)
		if err != nil {
			return r, err
		}
		for i, trace := range traces {
			r.traces[i], r.steadyFrom = append(r.traces[i], trace...), len(r.traces[i])+len(trace)/2
		}
	}
	r.cost = float64(simulator.Evaluations())
	return r, nil
}

// responses draws the first output under each method, at the study's own step.
func (in *Comparison) responses(ctx context.Context, what string, methods []method) (traces, spectra results.Plot) {
	stepMS, cell := in.Settings.StepMS, in.Circuit.Outputs[0].Cell
	subject := fmt.Sprintf("%s at a step of %g ms", in.Circuit.Cells[cell].Name, stepMS)
	traces = results.Plot{Title: "Traces, by " + what, Caption: subject + ".", X: timeAxis, Y: stateAxis}
	spectra = spectrumPlot("Spectrum, by " + what)
	var peaks []string
	for _, m := range methods {
		r, err := in.simulate(ctx, m, stepMS, in.Segments, []int32{cell})
		if err != nil {
			peaks = append(peaks, m.name+" unstable")
			continue
		}
		trace := r.traces[0]
		s := spectrumOf([][]float64{trace[r.steadyFrom:]}, stepMS)
		peaks = append(peaks, fmt.Sprintf("%s %.2f Hz", m.name, s.peak()))
		spectra.Lines = append(spectra.Lines, spectrumLine(m.name, s))
		traces.Lines = append(traces.Lines, traceLine(m.name, trace[:min(len(trace), int(closeUpMS/stepMS))], stepMS, 0))
	}
	spectra.Caption = fmt.Sprintf("%s, over the second half of the last input. Peaks: %s.", subject, strings.Join(peaks, ", "))
	return traces, spectra
}
