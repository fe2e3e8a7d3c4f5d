package circuit

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/settings"
)

func resolve(model string) (*Settings, error) {
	document, err := settings.Parse("study.yaml", []byte("model: {"+model+"}"))
	if err != nil {
		return nil, err
	}
	s := &Settings{}
	if err := document.Decode("model", s); err != nil {
		return nil, err
	}
	return s, s.Resolve()
}

// build also checks that the settings survive being stored and resolved again.
func build(t *testing.T, model string, channels int) *Circuit {
	t.Helper()
	s, err := resolve(model)
	if err != nil {
		t.Fatal(err)
	}
	stored, _ := json.Marshal(s)
	var again Settings
	if err := json.Unmarshal(stored, &again); err != nil {
		t.Fatal(err)
	}
	if err := again.Resolve(); err != nil || !reflect.DeepEqual(s, &again) {
		t.Fatalf("%s became %+v (%v)", stored, again, err)
	}
	c, err := again.Build(channels)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// equations lists the expected links by the names of their cells.
type equations []string

func (e *equations) add(to, from string, weight, delay float64, internal, adapts bool) {
	*e = append(*e, fmt.Sprintf("%s←%s %.12g, %g ms, internal %t, adapts %t", to, from, weight, delay, internal, adapts))
}

func (e *equations) kii(prefix string, w [4]float64) {
	ee, ei, ie, ii := w[0], w[1], w[2], w[3]
	for to, terms := range map[string]map[string]float64{
		"E1": {"E2": ee, "I1": -ie, "I2": -ie},
		"E2": {"E1": ee, "I2": -ie},
		"I1": {"E1": ei, "I2": -ii},
		"I2": {"E1": ei, "E2": ei, "I1": -ii},
	} {
		for from, weight := range terms {
			e.add(prefix+to, prefix+from, weight, 0, true, false)
		}
	}
}

func (e *equations) array(name string, n int, w [4]float64, excitation, inhibition float64) {
	for i := range n {
		to := fmt.Sprintf("%s[%d].", name, i)
		e.kii(to, w)
		for j := range n {
			if from := fmt.Sprintf("%s[%d].", name, j); i != j {
				e.add(to+"E1", from+"E1", excitation/float64(n), 0, false, true)
				e.add(to+"I2", from+"I2", inhibition/float64(n), 0, false, true)
			}
		}
	}
}

func (e equations) check(t *testing.T, c *Circuit) {
	t.Helper()
	var got equations
	for _, l := range c.Links {
		got.add(c.Cells[l.To].Name, c.Cells[l.From].Name, l.Weight, l.DelayMS, l.Internal, l.Adapts)
	}
	slices.Sort(got)
	slices.Sort(e)
	if !slices.Equal(got, e) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(e, "\n"))
	}
}

var (
	bulb = [4]float64{1.5, 2.323, 2.063, 2.445}
	p1   = [4]float64{1.8, 1, 2, 0.8}
	p2   = [4]float64{1.6, 1.6, 1.5, 2}
	p3   = [4]float64{1.6, 1.9, 0.2, 1}
	gate = [4]float64{1, 1.6, 1.6, 1}
)

func TestK0AndKI(t *testing.T) {
	if c := build(t, "circuit: K0", 1); !slices.Equal(c.Cells, []Cell{{"E1", 0.22, 0.72, 5, false}}) || len(c.Links) > 0 {
		t.Errorf("%+v", c)
	}
	c := build(t, "circuit: ki, a: 0.1", 0)
	if !slices.Equal(c.Cells, []Cell{{"E1", 0.1, 0.72, 1.824, false}, {"E2", 0.1, 0.72, 1.824, false}}) {
		t.Errorf("%+v", c.Cells)
	}
	var want equations
	want.add("E1", "E2", 0.48, 0, true, false)
	want.add("E2", "E1", 0.48, 0, true, false)
	want.check(t, c)
}

func TestKII(t *testing.T) {
	for weights, w := range map[string][4]float64{
		"null": gate, "bulb": bulb, "P1": p1, "p2": p2, "p3": p3,
		"{ee: 1, ei: 2, ie: 3, ii: 4}": {1, 2, 3, 4}, "{set: p1, ee: 0}": {0, 1, 2, 0.8},
	} {
		var want equations
		want.kii("", w)
		want.check(t, build(t, "circuit: kii, weights: "+weights, 0))
	}
}

func TestArray(t *testing.T) {
	var want, uncoupled equations
	want.array("KII", 16, bulb, 0.15, -0.1)
	want.check(t, build(t, "", 0))
	uncoupled.array("KII", 3, gate, 0, 0)
	uncoupled.check(t, build(t, "weights: gate, lateral_e: 0, lateral_i: 0", 3))
}

func TestKIII(t *testing.T) {
	gains, delays := [6]float64{0.15, 0.6, 0.05, 0.25, -0.05, 0.2}, [6]float64{0.5, 0.5, 8.5, 12.5, 12.5, 12.5}
	for model, set := range map[string]struct {
		n             int
		layers        [3][4]float64
		gains, delays [6]float64
	}{
		"weights: piazentin": {16, [3][4]float64{p1, p2, p3}, gains, delays},
		"cells: 3":           {3, [3][4]float64{bulb, {1.202, 1.372, 1.426, 1.571}, {0.823, 1.947, 1.938, 2.354}}, gains, delays},
		"weights: chaotic":   {1, [3][4]float64{p2, p2, p1}, [6]float64{0.5, 0.5, 0.1, 0.5, -0.6, 0.5}, [6]float64{1, 1, 17, 25, 25, 25}},
	} {
		var want equations
		want.array("L1", set.n, set.layers[0], 0.15, -0.1)
		want.array("L2", set.n, set.layers[1], 0.2, -0.2)
		want.array("L3", set.n, set.layers[2], 0.15, -0.1)
		for k, ends := range [6][2]string{
			{"L2[%d].E1", "L1[%d].E1"}, {"L3[%d].E1", "L1[%d].E1"}, {"L1[%d].E1", "L2[%d].E1"},
			{"L1[%d].I2", "L2[%d].E1"}, {"L1[%d].I2", "L3[%d].I2"}, {"L2[%d].I2", "L3[%d].E1"},
		} {
			gain := set.gains[k] / float64(set.n)
			for i := range set.n {
				if k < 2 {
					want.add(fmt.Sprintf(ends[0], i), fmt.Sprintf(ends[1], i), gain, set.delays[k], false, false)
					continue
				}
				for j := range set.n {
					want.add(fmt.Sprintf(ends[0], i), fmt.Sprintf(ends[1], j), gain/float64(set.n), set.delays[k], false, false)
				}
			}
		}
		want.check(t, build(t, "circuit: kiii, "+model, 0))
	}
}
