package circuit

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func names(ports []Port) (all []string) {
	for _, port := range ports {
		all = append(all, port.Name)
	}
	return all
}

func TestRolesAreContiguousAndBlocksAreOrdered(t *testing.T) {
	c := build(t, "circuit: kiii", 3)
	for _, pair := range [][2]any{
		{c.Inputs, []Port{{"L1[0].E1", 0}, {"L1[1].E1", 1}, {"L1[2].E1", 2}}},
		{c.Outputs, c.Inputs},
		{c.Probes, []Port{{"L1[0].E2", 3}, {"L1[0].I1", 6}, {"L1[0].I2", 9}, {"L2[0].E1", 12}, {"L3[0].E1", 24}}},
		{len(c.Units), 9},
		{c.Units[4], Unit{"L2[1]", []int32{13, 16, 19, 22}}},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("got %v, want %v", pair[0], pair[1])
		}
	}
	for _, cell := range c.Cells {
		if cell.Inhibitory != strings.Contains(cell.Name, ".I") {
			t.Errorf("%+v", cell)
		}
	}
	for i, want := range [][2]int32{{0, 1}, {0, 2}, {1, 0}, {1, 2}, {2, 0}, {2, 1}} {
		if link := c.Links[30+i]; [2]int32{link.To, link.From} != want {
			t.Errorf("lateral link %d is %+v", i, link)
		}
	}
}

// byName describes a circuit whatever the order of its cells, in the spelling that rename gives.
func byName(c *Circuit, rename *strings.Replacer) *Circuit {
	for i := range c.Cells {
		c.Cells[i].Name = rename.Replace(c.Cells[i].Name)
	}
	named := &Circuit{Cells: slices.SortedFunc(slices.Values(c.Cells), func(a, b Cell) int { return strings.Compare(a.Name, b.Name) })}
	index := func(cell int32) int32 { return int32(slices.Index(named.Cells, c.Cells[cell])) }
	for _, link := range c.Links {
		link.From, link.To = index(link.From), index(link.To)
		named.Links = append(named.Links, link)
	}
	slices.SortFunc(named.Links, func(a, b Link) int { return int(cmp.Or(a.To-b.To, a.From-b.From)) })
	for _, port := range c.Inputs {
		named.Inputs = append(named.Inputs, Port{rename.Replace(port.Name), index(port.Cell)})
	}
	return named
}

func TestNestedCircuitEqualsOneFlattenedByHand(t *testing.T) {
	nested := build(t, `circuit: top, components: [
		{name: top, parts: [{name: P, of: pair, count: 2, parameters: {name: lag, value: 3}}],
		 links: {from: P.out, to: P.out, weight: 0.5, pattern: all-to-all, divide: true, adapts: true},
		 inputs: P.in, outputs: P.out},
		{name: pair, defaults: {name: lag, value: 9},
		 parts: [{name: A, of: kii, weights: p1}, {name: B, of: ki, parameters: {name: q, value: 2}}],
		 links: {from: A.I2, to: B.E2, weight: -1, delay_ms: lag},
		 inputs: {name: in, at: A.E1}, outputs: {name: out, at: B.E1}}]`, 2)
	flat := build(t, `circuit: top, components: {name: top,
		parts: [{name: A0, of: kii, weights: p1}, {name: B0, of: ki, parameters: {name: q, value: 2}},
		        {name: A1, of: kii, weights: p1}, {name: B1, of: ki, parameters: {name: q, value: 2}}],
		links: [{from: A0.I2, to: B0.E2, weight: -1, delay_ms: 3}, {from: A1.I2, to: B1.E2, weight: -1, delay_ms: 3},
		        {from: B0.E1, to: B1.E1, weight: 0.25, adapts: true}, {from: B1.E1, to: B0.E1, weight: 0.25, adapts: true}],
		inputs: [A0.E1, A1.E1], outputs: [B0.E1, B1.E1]}`, 2)
	rename := strings.NewReplacer("P[0].A", "A0", "P[0].B", "B0", "P[1].A", "A1", "P[1].B", "B1")
	if got, want := byName(nested, rename), byName(flat, rename); !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%v\nwant\n%v", got, want)
	}
}

func TestWrappingChangesNothing(t *testing.T) {
	wrapped := build(t, `circuit: box, components: {name: box, parts: {name: K, of: kiii, weights: piazentin}, inputs: K.L1.E1, outputs: K.L1.E1}`, 4)
	if !slices.Equal(wrapped.Links, build(t, "circuit: kiii, weights: piazentin", 4).Links) {
		t.Error("the links differ")
	}
}

func TestCopiesOfAnArrayAreNotLinkedToEachOther(t *testing.T) {
	c := build(t, `circuit: two, cells: 2, components: {name: two, parts: {name: L, of: kii-array, count: 2}, inputs: L.E1, outputs: L.E1}`, 4)
	var want equations
	want.array("L[0]", 2, bulb, 0.15, -0.1)
	want.array("L[1]", 2, bulb, 0.15, -0.1)
	want.check(t, c)
	if got := names(c.Inputs); !slices.Equal(got, []string{"L[0][0].E1", "L[0][1].E1", "L[1][0].E1", "L[1][1].E1"}) {
		t.Error(got)
	}
}

func TestLateralGainsReachEveryLayer(t *testing.T) {
	c := build(t, "circuit: kiii, lateral_e: 0, lateral_i: 0", 2)
	if slices.ContainsFunc(c.Links, func(l Link) bool { return l.Adapts && l.Weight != 0 }) {
		t.Error("a lateral link has a weight")
	}
}

func TestDescribe(t *testing.T) {
	for model, want := range map[string]string{
		"":                         "array of 16 Freeman KII sets (ee = 1.5, ei = 2.323, ie = 2.063, ii = 2.445). The initial weight between sets was 0.15/16 for E1 populations and -0.1/16",
		"cells: 3":                 "12 links between units, of which 12 could adapt",
		"circuit: k0, b: 0.5":      "a = 0.22 and b = 0.5 per ms",
		"circuit: ki":              "weight 0.48",
		"circuit: kii":             "ee = 1, ei = 1.6, ie = 1.6, ii = 1",
		"circuit: kiii":            "Ferreira (2024)",
		"circuit: kiii, cells: 1":  "longest delay was 12.5 ms",
		own("parts: [X, Y], ", ""): "K-set c, with 2 populations in 1 unit",
	} {
		s, err := resolve(model)
		if err != nil {
			t.Fatal(err)
		}
		if got := s.Describe(build(t, model, 0)); !strings.Contains(got, want) {
			t.Errorf("%s: %s", model, got)
		}
	}
}
