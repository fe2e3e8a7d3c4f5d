package genes_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
	"github.com/lesionlab/lesionlab/models/spiking/genes"
)

// table reads rows that end in semicolons. A column is text if its first cell is.
func table(text string) *dataset.Table {
	rows, t := strings.Split(text, ";"), &dataset.Table{}
	for c, name := range strings.Split(rows[0], ",") {
		column := dataset.Column{Name: name}
		for _, row := range rows[1:] {
			cell := strings.Split(row, ",")[c]
			if number, err := strconv.ParseFloat(cell, 64); err == nil && !column.IsText() {
				column.Numbers = append(column.Numbers, number)
			} else {
				column.Text = append(column.Text, cell)
			}
		}
		t.Columns = append(t.Columns, column)
	}
	return t
}

var regionNames = []string{"Hippocampus", "Insula", "Pons"}

func buildRegional(text, rows string, names []string) (*genes.Network, error) {
	s, err := resolve(text)
	if err != nil {
		return nil, err
	}
	return s.Build([]*dataset.Table{table(rows)}, []int{1, 0, -1, 1, 2}, names, 1, strings.Contains(text, "receptors"))
}

func ampars(state *genes.State) (byNeuron []float64) {
	of, count := state.Groups()
	factors := make([]engine.Factors, count)
	state.Reset(factors)
	for _, group := range of {
		byNeuron = append(byNeuron, factors[group].AMPAR)
	}
	return byNeuron
}

func TestTablesReadAlikeHoweverTheyWereSaved(t *testing.T) {
	for _, c := range []struct {
		options, rows string
		names         []string
	}{
		{"", "region,AMPAR,BRCA1;hippocampus,6,-1;INSULA,2,5", regionNames},
		{"", ",region,GRIA1;0,Hippocampus,5;1,Insula,2;2,Hippocampus,7;3,Pons,NaN", regionNames},
		{"", "gene,Insula,Hippocampus;BRCA1,1,1;ampar,0.2,0.6", regionNames},
		{"", "probe_id,gene_symbol,gene_name,entrez_id,Insula,Hippocampus;7,GRIA1,glutamate,2890,1,7;8,GRIA1,glutamate,2890,300,500", regionNames},
		{"", "label,GRIA1;17,0.75;4,0.25", []string{"17", "4", "9"}},
		{"", "gene,17,4;GRIA1,0.75,0.25", []string{"17", "4", "9"}},
		{", log2: true", "region,AMPAR;Hippocampus," + strconv.FormatFloat(math.Log2(1.5), 'g', -1, 64) + ";Insula,-1", regionNames},
	} {
		network, err := buildRegional("{network: receptors, expression: {file: e.csv"+c.options+"}}", c.rows, c.names)
		expect.Must(t, err)
		expect.AllNear(t, c.rows, ampars(network.Start(nil)), []float64{0.5, 1.5, 1, 0.5, 1}, 1e-12)
		expect.AllNear(t, c.rows+", halved", ampars(clamp(t, network, "AMPAR", 0.5)), []float64{0.25, 0.75, 0.5, 0.25, 0.5}, 1e-12)
	}
}

func TestRegionalBaselinesActThroughLinks(t *testing.T) {
	network, err := buildRegional("{network: alzheimers, expression: e.csv}", "region,APP;Hippocampus,3;Insula,1", regionNames)
	expect.Must(t, err)
	if got := ampars(network.Start(nil)); got[1] >= 1 || got[0] <= 1 || got[2] != 1 {
		t.Errorf("excitation is %v, and should fall just where APP is high", got)
	}
	if !strings.Contains(network.Describe(), "hold 3 of the 5 neurons, set the baselines of APP,") {
		t.Error(network.Describe())
	}
}

func TestEachRegionFeelsItsOwnFiring(t *testing.T) {
	network, err := buildRegional("{rate: 1, expression: e.csv, list: [{name: g, feedback: 1, controls: tau}]}", "region,g;Hippocampus,1;Insula,1", regionNames)
	expect.Must(t, err)
	state, factors := network.Start(nil), make([]engine.Factors, 4)
	state.Reset(factors)
	state.Update([]float64{0.01, 0.02, 0, 0.01}, factors)
	expect.AllNear(t, "τ", []float64{factors[0].Tau, factors[1].Tau, factors[2].Tau}, []float64{1, target(1), target(-1)}, 1e-12)
	if of, _ := state.Groups(); !slices.Equal(of, []uint16{0, 1, 2, 0, 3}) {
		t.Errorf("the groups are %v", of)
	}
}

func TestUnusableTablesAreRefused(t *testing.T) {
	const text = "{network: receptors, expression: e.csv}"
	for rows, phrase := range map[string]string{
		"region,AMPAR;Hippocampus,1;Insula,-1":  "z-scores or logarithms",
		"region,AMPAR;Hipocampus,1;Insula,1":    `row 1: "Hipocampus" is not a region of the atlas; did you mean "Hippocampus"?`,
		"gene,Insula,Thalamus;AMPAR,1,1":        `in the header, "Thalamus" is not a region`,
		"label,AMPAR;1,1;2,1":                   "regions are matched by name",
		"region,BRCA1;Hippocampus,1;Insula,1":   "none of the genes",
		"gene,Insula,Pons;BRCA1,1,1":            "none of the genes",
		"region,AMPAR;Hippocampus,0;Insula,0":   "0 in every region",
		"region,AMPAR;Hippocampus,high;Pons,no": "holds text",
	} {
		_, err := buildRegional(text, rows, regionNames)
		expect.Refused(t, err, "expression: ", phrase)
	}
	_, err := buildRegional(text, "region,AMPAR;Pons,1", nil)
	expect.Refused(t, err, "no atlas")
}
