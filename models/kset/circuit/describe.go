package circuit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Describe returns sentences for a methods section on a circuit that these settings built.
func (s *Settings) Describe(c *Circuit) string {
	sentences := []string{s.describeKind(c)}
	first := c.Cells[0]
	if slices.ContainsFunc(c.Cells, func(cell Cell) bool { return cell.A != first.A || cell.B != first.B || cell.Q != first.Q }) {
		sentences = append(sentences, "Each population followed Freeman's second-order equation and asymmetric sigmoid, with the rates and asymptote given for its part.")
	} else {
		sentences = append(sentences, fmt.Sprintf(
			"Each population followed Freeman's second-order equation, with rates a = %g and b = %g per ms, and his asymmetric sigmoid with q = %g.", first.A, first.B, first.Q))
	}
	var between, adapting int
	var longest float64
	for _, link := range c.Links {
		if !link.Internal {
			between++
		}
		if link.Adapts {
			adapting++
		}
		longest = max(longest, link.DelayMS)
	}
	if between > 0 {
		sentences = append(sentences, fmt.Sprintf("It had %s between units, of which %d could adapt.", counted(between, "link"), adapting))
	}
	if longest > 0 {
		sentences = append(sentences, fmt.Sprintf("The longest delay was %g ms.", longest))
	}
	return strings.Join(sentences, " ")
}

var setSources = map[string]string{
	"ferreira":  "the layer weights of Ferreira (2024) and the links of Piazentin (2014)",
	"piazentin": "the layer weights and links of Piazentin (2014)",
	"chaotic":   "the weights, gains and delays of lesionlab's chaotic set",
}

func (s *Settings) describeKind(c *Circuit) string {
	n := len(c.Inputs)
	switch s.Circuit {
	case "k0":
		return "The circuit was a Freeman K0 set, a single population."
	case "ki":
		return fmt.Sprintf("The circuit was a Freeman KI set: two excitatory populations coupled both ways with weight %g.", c.Links[0].Weight)
	case "kii":
		return fmt.Sprintf("The circuit was a Freeman KII set of two excitatory and two inhibitory populations (%s).", c.kiiWeights(1))
	case "kii-array", "":
		return fmt.Sprintf("The circuit was an array of %s (%s).%s", counted(n, "Freeman KII set"), c.kiiWeights(n), c.describeLateral("The"))
	case kiii:
		return fmt.Sprintf("The circuit was a Freeman KIII set: three layers of %s with delayed feedback, using %s.%s",
			counted(n, "KII set"), setSources[cmp.Or(s.Weights.Set, defaultSet(kiii))], c.describeLateral("In the first layer, the"))
	}
	return fmt.Sprintf("The circuit was the Freeman K-set %s, with %s in %s.", s.Circuit, counted(len(c.Cells), "population"), counted(len(c.Units), "unit"))
}

// weight returns that of the first link between two cells.
func (c *Circuit) weight(to, from int) float64 {
	return c.Links[slices.IndexFunc(c.Links, func(l Link) bool { return int(l.To) == to && int(l.From) == from })].Weight
}

// kiiWeights reads the first unit of an array of n.
func (c *Circuit) kiiWeights(n int) string {
	e1, e2, i1, i2 := 0, n, 2*n, 3*n
	return fmt.Sprintf("ee = %g, ei = %g, ie = %g, ii = %g", c.weight(e1, e2), c.weight(i1, e1), 0-c.weight(e1, i1), 0-c.weight(i1, i2))
}

func (c *Circuit) describeLateral(opening string) string {
	n := len(c.Inputs)
	if n == 1 {
		return ""
	}
	return fmt.Sprintf(" %s initial weight between sets was %.6g/%d for E1 populations and %.6g/%[3]d for I2 populations.",
		opening, c.weight(0, 1)*float64(n), n, c.weight(3*n, 3*n+1)*float64(n))
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
