package circuit

import (
	"fmt"
	"strings"
	"testing"
)

// own returns a model whose circuit has a cell X as its port.
func own(keys, others string) string {
	return "circuit: c, components: [{name: c, " + keys + "inputs: X, outputs: X}, " + others + "]"
}

func linked(link string) string {
	return own("parts: [X, {name: K, of: kii}, {name: L, of: kii-array}], links: [{"+link+"}], ", "")
}

// tower nests components, each with the given parts of the next.
func tower(depth int, parts ...string) string {
	var components []string
	for i := range depth {
		var inner []string
		for _, name := range parts {
			inner = append(inner, fmt.Sprintf("{name: %s, of: t%d}", name, i+1))
		}
		components = append(components, fmt.Sprintf("{name: t%d, parts: [%s]}", i, strings.Join(inner, ", ")))
	}
	return own("parts: [X, {name: T, of: t0}], ", fmt.Sprintf("%s, {name: t%d, parts: X}", strings.Join(components, ", "), depth))
}

func TestRefusals(t *testing.T) {
	const c = "model.components.0"
	for _, test := range []struct{ model, key, cause string }{
		{"circuit: kii-aray", "model.circuit", `did you mean "kii-array"`},
		{"components: {name: c, parts: X}", "model.components", "circuit: c"},
		{"a: 0.72", "model.a", "must differ"},
		{"a: 0.3, b: 0.3", "model.b", "must differ"},
		{"weights: chaotic", "model.weights", "only for kiii"},
		{"circuit: kiii, weights: bulb", "model.weights", "ferreira, piazentin, chaotic"},
		{"circuit: kiii, weights: {ee: 1}", "model.weights", "its own weights"},
		{"circuit: kii, cells: 4", "model.cells", "no effect"},
		{"circuit: kii, lateral_e: 0", "model.lateral_e", "no effect"},
		{"circuit: k0, weights: bulb", "model.weights", "no effect"},
		{"cells: 1e15", "model.cells", "100000 populations"},
		{"cells: 4000", "model.cells", "20000000 links"},
		{tower(15, "A"), "model.components.15.parts.0", "more than 16 deep"},
		{tower(12, "A", "B", "C", "D"), "model.components.", "100000 populations"},
		{own("parts: [X, {name: D, of: d}], ", "{name: d, parts: [{name: C, of: c}]}"), "model.components.1.parts.0.of", "recursive: c → d → c"},
		{own("parts: X, ", "{name: d, parts: [{name: D, of: d}]}"), "model.components.1.parts.0.of", "d → d"},
		{own("parts: [X, {name: D, of: kiiii}], ", ""), c + ".parts.1.of", `did you mean "kiii"`},
		{own("parts: X, ", "{name: C, parts: X}"), "model.components.1.name", "already the name of " + c},
		{own("parts: X, ", "{name: KII, parts: X}"), "model.components.1.name", "built-in"},
		{own("parts: [X, X], ", ""), c + ".parts.1", "two parts named X"},
		{own("parts: [X, Y.Z], ", ""), c + ".parts.1", "cannot be a name"},
		{own("parts: [X, Y], probes: [{name: X, at: Y}], ", ""), c + ".probes.0", "two ports named X"},
		{own("parts: X, probes: [X, X], ", ""), c + ".probes.1", "twice"},
		{own("parts: Y, ", ""), c + ".inputs.0", `no port "X"`},
		{"circuit: c, components: [{name: c, parts: X, inputs: X}]", c, "an output for each"},
		{own("parts: [{name: X, count: 1.5}], ", ""), c + ".parts.0.count", "whole number"},
		{own("parts: [X, {name: K, of: kii, inhibitory: true}], ", ""), c + ".parts.1.inhibitory", "only a cell"},
		{own("parts: [{name: X, parameters: [{name: qq, value: 1}]}], ", ""), c + ".parts.0.parameters.0", "no effect"},
		{own("parts: [{name: X, parameters: [{name: q, value: 0}]}], ", ""), c + ".parts.0.parameters.0", "above 0"},
		{own("parts: X, defaults: [{name: q, value: 1}, {name: q, value: 2}], ", ""), c + ".defaults.1", "twice"},
		{linked("from: K.E1, to: L.E11, weight: 1"), c + ".links.0.to", `did you mean "L.E1"`},
		{linked("from: K.E1, to: L.E1, weight: 1"), c + ".links.0", "K.E1 has size 1 and L.E1 has size 16"},
		{linked("from: X, to: K.E1, weight: gain"), c + ".links.0.weight", "neither a number nor a parameter"},
		{linked("from: X, to: K.E1, weight: NaN"), c + ".links.0.weight", "neither a number"},
		{linked("from: X, to: K.E1, weight: -1"), c + ".links.0.weight", "excitatory"},
		{linked("from: K.I1, to: X, weight: 1"), c + ".links.0.weight", "inhibitory"},
		{linked("from: X, to: K.E1, weight: 1, delay_ms: -1"), c + ".links.0.delay_ms", "from 0 to 1000"},
		{linked("from: X, to: K.I1, weight: 1, adapts: true"), c + ".links.0.adapts", "one of each"},
		{linked("from: K.E1, to: K.E2, weight: 1, adapts: true"), c + ".links.0.adapts", "within a unit"},
		{linked("from: L.E1, to: L.E1, weight: 1, pattern: mean, adapts: true"), c + ".links.0.adapts", "within a unit"},
	} {
		if _, err := resolve(test.model); err == nil || !strings.HasPrefix(err.Error(), test.key) || !strings.Contains(err.Error(), test.cause) {
			t.Errorf("%.200s: got %v, want %s: …%s…", test.model, err, test.key, test.cause)
		}
	}
	build(t, tower(14, "A"), 1)
}

func TestChannelsMustMatch(t *testing.T) {
	for model, want := range map[string]string{
		"cells: 8":     "model.cells: the number of inputs is 8 in kii-array and 5 in the task",
		"circuit: kii": "model.circuit: the number of inputs is 1 in kii and 5 in the task",
	} {
		s, err := resolve(model)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := s.Build(5); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: %v", model, err)
		}
	}
}
