package edf

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/recording"
)

func TestChannelsAsVendorsWriteThem(t *testing.T) {
	for _, bdf := range []bool{false, true} {
		got := load(t, made{bdf: bdf, records: 2, count: " 2\x00\x00", seconds: "0,5", signals: []madeSignal{
			{label: "Fz\x00junk", unit: "\xb5V", limits: [4]string{" -0,5", "+,5", "-1.0", "001"}, samples: 2},
			{label: "inverted", unit: "mV", limits: [4]string{"1e1", "-10", "-10", "10"}, samples: 1},
			plain("", "µV", 1), plain("Resp", "", 1), plain("unused", "uV", 0), plain("Status", "mV", 1),
			{label: "open", unit: "uV", limits: [4]string{"0", "0", "-1", "1"}, samples: 1},
		}}.bytes())
		want := []recording.Channel{
			{Name: "Fz", Kind: recording.Voltage, Rate: 4, Samples: 4, FileUnit: "µV", Low: -0.5, High: 0.5},
			{Name: "inverted", Kind: recording.Voltage, Rate: 2, Samples: 2, FileUnit: "mV", Low: -1e4, High: 1e4},
			{Name: "3", Kind: recording.Voltage, Rate: 2, Samples: 2, FileUnit: "µV", Low: -100, High: 100},
			{Name: "Resp", Kind: recording.Other, Rate: 2, Samples: 2, Low: -100, High: 100},
			{Name: "Status", Kind: recording.Trigger, Rate: 2, Samples: 2, FileUnit: "mV", Low: -100, High: 100},
			{Name: "open", Kind: recording.Other, Rate: 2, Samples: 2, FileUnit: "uV"},
		}
		if !slices.Equal(got.Head.Channels, want) || len(got.Head.Notes) != 2 {
			t.Errorf("channels %+v, notes %q", got.Head.Channels, got.Head.Notes)
		}
		if !slices.Equal(slices.Concat(got.Samples...), []float32{-1.5, -1, -0.5, 0, 3000, 2000, -3, -2, -3, -2, -3, -2, -3, -2}) {
			t.Errorf("samples %v", got.Samples)
		}
	}
}

func TestRecordCounts(t *testing.T) {
	for count, want := range map[string]int{"-1": 8, "0": 8, "1": 4} {
		content := made{count: count, records: 3, signals: []madeSignal{plain("Cz", "uV", 4)}}.bytes()
		got := load(t, content[:len(content)-1])
		if len(got.Samples[0]) != want || !strings.Contains(strings.Join(got.Head.Notes, "\n"), "are not read") {
			t.Errorf("count %s: %d samples, notes %q", count, len(got.Samples[0]), got.Head.Notes)
		}
	}
}

func TestStretches(t *testing.T) {
	whole, parted := []recording.Stretch{{Seconds: 3}}, []recording.Stretch{{Seconds: 2}, {Onset: 7, Seconds: 1}}
	for name, c := range map[string]struct {
		file made
		want []recording.Stretch
		note string
	}{
		"gap":              {stamped("EDF+D", "+0.5", "+1.5", "+7.5"), parted, ""},
		"no gap":           {stamped("EDF+D", "+0", "+1", "+2"), whole, ""},
		"rounded stamps":   {stamped("EDF+D", "+0", "+1.001", "+1.999"), whole, ""},
		"unannounced gap":  {stamped("EDF+C", "+0", "+1", "+7"), parted, "show 1 gaps"},
		"stamps all alike": {stamped("EDF+C", "+0", "+0", "+0"), whole, "taken as continuous"},
		"drift":            {stamped("EDF+C", "+0", "+1.004", "+2.008", "+3.012"), []recording.Stretch{{Seconds: 4}}, "drift"},
	} {
		got := load(t, c.file.bytes()).Head
		if notes := strings.Join(got.Notes, "\n"); !slices.Equal(got.Stretches, c.want) || !strings.Contains(notes, c.note) || (notes == "") != (c.note == "") {
			t.Errorf("%s: stretches %v, notes %q", name, got.Stretches, notes)
		}
	}
}

