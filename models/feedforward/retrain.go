package feedforward

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/settings"
)

func (m *model) regimenOf(entry *repair.Entry) (regimen, error) {
	rules := []string{backprop, delta, hebb}
	if isClassical(m.network.Rule) {
		rules = []string{m.network.Rule}
	}
	rule, err := settings.OneOf("rule", cmp.Or(entry.Rule, m.network.Rule), rules)
	if rule == regression && entry.Epochs > 0 {
		err = settings.Problemf("epochs", "does not apply to logistic regression, which is solved to convergence")
	}
	return regimen{rule: rule, epochs: cmp.Or(entry.Epochs, m.network.Epochs)}, err
}

// rehearsed marks the rows that memories name, by class or else by number from 1.
func (m *model) rehearsed(memories []string) ([]bool, error) {
	classes := m.material.classes
	chosen := make([]bool, len(classes.Of))
	for _, memory := range memories {
		number, err := strconv.Atoi(memory)
		if class := slices.Index(classes.Names, memory); class >= 0 {
			for row, found := range classes.Of {
				chosen[row] = chosen[row] || found == class
			}
		} else if err == nil && number >= 1 && number <= len(chosen) {
			chosen[number-1] = true
		} else {
			return nil, settings.Problemf("memories", "%.60q is neither a class (%.200s) nor the number of a case, from 1 to %d",
				memory, strings.Join(classes.Names, ", "), len(chosen))
		}
	}
	return chosen, nil
}

func (m *model) DescribeRepair(entry *repair.Entry) (string, error) {
	switch {
	case entry.Kind != repair.Retrain && entry.Kind != repair.Rehearse:
		return "", settings.Problemf("kind", "%s does not apply to a feed-forward network, which learns one function rather than a load of separate memories; try rehearse, or task.train_fraction", entry.Kind)
	case m.cohort != nil && m.cohort.Folds == 0:
		return "", settings.Problemf("kind", "the network would be retrained on the very cases that score it; set task.split.folds to hold some out")
	case m.cohort != nil && m.network.imported() && m.given.standardiser == nil && m.network.Rate == 0 && !isClassical(m.network.Rule):
		return "", settings.Problemf("kind", "the default learning rate suits standardised inputs and could wreck this network, whose file has no %s; set model.rate", deviationArray)
	}
	r, err := m.regimenOf(entry)
	if err != nil {
		return "", err
	}
	if _, err := m.rehearsed(entry.Memories); err != nil {
		return "", err
	}
	cases := "its training cases"
	if len(entry.Memories) > 0 {
		cases = "only these of its training cases: " + strings.Join(entry.Memories, ", ")
	}
	text := fmt.Sprintf("The network was trained again on %s. %s Removed synapses and lost neurons stayed removed.", cases, m.describeLearning(r))
	if entry.Frozen {
		text += " Randomised weights were frozen."
	}
	return text, nil
}

// retrain teaches the latest parameters of each network that has a lesion.
func (b *batch) retrain(ctx context.Context, lesions []*damage.Lesion, entry *repair.Entry) error {
	r, err := b.regimenOf(entry)
	if err != nil {
		return err
	}
	chosen, err := b.rehearsed(entry.Memories)
	if err != nil {
		return err
	}
	if b.teacher == nil {
		b.teacher = b.newTeacher()
	}
	for first := 0; first < len(lesions); first += b.lanes {
		// Rehearsal can leave networks different numbers of cases, which cannot share a pack.
		bySize := map[int][]lesson{}
		for lane, lesion := range lesions[first:min(first+b.lanes, len(lesions))] {
			if lesion == nil {
				continue
			}
			member := &b.members[first+lane]
			member.latest.restart(r.epochs)
			cases := member.training()
			if len(entry.Memories) > 0 {
				cases = cases.only(chosen)
			}
			if size := len(cases.rows); size > 0 {
				bySize[size] = append(bySize[size],
					lesson{member.latest, cases, member.source, b.network.Sensitivity * lesion.Sensitivity, b.plasticAfter(lesion, entry.Frozen)})
			}
		}
		for _, lessons := range bySize {
			b.teacher.begin(r, lessons)
			if err := b.teacher.teach(0, func(int) error { return ctx.Err() }); err != nil {
				return err
			}
		}
	}
	return nil
}
