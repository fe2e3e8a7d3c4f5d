package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lesionlab/lesionlab/models/results"
)

// statement is a sentence of the methods, as one variant makes it about one topic.
type statement struct {
	topic, variant, sentence string
	// place is the sentence's position in the variant's own text.
	place int
}

func (p *page) writeMethods() {
	var network, damage, repairs, metrics, replicates []statement
	for _, v := range p.networks {
		network = append(network, statements(v, "", v.Methods)...)
		for _, d := range v.Damage {
			damage = append(damage, statements(v, d.Name, d.Methods)...)
		}
		for _, r := range v.Repairs {
			repairs = append(repairs, statements(v, r.Name, r.Methods)...)
		}
		for _, m := range v.Metrics {
			metrics = append(metrics, statements(v, m.Label, m.Meaning+chanceSentence(m))...)
		}
		replicates = append(replicates, statements(v, "",
			fmt.Sprintf("Each condition ran on %s, from random seed %d.", counted(v.Replicates, "replicate"), v.Seed))...)
	}
	p.writeTopics("Network and task", network)
	p.writeTopics("Baselines", p.baselineStatements())
	p.writeTopics("Damage", damage)
	p.writeTopics("Repair", repairs)
	p.writeTopics("Metrics", metrics)
	p.writeTopics("Statistics", replicates)
	if p.Statistics != "" {
		p.Printf("<p>%s</p>\n", p.Statistics)
	}
	p.Printf("<p>The SHA-256 digest of the trial rows is <code>%s</code>.</p>\n", p.Digest)
}

// baselineStatements has a topic for each kind of baseline, however many variants have one, and a
// last topic for what all kinds share.
func (s *study) baselineStatements() []statement {
	kind := func(v *results.Variant) string { return settings(v.Name)[0] }
	var all []statement
	for _, v := range s.baselines {
		all = append(all, statements(v, kind(v), v.Methods)...)
	}
	if len(groupBy(s.baselines, kind)) < 2 {
		return all
	}
	var shared []statement
	for _, same := range groupBy(all, func(one statement) string { return one.sentence }) {
		if len(speakers(same)) == len(s.baselines) {
			shared = append(shared, statement{topic: "Every baseline", sentence: same[0].sentence})
			all = slices.DeleteFunc(all, func(one statement) bool { return one.sentence == same[0].sentence })
		}
	}
	return append(all, shared...)
}

func statements(v *results.Variant, topic, text string) []statement {
	var all []statement
	for place, sentence := range sentences(text) {
		all = append(all, statement{topic, v.Name, sentence, place})
	}
	return all
}

// sentences splits text at each full stop that a space and a capital follow.
func sentences(text string) []string {
	var all []string
	words, start := strings.Fields(text), 0
	for i, word := range words {
		ends := i == len(words)-1
		if !ends && strings.HasSuffix(word, ".") {
			next, _ := utf8.DecodeRuneInString(words[i+1])
			ends = unicode.IsUpper(next)
		}
		if ends {
			all, start = append(all, strings.Join(words[start:i+1], " ")), i+1
		}
	}
	return all
}

func (p *page) writeTopics(heading string, all []statement) {
	if len(all) == 0 {
		return
	}
	p.Printf("<h3>%s</h3>\n", heading)
	for _, topic := range groupBy(all, func(s statement) string { return s.topic }) {
		name := topic[0].topic
		for i, passage := range passages(topic) {
			if passage.scope == "" && i == 0 && name != "" {
				p.Printf("<p><b>%s.</b> %s</p>\n", name, passage.text)
				continue
			}
			if i == 0 && name != "" {
				p.Printf("<p><b>%s.</b></p>\n", name)
			}
			if passage.scope == "" {
				p.Printf("<p>%s</p>\n", passage.text)
			} else {
				p.Printf("<p class=\"scoped\"><span>%s:</span> %s</p>\n", passage.scope, passage.text)
			}
		}
	}
}

// passage is a run of sentences that the same variants share. Its scope is empty when all do.
type passage struct{ scope, text string }

// passages says each sentence of a topic once, in reading order.
func passages(topic []statement) []passage {
	everyone := speakers(topic)
	shared := groupBy(topic, func(s statement) string { return s.sentence })
	slices.SortStableFunc(shared, func(a, b []statement) int { return cmp.Compare(lastPlace(a), lastPlace(b)) })
	var all []passage
	// open holds the passages that may still grow: those since the last sentence common to all.
	open := 0
	for _, same := range shared {
		next := passage{scope(speakers(same), everyone), same[0].sentence}
		if len(all) > 0 && (next.scope == "") != (all[len(all)-1].scope == "") {
			open = len(all)
		}
		if i := slices.IndexFunc(all[open:], func(p passage) bool { return p.scope == next.scope }); i >= 0 {
			all[open+i].text += " " + next.text
		} else {
			all = append(all, next)
		}
	}
	return all
}

func lastPlace(same []statement) int {
	return slices.MaxFunc(same, func(a, b statement) int { return cmp.Compare(a.place, b.place) }).place
}

// speakers lists the variants behind statements that are in the order of the variants.
func speakers(all []statement) []string {
	var variants []string
	for _, s := range all {
		variants = append(variants, s.variant)
	}
	return slices.Compact(variants)
}

// scope names some of the variants: by the settings that they alone share, if there are such.
func scope(some, everyone []string) string {
	if len(some) == len(everyone) {
		return ""
	}
	common := settings(some[0])
	for _, name := range some[1:] {
		own := settings(name)
		common = slices.DeleteFunc(common, func(setting string) bool { return !slices.Contains(own, setting) })
	}
	sharing := 0
	for _, name := range everyone {
		own := settings(name)
		if !slices.ContainsFunc(common, func(setting string) bool { return !slices.Contains(own, setting) }) {
			sharing++
		}
	}
	if sharing == len(some) {
		return strings.Join(common, ",")
	}
	return strings.Join(some, "; ")
}

// settings splits a variant's name into its key=value parts. A value may itself hold commas.
func settings(variant string) []string {
	var parts []string
	for piece := range strings.SplitSeq(variant, ",") {
		if len(parts) > 0 && !strings.Contains(piece, "=") {
			parts[len(parts)-1] += "," + piece
		} else {
			parts = append(parts, piece)
		}
	}
	return parts
}

func chanceSentence(m results.Metric) string {
	if !known(m.Chance) {
		return ""
	}
	return " Chance is " + unitOf(m).score(m.Chance) + "."
}
