package figure

import (
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/results"
)

func TestTicksAreRoundAndEncloseTheAxis(t *testing.T) {
	for want, axis := range map[string]Axis{
		"0.0 0.1 0.2 0.3 0.4 0.5 0.6":         {From: 0, To: 0.6},
		"0.0 0.2 0.4 0.6 0.8":                 {From: 0, To: 0.7},
		"1.000 0.998 0.996 0.994 0.992 0.990": {From: 1, To: 0.99},
		"−0.5 0.0 0.5 1.0":                    {From: -0.3, To: 1},
		"0 10 20 30 40 50":                    {From: 0, To: 45},
		"0.0 0.2 0.4 0.6 0.8 1.0":             {},
	} {
		var labels []string
		for _, tick := range axis.ticks() {
			labels = append(labels, tick.label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("%v has ticks %s, want %s", axis, got, want)
		}
	}
}

func TestPointsAndBandsLandOnTheirScales(t *testing.T) {
	x := scale{Axis{From: 1, To: 0.5}.ticks(), 100, 200, false}
	y := scale{Axis{To: 100}.ticks(), 300, 100, false}
	line := Line{Points: []Point{{X: 1, Y: 75, Low: 50, High: 100}, {X: 0.5, Y: 25, Low: 0, High: 50}}}
	if got, want := line.positions(x, y), []position{{100, 150}, {200, 250}}; !slices.Equal(got, want) {
		t.Errorf("the line is %v, want %v", got, want)
	}
	if got, want := line.outline(x, y), []position{{100, 100}, {200, 200}, {200, 300}, {100, 200}}; !slices.Equal(got, want) {
		t.Errorf("the band is %v, want %v", got, want)
	}
}

func TestWrapBreaksAtCommasAndClipsTheRest(t *testing.T) {
	got := wrap("model.rule=hebb,model.update=sync,task.match=nearest", 130, 2)
	if len(got) != 2 || got[0] != "model.rule=hebb," || !strings.HasSuffix(got[1], "…") || textWidth(got[1]) > 130 {
		t.Errorf("got %q", got)
	}
}

func TestPathsEndRunsAtRowsAndLeaveAShortRowShort(t *testing.T) {
	picture := results.Picture{Width: 3, Pixels: []results.Pixel{results.Light, results.Dark, results.Dark, results.Dark, results.Lost}}
	want := `<path fill="#eceef0" d="M0 0h3v1H0zM0 1h2v1H0z"/>` +
		`<path fill="#1c1f23" d="M1 0h2v1H1zM0 1h1v1H0z"/><path fill="#3da0dc" d="M1 1h1v1H1z"/>`
	if got := string(paths(picture)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestLogAndWholeTicks(t *testing.T) {
	for want, axis := range map[string]Axis{
		"0.05 0.1 0.2 0.5":    {From: 0.05, To: 0.3, Log: true},
		"1 10 100 1000 10000": {From: 3, To: 10000, Log: true},
		"10 20":               {From: 10, To: 10, Log: true},
		"1 10 100 1000":       {From: 1, To: 1000.1, Log: true},
		"0 1 2":               {To: 2, Whole: true},
	} {
		var labels []string
		for _, tick := range axis.ticks() {
			labels = append(labels, tick.label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("%v has ticks %s, want %s", axis, got, want)
		}
	}
	x := scale{Axis{From: 1, To: 100, Log: true}.ticks(), 0, 200, true}
	if middle, zero := x.at(10), x.at(0); math.Abs(middle-100) > 1e-9 || zero != 0 {
		t.Errorf("10 lies at %g and 0 at %g, want 100 and 0", middle, zero)
	}
}

func TestHeatMapShadesBySignAndLeavesGapsWhite(t *testing.T) {
	m := HeatMap{Rows: 2, Columns: 2, Scale: Axis{From: -1, To: 2}, Tiles: []Tile{{Value: 2}, {Column: 1, Value: -1}, {Row: 1}}}
	bitmap := m.bitmap()
	for i, want := range []color.Color{positiveColour[1], negativeColour[0], zeroColour, pixelColours[absent]} {
		if got := bitmap.At(i%2, i/2); got != want {
			t.Errorf("place %d is %v, want %v", i, got, want)
		}
	}
}

func TestUnmarkedLinesDifferInMoreThanHue(t *testing.T) {
	points := []Point{{}, {X: 1, Y: 1, Low: 1, High: 1}}
	chart := Chart{Unmarked: true, Lines: []Line{{Points: points}, {Style: Style{Hue: Neutral}, Points: points}}}
	if svg := string(chart.Draw().SVG); strings.Contains(svg, hues[0].marker) {
		t.Error("a lone hue has markers")
	}
	chart.Lines[1].Style.Hue, chart.Keys = 1, [][]Key{{{Style: Style{Hue: 0}}, {Style: Style{Hue: 1}}}}
	for _, hue := range hues[:2] {
		if got := strings.Count(string(chart.Draw().SVG), hue.marker); got != tagsPerLine+1 {
			t.Errorf("%s has %d markers on its line and key", hue.colour, got)
		}
	}
	if got, want := tags([]position{{0, 0}, {30, 0}, {30, 0}, {30, 30}}, 0.5), []position{{10, 0}, {30, 0}, {30, 20}}; !slices.Equal(got, want) {
		t.Errorf("the markers lie at %v, want %v", got, want)
	}
}
