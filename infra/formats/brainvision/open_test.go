package brainvision

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lesionlab/lesionlab/models/recording"
)

// layouts holds the same samples in each way to store them, by the header's settings.
var layouts = map[string]string{
	shorts:                                   encode(binary.LittleEndian, []int16{1, 4, 2, 5, 3, 6}),
	vectorized + "DataPoints=3\n" + shorts:   encode(binary.LittleEndian, []int16{1, 2, 3, 4, 5, 6}),
	"DataPoints=3\n" + shorts:                encode(binary.LittleEndian, []int16{1, 4, 2, 5, 3, 6, 9, 9}),
	shorts + "DataOffset=2\nTrailerSize=4\n": encode(binary.LittleEndian, []int16{9, 1, 4, 2, 5, 3, 6, 9, 9}),

	"DataFormat=BINARY\nBinaryFormat=UINT_16\nUseBigEndianOrder=YES\n": encode(binary.BigEndian, []uint16{1, 4, 2, 5, 3, 6}),
	"dataformat = binary\nBinaryFormat=INT_32\n":                       encode(binary.LittleEndian, []int32{1, 4, 2, 5, 3, 6}),
	"DataFormat=BINARY\nBinaryFormat=IEEE_FLOAT_32\n":                  encode(binary.LittleEndian, []float32{1, 4, 2, 5, 3, 6}),

	text: "\ufeff1 4\n2.0\t5\n\n 3e0 +6",
	text + "DecimalSymbol=,\nSkipLines=1\nSkipColumns=1\n": "t C3 C4\r\n0 1,0 4\r\n1 2 5,00\r\n2 3 6 \r\n\r\n",
	vectorized + text + "SkipColumns=1\n":                  "C3   1 2 3\r\nC4   4 5 6\r\n",
}

func TestEveryLayoutGivesTheSameSamples(t *testing.T) {
	for settings, data := range layouts {
		got := load(t, set(headerWith(settings), "", data))
		if !slices.Equal(slices.Concat(got.Samples...), []float32{0.5, 1, 1.5, 4000, 5000, 6000}) {
			t.Errorf("%q: %v", settings, got.Samples)
		}
	}
}

func TestLongFilesAndChosenChannels(t *testing.T) {
	const samples = 70_000
	frames, runs := make([]int32, 2*samples), make([]int32, 2*samples)
	var lines strings.Builder
	for i := range int32(samples) {
		frames[2*i], frames[2*i+1], runs[i], runs[samples+i] = 2*i, i%9, 2*i, i%9
		fmt.Fprintln(&lines, 2*i, i%9)
	}
	const integers = "DataFormat=BINARY\nBinaryFormat=INT_32\n"
	for settings, data := range map[string]string{
		integers: encode(binary.LittleEndian, frames), vectorized + integers: encode(binary.LittleEndian, runs),
		text: lines.String(), vectorized + text: strings.NewReplacer("[", "", "]", "").Replace(fmt.Sprint(runs[:samples], "\n", runs[samples:])),
	} {
		opened, err := open(set(headerWith(settings), "Mk1=New Segment,,1001,1,0", data))
		if err != nil {
			t.Fatal(err)
		}
		for _, channels := range [][]int{{1, 0}, {1}} {
			done := 0
			err = opened.Scan(channels, func(_ int, runs [][]float32) error {
				for i, channel := range channels {
					for at, got := range runs[i] {
						if want := [2]int{done + at, (done + at) % 9 * 1000}[channel]; got != float32(want) {
							return fmt.Errorf("got %v, want %d", got, want)
						}
					}
				}
				done += len(runs[0])
				return nil
			})
			if err != nil || done != samples {
				t.Errorf("%q: %d samples, error %v", settings, done, err)
			}
		}
	}
}

func TestCodePages(t *testing.T) {
	want := []recording.Channel{
		{Name: "C3,C4", Kind: recording.Voltage, Rate: 4, Samples: 1, FileUnit: "µV", Low: -16384, High: 16383.5},
		{Name: "2", Kind: recording.Voltage, Rate: 4, Samples: 1, FileUnit: "mV", Low: -32768e3, High: 32767e3},
	}
	for _, header := range []string{"\ufeff" + headerWith("Codepage=UTF-8\n"+shorts), strings.ReplaceAll(headerWith("Codepage=ANSI\n"+shorts), "µ", "\xb5")} {
		if got := load(t, set(header, "", silence(1))).Head.Channels; !slices.Equal(got, want) {
			t.Errorf("%+v", got)
		}
	}
}