func TestAnnotationsOfSeveralSignals(t *testing.T) {
	got := load(t, made{variant: "EDF+C", records: 2, signals: []madeSignal{
		annotated("+0.25\x14\x14start\x14\x00+1.25\x152\x14one\x14+2\x14\x00", "+1.25\x14\x14+5\x14\x00soon\x14lost\x14\x00"),
		plain("Cz", "uV", 3000),
		annotated("-0.75\x14Augen ge\xf6ffnet\x14\x00", ""),
	}}.bytes()).Head
	want := []recording.Annotation{
		{Text: "start"}, {Onset: 1, Duration: 2, Text: "one"}, {Onset: 1, Duration: 2, Text: "+2"}, {Onset: -1, Text: "Augen geöffnet"}, {Onset: 1, Text: "+5"},
	}
	if !slices.Equal(got.Annotations, want) || len(got.Channels) != 1 || len(got.Notes) != 1 {
		t.Errorf("%+v", got)
	}
}

func TestAnnotationsAloneKeepTheirOnsets(t *testing.T) {
	got := load(t, made{variant: "EDF+D", seconds: "0", records: 2, signals: []madeSignal{annotated("+30\x14\x14N1\x14", "+90\x14\x14N2\x14")}}.bytes()).Head
	if !slices.Equal(got.Annotations, []recording.Annotation{{Onset: 30, Text: "N1"}, {Onset: 90, Text: "N2"}}) || len(got.Stretches) != 1 {
		t.Errorf("%+v", got)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	one := []madeSignal{plain("Cz", "uV", 4)}
	good := made{records: 2, signals: one}.bytes()
	limited := func(limits ...string) []byte {
		return made{records: 1, signals: []madeSignal{{limits: [4]string(limits), samples: 1}}}.bytes()
	}
	for want, content := range map[string][]byte{
		"has 0 bytes":              nil,
		"not an EDF or BDF file":   []byte(strings.Repeat("1,2\n", 99)),
		"within the header":        good[:300],
		"no complete record":       made{count: "-1", signals: one}.bytes(),
		"but the file holds 1":     good[:len(good)-1],
		"claims 99999999 records":  made{count: "99999999", records: 1, signals: one}.bytes(),
		"byte 236":                 made{count: "1.5", records: 2, signals: one}.bytes(),
		"no sampling rate":         made{seconds: "0", records: 1, signals: one}.bytes(),
		"above the limit":          made{seconds: "1e-9", records: 1, signals: one}.bytes(),
		"does not fit the number":  slices.Concat(good[:184], []byte("256"), good[187:]),
		"maximum of signal 1 is":   limited("0", "NaN", "0", "1"),
		"too large":                limited("0", "1e300", "0", "1"),
		"where its gaps are":       made{variant: "EDF+D", records: 1, signals: one}.bytes(),
		"record 2 has no time":     stamped("EDF+D", "+0", "").bytes(),
		"record 2 starts 0.5 s be": stamped("EDF+D", "+0", "+0.5").bytes(),
	} {
		if _, err := openBytes(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestShiftedHeadersGiveNothingAway(t *testing.T) {
	good, private := stamped("EDF+C", "+0", "+1").bytes(), regexp.MustCompile(`SECRET|765|321|MAY|1951|05\.|47\.`)
	for shift := 1; shift < 600; shift++ {
		_, err := openBytes(slices.Concat(good[:8], []byte(strings.Repeat(" ", shift)), good[8:]))
		if err == nil || private.MatchString(err.Error()) {
			t.Errorf("shifted by %d: %v", shift, err)
		}
	}
}

func TestScanOfChosenChannels(t *testing.T) {
	for name, file := range map[string]made{
		"many blocks":     {bdf: true, records: 300, signals: []madeSignal{plain("a", "", 500), plain("b", "", 7), plain("c", "", 33)}},
		"one huge record": {bdf: true, records: 1, seconds: "100", signals: []madeSignal{plain("a", "", 3_000_001), plain("b", "", 7), plain("c", "", 33)}},
	} {
		opened, err := openBytes(file.bytes())
		if err != nil {
			t.Fatal(err)
		}
		var counts [2]int
		visits := 0
		err = opened.Scan([]int{2, 0}, func(_ int, samples [][]float32) error {
			for i, run := range samples {
				for _, sample := range run {
					if counts[i]++; sample != float32(counts[i]-4) {
						return errors.New("a wrong sample")
					}
				}
				samples[i] = nil
			}
			visits++
			return nil
		})
		if err != nil || visits < 2 || counts != [2]int{33 * file.records, file.signals[0].samples * file.records} {
			t.Errorf("%s: %v samples in %d visits, error %v", name, counts, visits, err)
		}
		stop := errors.New("stop")
		if err := opened.Scan([]int{1}, func(int, [][]float32) error { return stop }); !errors.Is(err, stop) {
			t.Errorf("%s: the visitor's error became %v", name, err)
		}
	}
}
