package rhythm

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/lesionlab/lesionlab/models/results"
)

const (
	maxLines, maxPoints   = 4, 1000
	closeUpMS, portraitMS = 100, 400
	highestDrawnHz        = 150
	// faintest keeps rounding noise from stretching a spectrum's log axis.
	faintest = 1e-10

	timeAxis, stateAxis = "Time (ms)", "State (a.u.)"
)

// Plots draws the first few traces, and the phase portrait and spectra of their part from steadyFrom on.
func Plots(names []string, traces [][]float64, stepMS float64, steadyFrom int) []results.Plot {
	if len(traces) == 0 || len(traces[0])-steadyFrom < 3 {
		return nil
	}
	traces = traces[:min(len(traces), maxLines)]
	length := len(traces[0])
	plots := []results.Plot{tracePlot("Traces", names, traces, stepMS, 0)}
	if shown := int(closeUpMS / stepMS); length > 4*shown && shown > 2 {
		plots = append(plots, tracePlot(fmt.Sprintf("The last %d ms", closeUpMS), names, traces, stepMS, length-shown))
	}
	spectra := spectrumPlot("Spectrum")
	spectra.Caption = fmt.Sprintf("The spectrum of the last %.6g ms, cut off below %g.", float64(length-steadyFrom)*stepMS, faintest)
	for i, trace := range traces {
		spectra.Lines = append(spectra.Lines, spectrumLine(names[i], spectrumOf([][]float64{trace[steadyFrom:]}, stepMS)))
	}
	return append(plots, portrait(names, traces, stepMS, max(steadyFrom, length-max(3, int(portraitMS/stepMS)))), spectra)
}

func tracePlot(title string, names []string, traces [][]float64, stepMS float64, from int) results.Plot {
	plot := results.Plot{Title: title, X: timeAxis, Y: stateAxis, Caption: "The state of each population over time."}
	if len(traces[0])-from > maxPoints {
		plot.Caption += fmt.Sprintf(" Only the extremes of each %.3g ms are drawn.", float64(len(traces[0])-from)*stepMS/(maxPoints/2))
	}
	for i, trace := range traces {
		plot.Lines = append(plot.Lines, traceLine(names[i], trace, stepMS, from))
	}
	return plot
}

// traceLine keeps the extremes of each span of a long trace, so that a fast rhythm cannot pass for a slow one.
func traceLine(name string, trace []float64, stepMS float64, from int) results.Line {
	line := results.Line{Name: name, Start: float64(from+1) * stepMS, Step: stepMS}
	trace = trace[from:]
	if len(trace) <= maxPoints {
		for _, value := range trace {
			line.Y = append(line.Y, short(value))
		}
		return line
	}
	const spans = maxPoints / 2
	line.Step *= float64(len(trace)-1) / (maxPoints - 1)
	for i := range spans {
		span := trace[i*len(trace)/spans : (i+1)*len(trace)/spans]
		first, second := slices.Min(span), slices.Max(span)
		if slices.Index(span, first) > slices.Index(span, second) {
			first, second = second, first
		}
		line.Y = append(line.Y, short(first), short(second))
	}
	return line
}

// portrait draws the first trace against its slope, which unlike a second output cannot be its twin.
func portrait(names []string, traces [][]float64, stepMS float64, from int) results.Plot {
	trace, line := traces[0][from:], results.Line{Name: names[0]}
	for i := 1; i < len(trace)-1; i += (len(trace) + maxPoints - 1) / maxPoints {
		line.X, line.Y = append(line.X, short(trace[i])), append(line.Y, short((trace[i+1]-trace[i-1])/(2*stepMS)))
	}
	return results.Plot{
		Title: "Phase portrait", X: stateAxis, Y: "Rate of change (a.u. per ms)", Lines: []results.Line{line},
		Caption: fmt.Sprintf("The last %.6g ms of %s. A steady rhythm is one closed loop.", float64(len(trace))*stepMS, names[0]),
	}
}

func spectrumPlot(title string) results.Plot {
	return results.Plot{Title: title, X: "Frequency (Hz)", Y: "Power (a.u.² per Hz)", LogY: true}
}

func spectrumLine(name string, s spectrum) results.Line {
	line := results.Line{Name: name, Step: s.resolution}
	highest := max(highestDrawnHz, 1.5*s.peak())
	for bin, density := range s.density {
		if float64(bin)*s.resolution <= highest {
			line.Y = append(line.Y, short(max(density, faintest)))
		}
	}
	return line
}

// short rounds to the digits that a chart can show, which halves the size of a scene.
func short(value float64) float32 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', 3, 64), 64) // it was just formatted
	return float32(max(-math.MaxFloat32, min(rounded, math.MaxFloat32)))
}
