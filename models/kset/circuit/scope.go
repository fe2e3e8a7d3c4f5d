package circuit

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/models/settings"
)

// binding is a parameter's value, with the key that gave it.
type binding struct {
	value float64
	key   string
}

// scope holds the parameters that are in force.
type scope map[string]binding

// standard values hold wherever nothing else is given.
var standard = scope{"a": {value: 0.22}, "b": {value: 0.72}, "q": {value: 5}, "n": {value: 16}}

// site is a place in the study. Everything within a built-in set is blamed on the key that chose the set.
type site struct {
	key     string
	builtin bool
}

func (s site) at(key string) site {
	if !s.builtin {
		s.key += "." + key
	}
	return s
}

func (s site) item(list string, index int) site { return s.at(settings.Item(list, index)) }

func (s site) problemf(format string, arguments ...any) error {
	return settings.Problemf(s.key, format, arguments...)
}

// lookUp returns a parameter and notes that it has had an effect.
func (l *layout) lookUp(in scope, name string) (binding, bool) {
	found, known := in[name]
	if !known {
		found, known = standard[name]
	}
	l.used[found.key] = true
	return found, known
}

// evaluate reads a number, or a parameter with an optional minus sign.
func (l *layout) evaluate(in scope, text string, where site) (binding, error) {
	if value, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(value) && !math.IsInf(value, 0) {
		return binding{value, where.key}, nil
	}
	name, negated := strings.CutPrefix(text, "-")
	found, known := l.lookUp(in, name)
	if !known {
		names := slices.Concat(slices.Collect(maps.Keys(in)), slices.Collect(maps.Keys(standard)))
		slices.Sort(names)
		return found, where.problemf("%.60q is neither a number nor a parameter%s", text, hint(name, "parameters", slices.Compact(names)))
	}
	if negated {
		found.value = -found.value
	}
	if !where.builtin || found.key == "" {
		found.key = where.key
	}
	return found, nil
}

// bind adds a list of parameters to into. Defaults give way to what is already there.
func (l *layout) bind(into, outer scope, list []Parameter, owner site, areDefaults bool) error {
	listKey := "parameters"
	if areDefaults {
		listKey = "defaults"
	}
	seen := map[string]bool{}
	for i, parameter := range list {
		where := owner.item(listKey, i)
		if err := checkName(where.at("name").key, parameter.Name); err != nil {
			return err
		}
		if seen[parameter.Name] {
			return where.problemf("the parameter %s is given twice", parameter.Name)
		}
		seen[parameter.Name] = true
		if _, given := into[parameter.Name]; given && areDefaults {
			continue
		}
		value, err := l.evaluate(outer, parameter.Value, where.at("value"))
		if err != nil {
			return err
		}
		l.give(into, parameter.Name, value.value, where)
	}
	return l.spend(len(list)+len(into), owner)
}

// give sets a parameter, which must then have an effect if the study gave it.
func (l *layout) give(into scope, name string, value float64, where site) {
	into[name] = binding{value, where.key}
	if !where.builtin {
		l.given[where.key] = name
	}
}

func (l *layout) bindWeights(into scope, weights Weights, where site, areDefaults bool) error {
	var named Weights
	if weights.Set != "" {
		i := slices.IndexFunc(builtin().Sets, func(w Weights) bool { return w.Set == weights.Set })
		if i < 0 {
			return where.problemf("the set %.60s is only for kiii", weights.Set)
		}
		named = builtin().Sets[i]
	}
	own, ofSet := weights.values(), named.values()
	for i, name := range []string{"ee", "ei", "ie", "ii"} {
		switch _, given := into[name]; {
		case given && areDefaults:
		case own[i] != nil:
			l.give(into, name, *own[i], where.at(name))
		case ofSet[i] != nil:
			l.give(into, name, *ofSet[i], where)
		}
	}
	return nil
}

func (w Weights) values() [4]*float64 { return [4]*float64{w.EE, w.EI, w.IE, w.II} }

// bindModel returns the parameters that the model section gives.
func (l *layout) bindModel(s *Settings, weights Weights, channels int) (scope, error) {
	in := scope{}
	for name, value := range map[string]float64{"a": s.A, "b": s.B, "q": s.Q} {
		if value != 0 {
			l.give(in, name, value, site{key: "model." + name})
		}
	}
	for name, value := range map[string]*float64{"lateral_e": s.LateralE, "lateral_i": s.LateralI} {
		if value != nil {
			l.give(in, name, *value, site{key: "model." + name})
		}
	}
	if n := cmp.Or(s.Cells, channels); n != 0 {
		in["n"] = binding{float64(n), cellsKey}
	}
	if s.Cells > 1 { // one cell is a fair description of a lone KII
		l.given[cellsKey] = "n"
	}
	return in, l.bindWeights(in, weights, site{key: "model.weights"}, false)
}

// checkUsed refuses a value that changes nothing, since it is misspelt or misplaced.
func (l *layout) checkUsed() error {
	for _, key := range slices.Sorted(maps.Keys(l.given)) {
		if !l.used[key] {
			return settings.Problemf(key, "has no effect on %s: nothing there uses the parameter %s, or a value further in replaces it", l.name, l.given[key])
		}
	}
	return nil
}
