package report

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/models/results"
)

// view is a condition's brain, with the words and scales that its figures and brain.js share.
type view struct {
	results.Condition `json:"-"`
	Label             string            `json:"label"`
	Note              string            `json:"note"`
	Brain             *results.Brain    `json:"brain"`
	Directions        [3][2]string      `json:"directions"`
	Titles            map[string]string `json:"titles"`
	Peaks             *peaks            `json:"peaks"`
}

// peaks are the highest values in any condition of a variant, so that colours can be compared.
type peaks struct {
	Rates  float64 `json:"rates"`
	Frames float64 `json:"frames"`
	States float64 `json:"states"`
	Links  float64 `json:"links"`
}

func (p *peaks) include(b *results.Brain) {
	p.Rates = max(p.Rates, b.Rates.Peak)
	for _, frame := range b.Frames {
		p.Frames = max(p.Frames, frame.Peak)
	}
	for _, state := range b.States {
		p.States = max(p.States, state.Rates.Peak)
	}
	for _, link := range b.Links {
		p.Links = max(p.Links, math.Abs(float64(link.Value)))
	}
}

func checkBrain(b *results.Brain) error {
	if b == nil {
		return nil
	}
	fields := append([]results.Field{b.Rates, b.InputLost}, b.Frames...)
	for _, state := range b.States {
		fields = append(fields, state.Rates)
	}
	switch count := len(b.Positions); {
	case count == 0:
		return errors.New("its brain has no positions")
	case slices.ContainsFunc(fields, func(f results.Field) bool { return f.Levels != nil && len(f.Levels) != count }),
		slices.ContainsFunc(b.Lost, func(place int) bool { return place < 0 || place >= count }):
		return fmt.Errorf("its brain has values that do not match its %d positions", count)
	}
	return nil
}

func (s *study) views() []view {
	var views []view
	byVariant := map[string]*peaks{}
	for _, scene := range s.Scenes {
		b := scene.Brain
		if b == nil {
			continue
		}
		if byVariant[scene.Variant] == nil {
			byVariant[scene.Variant] = &peaks{}
		}
		byVariant[scene.Variant].include(b)
		note := "All " + counted(len(b.Positions), "neuron")
		if b.Neurons > len(b.Positions) {
			note = fmt.Sprintf("An even sample of %d of the %d neurons", len(b.Positions), b.Neurons)
		}
		views = append(views, view{
			scene.Condition, s.sceneLabel(scene.Condition), withNote(note, brief(b.Space)) + ".",
			b, figure.Directions(b.Anatomical), layerTitles(b), byVariant[scene.Variant],
		})
	}
	return views
}

func layerTitles(b *results.Brain) map[string]string {
	links := "The strongest connections between neurons, none of which learning changed"
	if b.Learnt {
		links = "The connections that learning changed most"
	}
	states := "States are k-means clusters of activity in spans of " + significant(b.FrameLength, 3) + " " + b.TimeUnit + "."
	if len(b.Sequence) > 0 {
		var visited []string
		for _, state := range slices.Compact(slices.Clone(b.Sequence)) {
			visited = append(visited, strconv.Itoa(state+1))
		}
		states += " The first sample passes through " + strings.Join(visited, ", ") + "."
	}
	return map[string]string{
		"rates":  "Each neuron’s mean firing rate.",
		"frames": "Firing rate",
		"links":  links + ", less any that the lesion removed. Wider is larger.",
		"states": states,
		"lesion": "The share of its input weight that each neuron has lost.",
	}
}

func valuesOf(field results.Field, count int) []float64 {
	values := make([]float64, count)
	for i, level := range field.Levels {
		values[i] = float64(level) * field.Peak / math.MaxUint8
	}
	return values
}

// writeProjections stands in for the rotatable view. To keep the page small, connections and states
// are drawn for the healthy network alone.
func (p *page) writeProjections(v view) {
	b := v.Brain
	write := func(title, caption string, projection figure.Projection) {
		projection.Title, projection.Subtitle, projection.Brain = title, v.Label, b
		if projection.Values != nil {
			caption += " Neurons that lie behind one another show their mean."
		}
		p.writeFigure(projection.Draw(), caption+" "+v.Note, "brain", v.Label, title)
	}
	rates := func(field results.Field, peak float64) figure.Projection {
		return figure.Projection{Values: valuesOf(field, len(b.Positions)), Peak: peak, Scale: "firing rate", Format: func(rate float64) string {
			// A half rounds up, as it does in brain.js.
			return significant(math.Nextafter(rate, math.Inf(1)), 3) + " " + b.RateUnit
		}}
	}
	if b.Rates.Levels != nil {
		write("Firing rates", v.Titles["rates"], rates(b.Rates, v.Peaks.Rates))
	}
	if len(b.Lost) > 0 || b.InputLost.Levels != nil {
		shares := valuesOf(b.InputLost, len(b.Positions))
		for _, place := range b.Lost {
			shares[place] = 1
		}
		write("Lesion", v.Titles["lesion"]+" A lost neuron counts as 100%.",
			figure.Projection{Values: shares, Peak: 1, Scale: "input weight lost", Format: func(float64) string { return "100%" }})
	}
	if v.Damage != results.None {
		return
	}
	if v.Peaks.Links > 0 {
		write("Connections", v.Titles["links"], figure.Projection{Linked: true, Peak: v.Peaks.Links})
	}
	if len(b.States) > 0 {
		p.fold(foldedOnScreen, counted(len(b.States), "recurring state"), func() {
			p.writeNote(v.Titles["states"] + " Clustering always finds some, so they are not evidence of attractors.")
			for i, state := range b.States {
				caption := fmt.Sprintf("Firing rates in a state that takes %.0f%% of the time.", 100*state.Share)
				write(fmt.Sprintf("State %d", i+1), caption, rates(state.Rates, v.Peaks.States))
			}
		})
	}
}
