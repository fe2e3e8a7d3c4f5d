package report_test

import (
	"crypto/sha256"
	"encoding/base64"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/activities/report"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
	"github.com/lesionlab/lesionlab/models/spiking/scene"
)

const markupName = `</script><script>x()</script>`

// wave is an ellipsoid through which activity sweeps from back to front. It has lost its neurons
// left of the edge.
func wave(edge float32) results.Scene {
	in := &scene.Input{Caption: "A wave.", SecondsPerStep: 0.004, Space: "mni", Threshold: 1, RegionNames: []string{"left", markupName}}
	for i := range 15 * 19 * 13 {
		x, y, z := i%15-7, i/15%19-9, i/15/19-6
		if x*x*100/49+y*y*100/81+z*z*100/36 <= 100 {
			if float32(10*x) < edge {
				in.Lost = append(in.Lost, uint32(len(in.Positions)))
			}
			in.Positions, in.Regions = append(in.Positions, [3]float32{float32(10 * x), float32(10 * y), float32(10 * z)}), append(in.Regions, min(1, max(0, x)))
		}
	}
	count, random := len(in.Positions), rand.New(rand.NewPCG(1, 2))
	in.Sites, in.SiteNames, in.Wiring = []int{count - 1, count / 2}, []string{"Cz", markupName}, &engine.Wiring{Neurons: count, Starts: []uint32{0}}
	for i := range count {
		in.Wiring.Starts, in.Wiring.Targets = append(in.Wiring.Starts, uint32(i+1)), append(in.Wiring.Targets, uint32((i+1+i%2*12)%count))
		in.Wiring.Weights, in.Learnt = append(in.Wiring.Weights, 1), append(in.Learnt, float32(random.IntN(200))/100)
	}
	in.Untrained = func() []float32 { return in.Wiring.Weights }
	sample := &engine.Activity{Neurons: count}
	in.Probes, in.Traces = []int{5}, make([][]float32, 1)
	for step := range 400 {
		for i, p := range in.Positions {
			if gap := int(p[1]) + 100 - step%200; p[0] >= edge && gap*gap < 900 && random.IntN(100) < 10+int(p[2])/8 {
				sample.Fired = append(sample.Fired, uint32(i))
			}
		}
		sample.Ends, in.Traces[0] = append(sample.Ends, uint32(len(sample.Fired))), append(in.Traces[0], float32(step%37)/37)
	}
	in.Samples = []*engine.Activity{sample}
	return *scene.Build(in)
}

func illustrated(scenes ...results.Scene) *results.Findings {
	b := newBuilder()
	b.network("main", 0.9, 0, nil)
	for i, s := range scenes {
		c := intact("main")
		if i > 0 {
			c = at("main", markupName, float64(i), results.None)
		}
		b.Scenes = append(b.Scenes, results.Illustration{Condition: c, Scene: s})
	}
	return b.Findings
}

func plotted() *results.Findings {
	return illustrated(results.Scene{Plots: []results.Plot{
		{Title: "Error against cost", X: "Cost (s)", Y: "Error (mV)", LogX: true, LogY: true, Lines: []results.Line{
			{Name: "Euler", X: []float32{1, 10, 100, 1000}, Y: []float32{0.1, 1e-4, 1e-8, 0}, Marked: true},
		}},
		{Title: "Phase portrait", X: "v (mV)", Y: "w", Lines: []results.Line{{X: []float32{-70, -20, 30, -70}, Y: []float32{0, -1, 2, 0}}}},
		{Title: "Empty", LogY: true, Lines: []results.Line{{Y: []float32{0}}}},
	}})
}

