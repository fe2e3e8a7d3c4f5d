package circuit

import (
	"cmp"
	_ "embed" // for the built-in sets
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lesionlab/lesionlab/models/settings"
)

//go:embed builtin.yaml
var builtinText []byte

type builtinSets struct {
	Sets       []Weights   `json:"sets"`
	Components []Component `json:"components"`
}

var builtin = sync.OnceValue(func() (sets builtinSets) {
	document, err := settings.Parse("builtin.yaml", builtinText)
	if err == nil {
		err = document.Decode("", &sets)
	}
	if err != nil {
		panic(err)
	}
	return sets
})

// kiii stands for one of three components, which its weights choose between.
const kiii = "kiii"

var (
	builtinNames = []string{"k0", "ki", "kii", "kii-array", kiii}
	kiiiSets     = []string{"ferreira", "piazentin", "chaotic"}
)

func defaultSet(name string) string {
	if name == kiii {
		return kiiiSets[0]
	}
	for _, component := range builtin().Components {
		if component.Name == name {
			return component.Weights.Set
		}
	}
	return ""
}

// definition is a component with its key in the study, which a built-in one lacks.
type definition struct {
	*Component
	key string
}

// library holds the components by their names in lower case.
type library struct {
	definitions map[string]definition
	names       []string
}

func newLibrary(components []Component) (*library, error) {
	if len(components) > maxComponents {
		return nil, settings.Problemf("model.components", "%d components are more than the limit of %d", len(components), maxComponents)
	}
	l := &library{map[string]definition{kiii: {Component: &Component{Name: kiii}}}, slices.Clone(builtinNames)}
	for _, component := range builtin().Components {
		l.definitions[component.Name] = definition{Component: &component}
	}
	for i, component := range components {
		key, name := settings.Item("model.components", i), strings.ToLower(component.Name)
		if err := checkName(key+".name", component.Name); err != nil {
			return nil, err
		}
		if other, taken := l.definitions[name]; taken {
			return nil, settings.Problemf(key+".name", "%s is already the name of %s", component.Name, cmp.Or(other.key, "a built-in set"))
		}
		l.definitions[name] = definition{&component, key}
		l.names = append(l.names, component.Name)
	}
	checked := map[string]bool{}
	for _, component := range components {
		if err := l.checkNesting(l.definitions[strings.ToLower(component.Name)], nil, checked); err != nil {
			return nil, err
		}
	}
	return l, nil
}

func (l *library) find(key, name string) (definition, error) {
	found, known := l.definitions[strings.ToLower(name)]
	if !known {
		_, err := settings.OneOf(key, name, l.names)
		return found, cmp.Or(err, settings.Problemf(key, "there is no component %.60q", name))
	}
	return found, nil
}

// checkNesting refuses a component that contains itself or an unknown one.
func (l *library) checkNesting(d definition, enclosing []string, checked map[string]bool) error {
	if checked[d.Name] || d.key == "" {
		return nil
	}
	enclosing = append(enclosing, d.Name)
	for i, part := range d.Parts {
		if part.Of == "" {
			continue
		}
		key := settings.Item(d.key+".parts", i) + ".of"
		inner, err := l.find(key, part.Of)
		if err != nil {
			return err
		}
		if first := slices.Index(enclosing, inner.Name); first >= 0 {
			return settings.Problemf(key, "the component %s is recursive: %s → %[1]s", inner.Name, strings.Join(enclosing[first:], " → "))
		}
		if err := l.checkNesting(inner, enclosing, checked); err != nil {
			return err
		}
	}
	checked[d.Name] = true
	return nil
}

// variant replaces kiii by the component that its weights choose, and returns the weights that remain.
func (l *library) variant(d definition, weights Weights, key string) (definition, Weights, error) {
	if d.Name != kiii {
		return d, weights, nil
	}
	set := cmp.Or(weights.Set, defaultSet(kiii))
	if !slices.Contains(kiiiSets, set) || weights != (Weights{Set: weights.Set}) {
		return d, weights, settings.Problemf(key, "each layer of a kiii has its own weights; use one of %s", strings.Join(kiiiSets, ", "))
	}
	return l.definitions[kiii+"-"+set], Weights{}, nil
}

// validName takes milliseconds to compile, which most commands need not spend.
var validName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\pL[\pL\pN_-]{0,59}$`) })

func checkName(key, name string) error {
	if !validName().MatchString(name) {
		return settings.Problemf(key, "%.60q cannot be a name: start with a letter, and use up to 60 letters, digits, - and _", name)
	}
	return nil
}
