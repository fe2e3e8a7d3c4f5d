package cube

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/recording"
)

func siteAt(c *Cube, channel int) point { return widen(c.Positions[c.Sites[channel]]) }

func distinct(sites []int) int { return len(slices.Compact(slices.Sorted(slices.Values(sites)))) }

// scalpTable reads the 10-05 sites of a template.
func scalpTable(t *testing.T, file string, unit float64) map[string]point {
	sites := map[string]point{}
	for line := range strings.Lines(reference(t, file)) {
		var name string
		var p point
		if _, err := fmt.Sscan(line, &name, &p[0], &p[1], &p[2]); err == nil && recording.IsScalp(name) {
			sites[name] = point{p[0] * unit, p[1] * unit, p[2] * unit}
		}
	}
	if len(sites) < 300 {
		t.Fatalf("%s has only %d sites", file, len(sites))
	}
	return sites
}

func TestTheRuleGivesThePublishedSphere(t *testing.T) {
	for name, want := range scalpTable(t, "sphere_1005.tsv", 1) {
		if got := onSphere(name); !(apart(got, want) < 3e-4) { // the table has four decimals
			t.Errorf("%s is at %.4f, not %v", name, got, want)
		}
	}
}

// Two real scalps differ by 4-14 mm at the clinical sites.
func TestElectrodesLieOnARealScalp(t *testing.T) {
	sites := scalpTable(t, "fsaverage_1005.tsv", 1000)
	var sum, worst float64
	for name, want := range sites {
		got, _ := onScalp(name)
		sum, worst = sum+apart(got, want), max(worst, apart(got, want))
	}
	t.Logf("%d sites: mean %.1f mm, worst %.1f mm", len(sites), sum/float64(len(sites)), worst)
	if !(sum/float64(len(sites)) < 10 && worst < 20) {
		t.Error("the sites are over a spacing away on average, or two at worst")
	}
	own := build(t, "electrodes: e.tsv", folder{"e.tsv": reference(t, "fsaverage_1005.tsv")}, electrodes(clinical))
	standard := build(t, "", nil, electrodes(clinical))
	for i, name := range strings.Fields(clinical) {
		if apart(siteAt(own, i), siteAt(standard, i)) > 20 {
			t.Errorf("%s enters at %v, but by the template at %v", name, siteAt(standard, i), siteAt(own, i))
		}
	}
}

func TestEveryScalpNameHasItsOwnPlaceOnItsOwnSide(t *testing.T) {
	seen := map[point]bool{}
	for _, row := range slices.Concat(scalpRows...) {
		for number := range 11 {
			for _, name := range []string{fmt.Sprint(row, number), fmt.Sprint(row, number, "h"), row + "z"} {
				if p, known := onScalp(name); known {
					if seen[p] = true; math.IsNaN(square(p)) || name != row+"z" && p[0] < 0 != (number%2 == 1) {
						t.Errorf("%s is at %v", name, p)
					}
				}
			}
		}
	}
	if len(seen) != 345 {
		t.Errorf("%d places", len(seen))
	}
}

func TestTheMapOf32IsSymmetric(t *testing.T) {
	names := slices.Sorted(maps.Keys(map32))
	c := build(t, "cube: eeg-32", nil, electrodes("AFz "+strings.Join(names, " ")))
	if c.Neurons != 125 || distinct(c.Sites) != 33 {
		t.Fatalf("sites %v", c.Sites)
	}
	for i, name := range names {
		n, twin := map32[name]-1, name
		if last := name[len(name)-1]; last != 'z' {
			twin = name[:len(name)-1] + string((last-'1')^1+'1')
		}
		a, b, z := n/25, n/5%5, n%5
		standard, _ := onScalp(name)
		if c.Sites[i+1] != n || map32[twin]-1 != 25*b+5*a+z || siteAt(c, i+1)[0] < 0 != (standard[0] < 0) {
			t.Errorf("%s enters at %d, %v, and its twin is %s", name, c.Sites[i+1], siteAt(c, i+1), twin)
		}
	}
	if c.Positions[map32["Fp1"]-1][1] <= c.Positions[map32["O1"]-1][1] || c.Positions[map32["Cz"]-1][2] != 2 {
		t.Error("y must point forward and z up")
	}
}

