package genes

import (
	"cmp"
	"slices"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/settings"
)

const mostGenes = 1000

// gene is a Gene with its regulators found.
type gene struct {
	Gene
	links []link
}

type link struct {
	from   int
	weight float64
}

func namesOf(genes []gene) []string {
	names := make([]string, len(genes))
	for i := range genes {
		names[i] = genes[i].Name
	}
	return names
}

// assemble returns the built-in genes as the list changes them, and then the list's new ones.
func (s *Settings) assemble() ([]gene, error) {
	if len(s.List) > mostGenes {
		return nil, settings.Problemf("list", "has %d genes, and the limit is %d", len(s.List), mostGenes)
	}
	var genes []gene
	for _, given := range builtIn(s.Network) {
		genes = append(genes, gene{Gene: given})
	}
	builtInNames, places, listed := namesOf(genes), map[string]int{}, map[string]bool{}
	for place, name := range builtInNames {
		places[damage.GeneKey(name)] = place
	}
	for i, given := range s.List {
		key := damage.GeneKey(given.Name)
		if key == "" {
			return nil, settings.Problemf(listKey(i, "name"), "%q has no letter or digit", given.Name)
		} else if listed[key] {
			return nil, settings.Problemf(listKey(i, "name"), "%s is listed twice", given.Name)
		}
		if _, known := places[key]; !known {
			places[key], genes = len(genes), append(genes, gene{Gene: Gene{Name: given.Name}})
		}
		listed[key] = true
		genes[places[key]].override(given)
	}
	for place := range builtInNames {
		for _, given := range genes[place].RegulatedBy {
			genes[place].connect(places[damage.GeneKey(given.Gene)], given.Weight)
		}
	}
	regulates := make([]bool, len(genes))
	for i, given := range s.List {
		seen := map[int]bool{}
		for j, regulator := range given.RegulatedBy {
			key := settings.Item(listKey(i, "regulated_by"), j) + ".gene"
			from, known := places[damage.GeneKey(regulator.Gene)]
			if !known {
				_, err := damage.FindGene(regulator.Gene, namesOf(genes))
				return nil, settings.Under(key, err)
			} else if seen[from] {
				return nil, settings.Problemf(key, "%s is given twice", regulator.Gene)
			}
			seen[from], regulates[from] = true, true
			genes[places[damage.GeneKey(given.Name)]].connect(from, regulator.Weight)
		}
	}
	// A new gene that touches nothing is most likely a built-in one, misspelt.
	for i, given := range s.List {
		place := places[damage.GeneKey(given.Name)]
		if place < len(builtInNames) || regulates[place] || len(given.Controls)+len(given.RegulatedBy) > 0 {
			continue
		}
		if s.Network == "" {
			return nil, settings.Problemf(listKey(i, "name"), "%s has no links and controls nothing; to change a built-in gene, name its network too", given.Name)
		}
		_, err := damage.FindGene(given.Name, builtInNames)
		return nil, settings.Problemf(listKey(i, "name"), "%v (a new gene needs links or controls)", err)
	}
	if !slices.ContainsFunc(genes, func(g gene) bool { return len(g.Controls) > 0 }) {
		return nil, settings.Problemf("", "cannot have an effect: name a network, or list a gene that controls a parameter")
	}
	return genes, nil
}

func listKey(item int, key string) string { return settings.Item("list", item) + "." + key }

// override leaves the links, which are merged once every gene is known.
func (g *gene) override(given Gene) {
	g.Bias, g.Feedback, g.Rhythm = given.Bias, given.Feedback, cmp.Or(given.Rhythm, g.Rhythm)
	if len(given.Controls) > 0 {
		g.Controls = given.Controls
	}
	if len(given.Symbols) > 0 {
		g.Symbols = given.Symbols
	}
}

func (g *gene) connect(from int, weight float64) {
	g.links = slices.DeleteFunc(g.links, func(l link) bool { return l.from == from })
	if weight != 0 {
		g.links = append(g.links, link{from, weight})
	}
}
