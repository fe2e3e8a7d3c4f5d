package study

import (
	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Limits on a whole study.
const (
	maxTrialRows  = 500_000_000
	maxBlocks     = 1_000_000
	maxConditions = 100_000
)

// conditionsPerBlock bounds the work that a crash can lose, however many levels a study has.
const conditionsPerBlock = 12

// Plan is the blocks of work that a study needs once its inputs are prepared.
type Plan struct {
	*Study
	// Arms are the variants that the results show, and Unreported those that only serve a search.
	Arms, Unreported []*Arm
	Searcher         *Searcher
	Trainings        []Training
	Evaluations      []Evaluation
	Attributions     []Attribution
}

// Training is one block of healthy replicates. Arms that train alike share it.
type Training struct {
	Arm         *Arm
	Checkpoints Piece
}

// Evaluation is one block of replicates in a few conditions.
type Evaluation struct {
	Arm        *Arm
	Replicates family.Span
	Conditions []*Condition
}

// NewPlan checks each variant against its prepared inputs, given by key, and divides the work
// into blocks.
func NewPlan(study *Study, prepared map[string]*dataset.Table) (*Plan, error) {
	plan := &Plan{Study: study}
	arms := make([]*Arm, len(study.Variants))
	var err error
	for i, variant := range study.Variants {
		if arms[i], err = newArm(variant, variant.tables(prepared)); err != nil {
			return nil, variant.Locate(err)
		}
	}
	if study.Search != nil {
		if plan.Searcher, err = NewSearcher(study, prepared); err != nil {
			return nil, err
		}
	}
	if err := plan.divide(arms); err != nil {
		return nil, err
	}
	return plan, nil
}

func (p *Plan) divide(arms []*Arm) error {
	trained := map[string]bool{}
	var rows int64
	for _, arm := range arms {
		if arm.isReported() {
			p.Arms = append(p.Arms, arm)
		} else {
			p.Unreported = append(p.Unreported, arm)
		}
		if arm.Composite {
			if err := arm.compose(arms); err != nil {
				return arm.Locate(err)
			}
		}
		if !arm.isRun() {
			continue
		}
		groups, spans := arm.conditionGroups(), arm.Spans()
		if rows += arm.TrialRows(); rows > maxTrialRows {
			return arm.Locate(tooManyRows(rows))
		}
		if len(p.Evaluations)+len(groups)*len(spans) > maxBlocks {
			return arm.Locate(settings.Problemf("replicates", "the study needs more than the limit of %d blocks of work", maxBlocks))
		}
		p.Attributions = append(p.Attributions, arm.attributions()...)
		for _, span := range spans {
			if piece := arm.Checkpoints(span); !arm.Candidate && !trained[piece.Key()] {
				trained[piece.Key()] = true
				p.Trainings = append(p.Trainings, Training{arm, piece})
			}
			for _, group := range groups {
				p.Evaluations = append(p.Evaluations, Evaluation{arm, span, group})
			}
		}
	}
	return nil
}

func tooManyRows(rows int64) error {
	return settings.Problemf("replicates", "the study would give %d rows of trials and curves or more, and the limit is %d", rows, maxTrialRows)
}

// conditionGroups keeps the levels of one damage entry and repair together and in order, so that
// each can deepen the lesion of the last. The healthy condition leads the first entry's. A
// condition that runs over time is work enough for a block of its own.
func (a *Arm) conditionGroups() [][]*Condition {
	type pair struct {
		damage *damage.Entry
		repair *repair.Entry
	}
	var groups [][]*Condition
	open := map[pair]int{}
	for i := range a.Conditions {
		condition := &a.Conditions[i]
		if a.Candidate && i > 0 { // each block would train it again
			groups[0] = append(groups[0], condition)
			continue
		}
		key := pair{condition.Damage, condition.Repair}
		if key.damage == nil && len(a.Damage) > 0 {
			key.damage = &a.Damage[0]
		}
		group, found := open[key]
		if !found || len(groups[group]) == conditionsPerBlock || isTimed(groups[group][len(groups[group])-1]) {
			group, open[key], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[group] = append(groups[group], condition)
	}
	return groups
}

func isTimed(c *Condition) bool { return c.Damage != nil && c.Damage.IsTimed() }

// Trials returns the piece that holds each condition's scores.
func (e Evaluation) Trials() []Piece {
	pieces := make([]Piece, len(e.Conditions))
	for i, condition := range e.Conditions {
		pieces[i] = condition.Trials(e.Replicates)
	}
	return pieces
}

// Bytes is roughly the most memory that the block needs.
func (e Evaluation) Bytes() int64 {
	profile := &e.Arm.Profile
	bytes := profile.Bytes
	if family.Retrainings(e.Arm.Built) > 0 && e.Conditions[0].Damage == nil {
		bytes *= 2 // the permutation test trains a second replicate beside it
	}
	if entry := e.Conditions[len(e.Conditions)-1].Damage; entry != nil {
		bytes += entry.Bytes(profile.Layout) * int64(profile.Batch*profile.Networks)
	}
	return bytes
}

// Identity digests everything that the study's tables and report depend on.
func (p *Plan) Identity() string {
	parts := []any{p.Name, p.Description, p.Rank}
	if p.Search != nil {
		parts = append(parts, p.Search.Digest)
	}
	for _, arm := range p.Arms {
		parts = append(parts, arm.Role, arm.Description, arm.Profile.Published)
		if arm.Roster != "" {
			parts = append(parts, arm.Roster)
		}
		for _, block := range arm.attributions() {
			parts = append(parts, block.Piece.Key())
		}
		for _, condition := range arm.Conditions {
			parts = append(parts, condition.identity)
		}
	}
	return hash(parts...)
}