func TestTheHeadKeepsItsBearingsInEveryCube(t *testing.T) {
	for _, model := range []string{"", "cube: {space: talairach}", "cube: {kind: grid, size: [8, 10, 6]}"} {
		c := build(t, model, nil, electrodes("T3 EEG_T4-REF Fpz Oz Cz T7-Cz A1 "+clinical))
		left, right, front, back, top, pair := siteAt(c, 0), siteAt(c, 1), siteAt(c, 2), siteAt(c, 3), siteAt(c, 4), siteAt(c, 5)
		if left[0] >= pair[0] || pair[0] >= top[0] || top[0] >= right[0] || front[1] <= back[1] || top[2] <= pair[2] ||
			siteAt(c, 6)[2] >= left[2] || distinct(c.Sites) != 26 || len(c.notes) > 0 {
			t.Errorf("%s: %v %v %v %v %v %v %s", model, left, right, front, back, top, pair, c.Describe())
		}
	}
}

func TestEachVoxelTakesTheNearestUnusedNeuron(t *testing.T) {
	stream, feed := random.Replicate(1, 0).Stream(0), Feed{Lines: 400, Voxels: true, Space: mni}
	for range feed.Lines { // on multiples of 5 mm, so that there are many ties
		p := point{float64(5*stream.Below(12) - 70), float64(5 * stream.Below(12)), float64(5 * stream.Below(12))}
		feed.Channels = append(feed.Channels, cohort.Channel{Position: p})
	}
	c := build(t, "", nil, feed)
	for i, channel := range feed.Channels {
		want, best := -1, math.Inf(1)
		for neuron, p := range c.Positions {
			if distance := apart(widen(p), channel.Position); distance < best && !slices.Contains(c.Sites[:i], neuron) {
				want, best = neuron, distance
			}
		}
		if c.Sites[i] != want {
			t.Fatalf("voxel %d enters at %d, not %d", i, c.Sites[i], want)
		}
	}
	if !strings.Contains(c.Describe(), "pushed more than two spacings") {
		t.Error(c.Describe())
	}
	if c = build(t, "cube: {spacing_mm: 30}", nil, feed); distinct(c.Sites) > 27 || !strings.Contains(c.Describe(), "more channels than neurons") {
		t.Errorf("voxels that outnumber the neurons must stay where they are, but reach %d: %s", distinct(c.Sites), c.Describe())
	}
}

func TestVoxelsAreConvertedOrFitted(t *testing.T) {
	target := point{-40, -60, 40}
	feed := Feed{Lines: 1, Voxels: true, Space: talairach, Channels: []cohort.Channel{{Position: convert(target, mni, talairach)}}}
	if got := siteAt(build(t, "cube: {spacing_mm: 4}", nil, feed), 0); got != target {
		t.Errorf("the voxel enters at %v", got)
	}
	feed = Feed{Lines: 2, Voxels: true, Space: "scanner", Channels: []cohort.Channel{{Position: point{500, 9, 7}}, {Position: point{300, 20, 7}}}}
	if c := build(t, "cube: {kind: grid, size: [5, 5, 5]}", nil, feed); siteAt(c, 0) != (point{2, -2, 0}) || siteAt(c, 1) != (point{-2, 2, 0}) {
		t.Errorf("the voxels enter at %v and %v", siteAt(c, 0), siteAt(c, 1))
	}
}

func TestUnknownChannelsAreSpreadEvenly(t *testing.T) {
	c := build(t, "cube: {kind: grid, size: [10, 10, 10]}", nil, Feed{Lines: 80})
	octants := map[[3]bool]int{}
	for channel := range c.Sites {
		p := siteAt(c, channel)
		octants[[3]bool{p[0] > 0, p[1] > 0, p[2] > 0}]++
	}
	if counts := slices.Sorted(maps.Values(octants)); len(counts) != 8 || counts[0] < 7 || counts[7] > 13 {
		t.Errorf("octants hold %v", counts)
	}
	if text := build(t, "", nil, electrodes("Cz E17 E18")).Describe(); !strings.Contains(text, "spread evenly over the cube: E17, E18.") {
		t.Error(text)
	}
}

func TestOwnElectrodesInEitherUnit(t *testing.T) {
	for _, table := range []string{"name\tx\ty\tz\nE1\t-0.06\t-0.02\t0.01\nE2\tn/a\tn/a\tn/a\n", "e1,-60,-20,10\nE9,0,0,0\n"} {
		c := build(t, "electrodes: e.csv", folder{"e.csv": table}, electrodes("E1 E2 Cz"))
		if siteAt(c, 0) != (point{-60, -20, 10}) || siteAt(c, 2)[2] != 70 || !strings.Contains(c.Describe(), "lacks E2, Cz.") {
			t.Errorf("%q: %v, %s", table, siteAt(c, 0), c.Describe())
		}
	}
}
