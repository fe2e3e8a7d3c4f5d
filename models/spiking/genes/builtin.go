package genes

const alzheimers = "alzheimers"

// builtIn returns a new copy of a named network, or nothing. The symbols are those of
// representative human genes.
func builtIn(network string) []Gene {
	up := func(gene string) Link { return Link{gene, 0.5} }
	down := func(gene string) Link { return Link{gene, -0.5} }
	switch network {
	case alzheimers:
		return []Gene{
			{Name: "APP", RegulatedBy: []Link{up("IL-1")}},
			{Name: "Aβ", RegulatedBy: []Link{up("APP"), down("M1/M3"), down("VEGF")}},
			{Name: "VEGF", Symbols: []string{"VEGFA"}},
			{Name: "NGF"},
			{Name: "trkA", RegulatedBy: []Link{up("NGF"), down("p75NTR")}, Symbols: []string{"NTRK1"}},
			{Name: "p75NTR", RegulatedBy: []Link{up("Aβ")}, Symbols: []string{"NGFR"}},
			{Name: "M1/M3", RegulatedBy: []Link{up("trkA"), down("AChE")}, Controls: []string{"excitation"}, Symbols: []string{"CHRM1", "CHRM3"}},
			{Name: "α7", RegulatedBy: []Link{up("trkA"), down("Aβ")}, Controls: []string{"excitation"}, Symbols: []string{"CHRNA7"}},
			{Name: "AChE", RegulatedBy: []Link{up("Aβ")}},
			{Name: "IL-1", RegulatedBy: []Link{up("Aβ")}, Symbols: []string{"IL1A", "IL1B"}},
			{Name: "TNF", RegulatedBy: []Link{up("Aβ")}},
		}
	case "tau-oscillator":
		return []Gene{{Name: "oscillator", Controls: []string{"tau"}, Rhythm: &Rhythm{PeriodMs: 2500, Amplitude: 0.75}}}
	case "receptors":
		return []Gene{
			{Name: "AMPAR", Controls: []string{"ampar"}, Symbols: []string{"GRIA1"}},
			{Name: "NMDAR", Controls: []string{"nmdar"}, Symbols: []string{"GRIN1"}},
			{Name: "GABRA", Controls: []string{"gabra"}, Symbols: []string{"GABRA1"}},
			{Name: "GABRB", Controls: []string{"gabrb"}, Symbols: []string{"GABBR1"}},
			{Name: "SCN", Controls: []string{"excitability"}, Symbols: []string{"SCN1A"}},
			{Name: "KCN", Controls: []string{"threshold"}, Symbols: []string{"KCNC1"}},
			{Name: "CLC", Controls: []string{"threshold"}, Symbols: []string{"CLCN2"}},
			{Name: "PV", Controls: []string{"pv"}, Symbols: []string{"PVALB"}},
		}
	}
	return nil
}