func TestPausesAreGaps(t *testing.T) {
	got := load(t, set(headerWith(shorts), `Mk1=New Segment,,1,1,0,20200101235959500000
Mk2=New Segment,,5,1,0,20200102000010000000
Mk3=Comment,a\1b,6,,0
Mk4=New Segment,,9,1,0,00000000000000000000
Mk5=Stimulus,S  1,13,1,0`, silence(12))).Head
	stretches := []recording.Stretch{{Seconds: 1}, {Onset: 10.5, Seconds: 1}, {Onset: 11.5, Seconds: 1}}
	annotations := []recording.Annotation{
		{Onset: 10.5, Duration: 0.25, Text: "New Segment/"}, {Onset: 10.75, Duration: 0.25, Text: "Comment/a,b"}, {Onset: 11.5, Duration: 0.25, Text: "New Segment/"},
	}
	if !slices.Equal(got.Stretches, stretches) || !slices.Equal(got.Annotations, annotations) || len(got.Notes) != 1 || got.Epoched {
		t.Errorf("%+v", got)
	}
}

func TestSegmentsAroundMarkersAreEpochs(t *testing.T) {
	header := headerWith("SegmentationType=MARKERBASED\nSegmentDataPoints=4\n" + shorts)
	for second, epoched := range map[string]bool{"6": true, "7": false} {
		got := load(t, set(header, "Mk1=Time 0,,2,1,0\nMk2=Time 0,,"+second+",1,0", silence(8))).Head
		if !slices.Equal(got.Stretches, []recording.Stretch{{Seconds: 1}, {Onset: 1, Seconds: 1}}) || got.Epoched != epoched || epoched && got.EpochStart != -0.25 {
			t.Errorf("%+v", got)
		}
	}
}

func TestCompanionsLieBesideTheHeader(t *testing.T) {
	for name, want := range map[string]struct {
		samples int
		note    string
	}{
		`C:\Data\A.EEG`: {1, ""}, "inner/secret.eeg": {1, "a.eeg is read instead"}, "other.eeg": {2, "a.eeg is not read"},
	} {
		folder := set(strings.Replace(headerWith(shorts), "$b.eeg", name, 1), "", silence(1))
		folder["other.eeg"], folder["inner/secret.eeg"] = &fstest.MapFile{Data: []byte(silence(2))}, &fstest.MapFile{Data: []byte(silence(3))}
		got := load(t, folder)
		notes := strings.Join(got.Head.Notes, "\n")
		if len(got.Samples[0]) != want.samples || !strings.Contains(notes, want.note) || (notes == "") != (want.note == "") || strings.Contains(notes, "secret") {
			t.Errorf("%s: %d samples, notes %q", name, len(got.Samples[0]), notes)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	edited := func(old, replacement string) fstest.MapFS {
		return set(strings.Replace(headerWith(shorts), old, replacement, 1), "", silence(2))
	}
	with := func(settings, data string) fstest.MapFS { return set(headerWith(settings), "", data) }
	without := func(name string) fstest.MapFS {
		folder := with(shorts, silence(1))
		delete(folder, name)
		return folder
	}
	for want, folder := range map[string]fstest.MapFS{
		"line 1: not the title":                   set("1,2,3", "", ""),
		"data file a.eeg is missing":              without("a.eeg"),
		"marker file a.vmrk is missing":           without("a.vmrk"),
		"marker file a.vmrk: line 3":              set(headerWith(shorts), "Mk1=Comment,a,b,1,1", silence(1)),
		"gives no Ch3":                            edited("Channels=2", "Channels=3"),
		"Ch2 lies beyond":                         edited("Channels=2", "Channels=1"),
		"line 5: NumberOfChannels":                edited("Channels=2", "Channels=999999999"),
		"line 6: SamplingInterval":                edited("250000", "0"),
		"Ch1 must give":                           edited("0.5", "1,5"),
		"BinaryFormat must be":                    edited("INT_16", "INT_8"),
		"another value for the setting on line 5": with("NumberOfChannels=3\n"+shorts, ""),
		"DataType must be TIMEDOMAIN":             with("DataType=FREQUENCYDOMAIN\n"+shorts, silence(1)),
		"claims 99999999999 samples":              with("DataPoints=99999999999\n"+shorts, silence(1)),
		"7 bytes do not divide":                   with(shorts, silence(2)[1:]),
		"holds no samples":                        with(shorts, ""),
		"where each channel starts":               with("DataPoints=1\n"+vectorized+shorts, silence(2)),
		"whole segments of 2":                     with("SegmentationType=FIXTIME\nSegmentDataPoints=2\n"+shorts, silence(3)),
		"line 2 has 1 numbers, not 2":             with(text, "1 2\n3\n4 5"),
		"3 lines of numbers for 2":                with(vectorized+text, "1\n2\n3"),
		"line 2, column 2: not a number":          with(text, "1 2\n3 4,5"),
		"with a decimal comma":                    with(text+"DecimalSymbol=,\n", "1.000 2"),
	} {
		opened, err := open(folder)
		if err == nil {
			_, err = recording.Load(opened)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
