package damage

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/lesionlab/lesionlab/models/settings"
)

// GeneClamp holds a gene, named by its place in Layout.Genes, whatever regulates it.
type GeneClamp struct {
	Gene int
	// Expression is a multiple of the level at which the gene settles without damage, which is 1
	// unless the network has a bias.
	Expression float64
}

var greek = strings.NewReplacer("α", "alpha", "β", "beta", "γ", "gamma")

// GeneKey is the same for all spellings of a gene's name: Aβ, abeta and A-beta, say.
func GeneKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, greek.Replace(strings.ToLower(name)))
}

// FindGene returns the place of a gene among names.
func FindGene(name string, names []string) (int, error) {
	key := GeneKey(name)
	if gene := slices.IndexFunc(names, func(known string) bool { return GeneKey(known) == key }); gene >= 0 {
		return gene, nil
	}
	return -1, unknown(name, "a gene of this network", names)
}

type clamping struct {
	gene     int
	knockOut bool
}

func newClamping(e *Entry, layout Layout) mechanism {
	gene, _ := FindGene(e.Gene, layout.Genes) // Check has found it
	return clamping{gene, e.Kind == KnockOut}
}

func (clamping) start(Subject) {}

func (c clamping) begin(level float64, lesion *Lesion) {
	if c.knockOut {
		level = 1 - level
	}
	// Even a clamp at 1 would cut the gene off from its regulators, so the harmless level has none.
	if level != 1 {
		lesion.Genes = append(lesion.Genes, GeneClamp{c.gene, level})
	}
}

func checkClamping(e *Entry, layout Layout) error {
	if len(layout.Genes) == 0 {
		return settings.Problemf("kind", "%s cannot have an effect: this network has no genes", e.Kind)
	}
	if e.Kind == OverExpress && len(e.Levels) > 0 && slices.Min(e.Levels) < 1 {
		return settings.OutOfRange("levels", slices.Min(e.Levels), "at least 1, the gene's undamaged expression; to lower it, use knock-out", false)
	}
	_, err := FindGene(e.Gene, layout.Genes)
	return settings.Under("gene", err)
}

func describeKnockOut(e *Entry) string {
	return fmt.Sprintf("Knock-out removed a share of the undamaged expression of %s and held it there, whatever regulated it.", e.Gene)
}

func describeOverExpression(e *Entry) string {
	return fmt.Sprintf("Over-expression held %s at a multiple of its undamaged expression, whatever regulated it.", e.Gene)
}
