package report_test

import (
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/results"
)

func figureText(t *testing.T, f *results.Findings, name string) string {
	t.Helper()
	return strings.Join(svgText(t, render(t, f)["figures/"+name+".svg"]), "|")
}

func TestDamageOverTime(t *testing.T) {
	f := degeneration()
	wantAll(t, highlights(f),
		"Under scramble, the median time until error passes 0.5 is not reached at 0.01 and 20 steps (18 to 22) at 0.3. The limit of 10000 steps cut off 90 of 300 runs.",
		"The median at scramble 0.3 is 40 steps, and untreated it is 20 steps; the mean, cut off at the limit, shows a rise of 21.5 steps (95% interval 19.5 to 23.5).",
		"Epochs to criterion: the median when healthy is 392 epochs (353 to 431).")
	wantNone(t, highlights(f), "median at decay", "–")
	wantAll(t, figureText(t, f, "time-decay-median"), "|0.999|", "|0.9|", "Time to failure, median (steps, log scale)")
	wantAll(t, figureText(t, f, "time-scramble-survival-slow-pace-0-5"), "Still working (%)", "no repair|slow(pace=0.5)")
	wantAll(t, pageOf(t, f), `scramble 0.01<td class="name">none<td>not reached<td>100<td>90<td>10000`, "learning-training-error.svg", "learning-epochs.svg")
}

func TestLevelsOfEveryKind(t *testing.T) {
	f := oddLevels()
	wantAll(t, highlights(f), "At sensitivity 0.25 it is 60.0%", "At sensitivity 2 it is 95.0%", "At ageing 0.002 for 10000 steps it is 55.0%", "With retrain, randomise 2")
	wantNone(t, highlights(f), "With retrain, sensitivity", "With retrain, ageing")
	wantAll(t, figureText(t, f, "curve-randomise-accuracy"), "|0|1|2|Weights randomised")
	wantAll(t, figureText(t, f, "curve-ageing-accuracy"), "|undamaged")
	wantNone(t, pageOf(t, f), "curve-sensitivity-epochs", `ageing 0<td class="name">retrain`, "Time to failure, median")
}

func TestABaselineIsAReferenceAndNoVariant(t *testing.T) {
	f := classification()
	curve := figureText(t, f, "curve-prune-accuracy")
	wantAll(t, curve, "|chance|baseline/logistic")
	wantNone(t, curve+highlights(f), "main")
}

func TestAttribution(t *testing.T) {
	f := attributed(6)
	wantAll(t, highlights(f), "hidden 12 ranks first, with 9.5 points (standard error 0.2).")
	wantAll(t, pageOf(t, f), "The values sum to 48 points. Accuracy is 98.0% with all of these neurons and 50.0% with none, a difference of 48 points.",
		"map-saliency-input-to-hidden.svg", "map-saliency-hidden-to-output.svg")
	wantAll(t, figureText(t, f, "map-shapley-hidden-layer"), "hidden 1: −1.5|", "|−9.5|0|9.5|")
	if size := len(pageOf(t, attributed(500))); size > 400<<10 {
		t.Errorf("250,000 contributions make a page of %d bytes", size)
	}
}

func TestProtectionIsJudgedInTheMetricsDirection(t *testing.T) {
	f := attributed(2)
	wantAll(t, highlights(f), byShapley+" beat protecting random ones at 1 of 2 levels", "At neuron-loss 0.5 its score is 12.0 points higher")
	f.Variants[0].Metrics[0].Chance = nil
	wantAll(t, highlights(f), "did worse than protecting random ones at 1 of 2 levels")
	f.Differences[len(f.Differences)-1].PHolm = new(0.06)
	wantAll(t, highlights(f), "did not clearly beat protecting random ones")
}

func TestRanking(t *testing.T) {
	f := ranked()
	wantAll(t, highlights(f), "model.hidden=[12] ranks first of 4 variants: 95.0% of its networks are healthy (accuracy above 90.0%)",
		"This held on fresh replicates, where it is not behind the runner-up, model.hidden=[9].",
		"Accuracy when healthy runs from 86.0% (model.hidden=[3])", "runs from 14 steps (model.hidden=[12]) to not reached (model.hidden=[3]).")
	wantNone(t, figureText(t, f, "learning-training-error")+figureText(t, f, "healthy-accuracy"), "fresh")
	f.Ranking.Confirmed = false
	f.Ranking.Standings[1].Healthy, f.Ranking.Standings[1].Area = f.Ranking.Standings[0].Healthy, f.Ranking.Standings[0].Area
	wantAll(t, highlights(f), "ties for first with 1 other variant, out of 4", "This did not hold")
}

func TestASweepWithoutDamageHasFigures(t *testing.T) {
	f := widths().Findings
	wantAll(t, figureText(t, f, "healthy-accuracy"), "model.hidden=[3]|model.hidden=[6]", "chance")
	wantAll(t, figureText(t, f, "healthy-epochs"), "model.hidden=[3]|not reached|")
}
