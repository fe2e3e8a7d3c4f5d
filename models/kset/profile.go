package kset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/kset/dynamics"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
)

func (m *model) Profile() family.Profile {
	profile := family.Profile{
		Methods: m.describe(), Metrics: append(m.exam.metrics(), m.rhythmMetrics()...),
		Layout: damage.Layout{Synapses: len(m.exposed), Neurons: len(m.units)}, Atlas: m.atlas(), Networks: m.exam.networks(), Batch: 1,
		SameWhenHealthy: m.task.Kind != classifyTask && m.task.Noise == 0 && m.network.Firing != dynamics.Async,
	}
	if cases := m.Labelled(); cases != nil {
		profile.Cohort = cases
	}
	evaluation, pass := m.exam.duration()
	shown := 0.0
	for _, s := range m.exam.showcase(0) {
		shown += s.MS
	}
	seconds := func(ms float64) float64 { return dynamics.Seconds(m.circuit, m.network.Integration, ms) }
	profile.Seconds = seconds(float64(profile.Networks)*evaluation + 2*shown)
	profile.TrainingSeconds = seconds(float64(profile.Networks*(m.learning.Passes+1))*pass + shown)
	profile.Bytes = int64(24*shown/m.network.StepMS)*int64(len(m.recorded())) + int64(64+16*profile.Networks)*int64(len(m.circuit.Links))
	return profile
}

func (m *model) describe() string {
	sentences := []string{m.network.Anatomy.Describe(m.circuit), m.network.Integration.Describe(), m.learning.describe(), m.exam.describe()}
	if t := &m.task; t.Kind != responseTask {
		between := "from rest"
		if t.RestMS > 0 {
			between = fmt.Sprintf("after a pause of %g ms", t.RestMS)
		}
		sentences = append(sentences, fmt.Sprintf("Each input was held for %g ms %s, and a cell's amplitude was its SD over the second half. The rhythm was that of the first input.", t.PresentMS, between))
	} else {
		sentences = append(sentences, "The rhythm was measured over the second half of the last segment.")
	}
	if m.task.Noise > 0 {
		sentences = append(sentences, fmt.Sprintf("Each input had noise of SD %g per 0.25 ms.", m.task.Noise))
	}
	if len(m.exposed) < len(m.circuit.Links) {
		sentences = append(sentences, "Damage to synapses reached only the links between cells.")
	}
	return strings.Join(sentences, " ")
}

func (m *model) atlas() family.Atlas {
	unitOf := slices.Repeat([]int{-1}, len(m.circuit.Cells))
	for unit := range m.units {
		for _, cell := range m.units[unit].Cells {
			unitOf[cell] = unit
		}
	}
	return family.Atlas{
		Neuron: func(unit int) results.Site {
			const columns = 16
			return results.Site{Name: m.units[unit].Name, Sheet: "cells", Row: unit / columns, Column: unit % columns}
		},
		Synapse: func(synapse int) results.Site {
			link := m.circuit.Links[m.exposed[synapse]]
			return results.Site{Name: m.circuit.Cells[link.From].Name + "→" + m.circuit.Cells[link.To].Name, Sheet: "links", Row: int(link.To), Column: int(link.From)}
		},
		Ends: func(synapse int) (from, to int) {
			link := m.circuit.Links[m.exposed[synapse]]
			return unitOf[link.From], unitOf[link.To]
		},
	}
}

func (m *model) DescribeRepair(entry *repair.Entry) (string, error) {
	switch {
	case entry.Kind == repair.LimitLoad:
		return "", settings.Problemf("kind", "limit-load applies only to Hopfield networks; sweep the task's patterns instead")
	case m.task.Kind == responseTask || m.learning.Rule == noRule:
		return "", settings.Problemf("kind", "%s needs a task with patterns, and a learning rule", entry.Kind)
	case entry.Rule != "":
		if _, err := settings.OneOf("rule", entry.Rule, rules); err != nil {
			return "", err
		}
	}
	patterns := m.exam.lessons(0, 0)
	for _, memory := range entry.Memories {
		if !slices.ContainsFunc(patterns, func(p pattern) bool { return p.label == memory }) {
			return "", settings.Problemf("memories", "no pattern has the label %q; assemblies and unlabelled patterns are numbered from 1", memory)
		}
	}
	shown := "its patterns"
	if len(entry.Memories) > 0 {
		shown = strings.Join(entry.Memories, ", ")
	}
	l := m.relearning(entry)
	return fmt.Sprintf("The circuit was shown %s again, and only surviving links changed. %s", shown, l.describe()), nil
}
