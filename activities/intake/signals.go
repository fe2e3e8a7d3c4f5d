package intake

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/settings"
)

// examineSignals matches each EEG recording's channels to the cohort's.
func (e *Examined) examineSignals() error {
	if e.request.Mask != "" || e.request.RepetitionTime > 0 {
		return settings.Problemf("", "mask and tr_s apply only to images, and this cohort is EEG")
	}
	names, err := e.settleChannels()
	if err != nil {
		return err
	}
	for _, m := range e.members {
		if m.header != nil {
			e.examineSignal(m, names)
		}
	}
	return nil
}

// settleChannels returns the names to look for in each recording.
func (e *Examined) settleChannels() (names []string, err error) {
	if e.trained != nil {
		for _, channel := range e.trained.Channels {
			names = append(names, channel.Name)
		}
		return names, nil
	}
	if names, err = e.channelNames(); err != nil {
		return nil, err
	}
	for _, name := range names {
		e.Cohort.Channels = append(e.Cohort.Channels, cohort.Channel{Name: recording.Canonical(name)})
	}
	if err := e.resolvePreprocess(max(len(names), 1)); err != nil && len(names) > 0 {
		return nil, err
	}
	return names, nil
}

// channelNames returns those that were asked for, or else the usual ones, and then any others
// that the reference needs.
func (e *Examined) channelNames() ([]string, error) {
	names := slices.Clone(e.request.Preprocess.Channels)
	if len(names) == 0 {
		names = e.usualChannels()
	}
	if reference := strings.ToLower(e.request.Preprocess.Reference); reference != "average" && reference != "none" {
		for name := range strings.FieldsSeq(e.request.Preprocess.Reference) {
			if !slices.ContainsFunc(names, func(other string) bool { return sameChannel(name, other) }) {
				names = append(names, name)
			}
		}
	}
	for i, name := range names {
		if slices.ContainsFunc(names[:i], func(other string) bool { return sameChannel(name, other) }) {
			return nil, settings.Problemf("preprocess.channels", "%s is listed twice", recording.Canonical(name))
		}
	}
	return names, nil
}

func sameChannel(a, b string) bool {
	return strings.EqualFold(recording.Canonical(a), recording.Canonical(b))
}

// bankAndPin matches the electrodes of caps that are numbered in banks of 32.
var bankAndPin = regexp.MustCompile(`^[A-H]\d+$`)

// usualChannels returns the voltages that at least half of the recordings have: the scalp
// electrodes among them, if there are any. They are sorted, so that no file's order matters.
func (e *Examined) usualChannels() []string {
	counts, read := map[string]int{}, 0
	var names []string
	for _, m := range e.members {
		if m.header == nil {
			continue
		}
		read++
		seen := map[string]bool{}
		for _, channel := range m.header.Channels {
			name := recording.Canonical(channel.Name)
			key := strings.ToLower(name)
			// A file that states no unit for an electrode gets a warning if its values are not like µV.
			isVoltage := channel.Kind == recording.Voltage || channel.FileUnit == "" && recording.IsScalp(name)
			if seen[key] || !isVoltage || slices.Contains(m.NotEEG, channel.Name) {
				continue
			}
			if seen[key], counts[key] = true, counts[key]+1; counts[key] == 1 {
				names = append(names, name)
			}
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return 2*counts[strings.ToLower(name)] < read })
	isElectrode := recording.IsScalp
	if slices.Contains(names, "A32") && slices.Contains(names, "B32") { // where C3 is only the third of bank C
		isElectrode = bankAndPin.MatchString
	}
	if slices.ContainsFunc(names, isElectrode) {
		names = slices.DeleteFunc(names, func(name string) bool { return !isElectrode(name) })
	}
	slices.SortFunc(names, cohort.CompareLabels)
	return names
}

func (e *Examined) examineSignal(m *member, names []string) {
	var missing, bad []string
	var good []int
	for i, name := range names {
		channel, err := m.header.Find(name)
		switch {
		case errors.Is(err, recording.ErrNoChannel):
			missing = append(missing, name)
			continue
		case err != nil:
			m.refuse("%v", err)
			continue
		case slices.ContainsFunc(m.Bad, func(marked string) bool { return sameChannel(marked, name) }):
			m.entry.Bad, bad = append(m.entry.Bad, i), append(bad, name)
		default:
			good = append(good, channel)
		}
		m.channels = append(m.channels, channel)
	}
	switch {
	case len(m.header.Channels) == 0:
		m.refuse("holds no signal")
		return
	case len(names) == 0 && len(e.members) == 1:
		m.refuse("has no channel of voltages; name the channels to use under preprocess.channels")
		return
	case len(names) == 0:
		m.refuse("has no voltage channel in common with the rest of the cohort; name the channels under preprocess.channels")
		return
	case len(missing) > 0:
		m.refuse("lacks %d of the %d channels: %s", len(missing), len(names), listed(missing))
	case len(bad) == len(names):
		m.refuse("every channel is marked bad")
	case len(bad) > 0:
		m.warn("marked bad, and so silent: %s", listed(bad))
	}
	if len(good) == 0 {
		return
	}
	for _, problem := range m.signal.Problems(good) {
		if problem.Text == recording.NoRate {
			problem.Text += " as recorded_hz, or in a manifest's column rate_hz"
		}
		m.Problems = append(m.Problems, problem)
	}
	if rate := m.header.Channels[good[0]].Rate; m.Rate > 0 && rate > 0 && math.Abs(rate-m.Rate) > 0.001*rate {
		m.refuse("the file's rate is %g Hz, but the cohort's tables say %g Hz; correct whichever is wrong", rate, m.Rate)
	}
	if len(m.Volumes) > 0 {
		m.refuse("its table of events has no onset column")
	}
	if m.usable() {
		e.identifySignal(m)
	}
}

// identifySignal digests what the store will hold, without computing it.
func (e *Examined) identifySignal(m *member) {
	s := &e.Cohort.Preprocess
	conformed, err := prepare.Conform(&recording.Memory{Head: *m.header}, m.channels, s)
	if err != nil {
		m.refuse("%v", err)
		return
	}
	content := []any{m.header.Stretches, m.header.Epoched, m.header.EpochStart}
	for _, channel := range m.channels {
		content = append(content, m.signal.Channels[channel].Digest, m.header.Channels[channel].Rate)
	}
	m.entry.Signal = cohort.Digest(content, e.Cohort.Channels, s.Rate, s.Notch, s.FirstSeconds)
	for _, stretch := range conformed.Header().Stretches {
		m.entry.Seconds += stretch.Seconds
		m.entry.Values += stretch.Samples(s.Rate) * int64(len(m.channels))
	}
}
