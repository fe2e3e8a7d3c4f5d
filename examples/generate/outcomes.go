package main

import (
	"fmt"

	"github.com/lesionlab/lesionlab/models/random"
)

// writeOutcomes draws cases whose risk rises with age, a low score and the genotype, and with a
// marker at either extreme, which a linear model cannot use.
func writeOutcomes() {
	table := []byte("subject,age,memory_score,marker,genotype,outcome\n")
	for number := 1; number <= 240; number++ {
		stream := random.Replicate(1, number).Stream(random.For("outcomes"))
		age, score, marker, genotype := 55+stream.Below(35), 15+stream.Below(16), stream.Below(201), stream.Below(3)
		risk := (age - 72) + 2*(22-score) + max(marker-100, 100-marker)/2 + 8*genotype + stream.Below(21)
		outcome := "stable"
		if risk > 46 {
			outcome = "declined"
		}
		sometimes := func(cell string) string {
			if stream.Below(20) == 0 {
				return ""
			}
			return cell
		}
		table = fmt.Appendf(table, "synthetic-%03d,%d,%s,%d.%02d,%s,%s\n",
			number, age, sometimes(fmt.Sprint(score)), marker/100, marker%100, sometimes("ABC"[genotype:][:1]), outcome)
	}
	write("synthetic-outcomes.csv", table)
}
