package study

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/family"
)

// MostFinals bounds the variants of a sweep that leave a model, and twice that bounds the baselines.
const MostFinals = 8

// Cases returns what the arm classifies, or nil.
func (a *Arm) Cases() *classify.Cases {
	if cohort, classifies := a.Profile.Cohort.(interface{ Whole() *classify.Cases }); classifies {
		return cohort.Whole()
	}
	return nil
}

// Finals returns the arms that leave a model trained on everyone. Personalised models are left out:
// each is trained for one person, so there is no single one to save.
func (p *Plan) Finals() (arms []*Arm) {
	room := map[bool]int{false: MostFinals, true: 2 * MostFinals}
	for _, arm := range slices.Concat(p.Arms, p.Unreported) {
		_, deploys := arm.Design.(family.Deployer)
		switch cases := arm.Cases(); {
		case !deploys || cases == nil || cases.Split().Nearest != nil:
		case arm.Deploy:
			arms = append(arms, arm)
		case arm.isReported() && !arm.Composite && cases.Split().Nested == nil && arm.Confirms == "" && room[arm.Baseline] > 0:
			arms = append(arms, arm)
			room[arm.Baseline]--
		}
	}
	return arms
}

// FinalKey returns where the store keeps the arm's final model, given the revisions that it records.
func (a *Arm) FinalKey(revisions map[string]int) string {
	return Key("models", hash(a.evaluationIdentity, a.Name, revisions))
}

var plainName, notPlain = regexp.MustCompile(`^(baseline/[a-z-]{1,40}|[a-z]{1,40})$`), regexp.MustCompile(`[^A-Za-z0-9_.=]+`)

// ModelFile returns the name of a variant's final model in a results folder.
func ModelFile(variant string) string {
	name := strings.Trim(notPlain.ReplaceAllString(variant, "-"), ".-")
	if !plainName.MatchString(variant) {
		name = name[:min(len(name), 60)] + "-" + hash(variant)[:8]
	}
	return "models/" + name + ".json.gz"
}