func TestSceneIsDrawnAndItsOnlyScriptIsAllowedByHash(t *testing.T) {
	files := render(t, illustrated(wave(-100), wave(-20), wave(100)))
	keep(t, files)
	page := string(files["report.html"])
	scripts := regexp.MustCompile(`(?s)<script>(.*?)</script>`).FindAllStringSubmatch(page, -1)
	if len(scripts) != 1 || strings.Count(page, "</script") != 2 {
		t.Fatalf("the page has %d scripts beside its data", len(scripts))
	}
	digest := sha256.Sum256([]byte(scripts[0][1]))
	wantAll(t, page, "script-src 'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+"'", "An even sample of 1550 of the", "None of these neurons fired.")
	wantNone(t, embeddedPNG.ReplaceAllString(regexp.MustCompile(`"levels":"[^"]*"`).ReplaceAllString(page, ""), ""), markupName, "NaN", "%!")
	for path, text := range map[string]string{
		"raster-healthy": "Time (s)", "activity-healthy-membrane-potential": "threshold", "activity-healthy-population-firing-rate": "Firing rate (Hz)",
		"activity-healthy-distribution-of-firing-rates": markupName, "brain-healthy-firing-rates": "front", "brain-healthy-connections": "weight rose",
		"brain-healthy-state-2": "Hz", "brain-script-script-x-script-1-lesion": "input weight lost",
	} {
		wantAll(t, strings.Join(svgText(t, files["figures/"+path+".svg"]), "\n"), text)
	}
	if len(page) > 1_000_000 {
		t.Errorf("three scenes take %d bytes", len(page))
	}
}

func TestPlotsAloneNeedNoScriptAndLogAxesSayWhatTheyLeaveOut(t *testing.T) {
	page := pageOf(t, plotted())
	wantAll(t, page, "Error (mV, log scale)", ">10⁻⁸<", "no place for zero or less: 1 point.")
	wantNone(t, page, "<script", "script-src")
}

func TestMalformedScenesAreRefused(t *testing.T) {
	for want, s := range map[string]results.Scene{
		"1 bytes for 3 rows": {Raster: &results.Raster{Rows: 3, Steps: 3, Bits: []byte{0}}},
		"unequal numbers":    {Plots: []results.Plot{{Lines: []results.Line{{X: []float32{1}}}}}},
		"NaN":                {Plots: []results.Plot{{Lines: []results.Line{{Step: math.NaN()}}}}},
		"no positions":       {Brain: &results.Brain{}},
		"its 1 positions":    {Brain: &results.Brain{Positions: make([][3]float32, 1), Lost: []int{1}}},
	} {
		if _, err := report.Render(illustrated(s)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestUnsoundSimulationsOpenTheFindings(t *testing.T) {
	for _, c := range []struct {
		healthy, mild, severe float64
		want                  string
	}{
		{0.5, 0.2, 0.8, "Accuracy is"},
		{0.1, 0.1, 0, "Even when healthy, it is silent (Accuracy: 10%), so its other results mean little.\nAccuracy is"},
		{0.5, 0.1, 0, "In 2 of 3 conditions it is silent: prune 0.1 and prune 0.5.\nAccuracy is"},
		{0.9, 0.5, 0, "Even when healthy, it is saturated (Accuracy: 90%), so its other results mean little.\nIn 1 of 3 conditions it is silent: prune 0.5.\n"},
	} {
		b := newBuilder()
		v := b.network("main", c.healthy, 0, []results.Damage{{Name: "prune", Levels: []float64{0.1, 0.5}}})
		v.Metrics[0].Sound = &results.SoundRange{Low: 0.2, High: 0.8, Below: "it is silent", Above: "it is saturated"}
		b.scores(at("main", "prune", 0.1, results.None), c.mild)
		b.scores(at("main", "prune", 0.5, results.None), c.severe)
		if got := strings.Join(report.Highlights(b.Findings), "\n"); !strings.HasPrefix(got, c.want) {
			t.Errorf("got %q, want it to start %q", got, c.want)
		}
	}
}

func TestActivityIsNotRepeated(t *testing.T) {
	flat := wave(-100)
	flat.Plots = []results.Plot{{Title: "Gene expression", Lines: []results.Line{{Y: []float32{1, 1}}, {Y: []float32{1, 1}}}}}
	page := pageOf(t, illustrated(wave(-100), wave(-100), flat))
	wantAll(t, page, "The activity is the same as under healthy.", "The raster of spikes is the same as under healthy.",
		"Gene expression is not drawn, since every line stays at 1.")
	if rasters := strings.Count(page, `<figure class="raster"`); rasters != 1 {
		t.Errorf("%d rasters", rasters)
	}
}
