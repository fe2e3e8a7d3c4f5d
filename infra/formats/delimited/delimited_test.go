package delimited

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/internal/recordingtest"
	"github.com/lesionlab/lesionlab/models/recording"
)

func openText(text string, options Options) (recording.Reader, error) {
	return Open(files.In(fstest.MapFS{"a.csv": {Data: []byte(text)}}, "", "a.csv"), options)
}

func load(t *testing.T, text string, options Options) *recording.Memory {
	t.Helper()
	reader, err := openText(text, options)
	if err != nil {
		t.Fatalf("%v in:\n%.300s", err, text)
	}
	return recordingtest.Load(t, reader)
}

func describe(header *recording.Header) string {
	var names []string
	for _, channel := range header.Channels {
		names = append(names, strings.TrimSuffix(channel.Name+":"+string(channel.Kind), ":voltage"))
	}
	return fmt.Sprintf("%s at %g Hz in %.9g", strings.Join(names, " "), header.Channels[0].Rate, header.Stretches)
}

var spellings = []string{
	"time,C3,C4,Marker\n0,1.5,-2,0\n0.01,2.5,3,7\n0.02,3.5,4,0\n",
	"\ufeffSession 1;;;\r\n;;;\r\nTime (ms);C3;C4;Marker\r\n0;1,5;-2;\r\n10;2,5;3;7,0\r\n20;3,5;4;\r\n;;;\r\n",
	"index\tt\tC3 (mV)\tC4_uV\tevent\n1\t5\t0.0015\t-2\n2\t5.01\t0.0025\t3\t7\n3\t5.02\t0.0035\t4\n",
	"%Sample Rate = 100.0 Hz,,,,\nC3, Not Used, C4, Not Used, Marker Channel\n1.5,0,-2,0,0\n2.5,0,3,0,7\n3.5,0,4,0,0\n",
	"Timestamp,C3,C4,Elements\n2020-12-31 23:59:59.990,1.5,-2\n2020-12-31 23:59:59.995,,,7\n2021-01-01 00:00:00.000,2.5,3\n2021-01-01 00:00:00.010,3.5,4\n",
	"time,C3,C4,Marker\n11:59:59.99 PM,1.5,-2,0\n12:00:00.00 AM,2.5,3,7\n12:00:00.01 AM,3.5,4,0\n",
	",timestamp,C3,C4,Marker\n0,1557936053000,1.5,-2,0\n1,1557936053010,2.5,3,7\n2,1557936053020,3.5,4,0\n",
	"0,1.5,-2,0\n0.01,2.5,3,7\n0.02,3.5,4,0\n",
}

func TestSpellingsReadAlike(t *testing.T) {
	for _, text := range spellings {
		m := load(t, text, Options{Names: []string{"time", "C3", "C4", "marker"}})
		if describe(&m.Head) != "C3 C4 at 100 Hz in [{0 0.03}]" || !reflect.DeepEqual(m.Samples, [][]float32{{1.5, 2.5, 3.5}, {-2, 3, 4}}) ||
			!reflect.DeepEqual(m.Head.Annotations, []recording.Annotation{{Onset: 0.01, Text: "7"}}) || m.Head.Notes != nil {
			t.Errorf("%q gives %+v", text, m)
		}
	}
}

// timed returns 5,000 rows with the times that stamp gives them.
func timed(heading string, stamp func(sample float64) any) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s,Cz\n", heading)
	for i := range 5000 {
		fmt.Fprintf(&text, "%v,%d.5\n", stamp(float64(i)), i%7)
	}
	return text.String()
}

func TestRatesAndGaps(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	after := func(sample, from, seconds float64) float64 { return seconds * min(1, max(0, sample-from+1)) }
	bursts := func(i float64) float64 { return math.Floor(i/10) * 0.04 }
	for name, c := range map[string]struct {
		stamp func(i float64) any
		want  string
	}{
		"rounded":     {func(i float64) any { return fmt.Sprintf("%.3f", i/256) }, "256 Hz in [{0 19.53125}]"},
		"slow clock":  {func(i float64) any { return i / 249.9 }, "250 Hz in [{0 20}]"},
		"unusual":     {func(i float64) any { return i / 173.61 }, "173.61 Hz in [{0 28.8001843}]"},
		"jitter":      {func(i float64) any { return (i + 1.5*r.Float64()) / 250 }, "250 Hz in [{0 20}]"},
		"bursts":      {func(i float64) any { return bursts(i) }, "250 Hz in [{0 20}]"},
		"stall":       {func(i float64) any { return max(i/250, after(i, 1000, 4.6)) }, "250 Hz in [{0 20}]"},
		"short stall": {func(i float64) any { return max(i/250, after(i, 1000, 4.17)) }, "250 Hz in [{0 20}]"},
		"one lost":    {func(i float64) any { return i/250 + after(i, 1000, 0.004) }, "250 Hz in [{0 4} {4.004 16}]"},
		"two gaps":    {func(i float64) any { return i/250 + after(i, 1000, 10) + after(i, 1010, 1) }, "250 Hz in [{0 4} {14 0.04} {15.04 15.96}]"},
		"burst gap":   {func(i float64) any { return bursts(i) + after(i, 1000, 2) }, "250 Hz in [{0 4} {6 16}]"},
		"ms":          {func(i float64) any { return 4 * i }, "250 Hz in [{0 20}]"},
		"counter":     {func(i float64) any { return i }, "0 Hz in [{0 0}]"},
		"seconds":     {func(i float64) any { return math.Floor(i / 250) }, "0 Hz in [{0 0}]"},
		"summer time": {func(i float64) any {
			zone := time.FixedZone("", int(after(i, 1000, 3600)))
			return time.UnixMilli(4 * int64(i)).In(zone).Format(time.RFC3339Nano)
		}, "250 Hz in [{0 20}]"},
	} {
		if got := describe(&load(t, timed("time", c.stamp), Options{}).Head); got != "Cz at "+c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestStatedRateWinsWithAWarning(t *testing.T) {
	m := load(t, timed("time (s)", func(i float64) any { return i / 250 }), Options{Rate: 500})
	if describe(&m.Head) != "Cz at 500 Hz in [{0 10}]" || len(m.Head.Notes) != 1 || !strings.Contains(m.Head.Notes[0], "gives 250 Hz") {
		t.Errorf("%+v", m.Head)
	}
}

func TestColumnsThatAreNoVoltage(t *testing.T) {
	for text, want := range map[string]string{
		timed("Zeit", func(i float64) any { return i / 250 }):                                  "Zeit:other Cz at 0 Hz",
		"Cz,Right AUX,Accel X,Pulse (bpm),label,site\n1,2,3,60,0,a\n3,1,2,61,1,a\n":            "Cz Right AUX:other Accel X:other Pulse:other label:other at",
		"%OpenBCI Raw EEG Data\n%Number of channels = 2\n0, 5.5, 7.5, 0.1\n1, 6.5, 2.5, 0.1\n": "EXG Channel 0 EXG Channel 1 at",
	} {
		if got := describe(&load(t, text, Options{}).Head); !strings.HasPrefix(got, want) {
			t.Errorf("%s, want %s", got, want)
		}
	}
}

func TestEventsFollowGapsAndLast(t *testing.T) {
	m := load(t, "time,Cz,event\n0,1,\n0.125,2,\n0.25,1,\n10,3,go\n10.125,1,go\n10.25,2,stop\n", Options{})
	if want := []recording.Annotation{{Onset: 10, Duration: 0.25, Text: "go"}, {Onset: 10.25, Text: "stop"}}; !reflect.DeepEqual(m.Head.Annotations, want) {
		t.Errorf("%+v", m.Head)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "empty",
		"%note\nC3,C4\n1,2\n3,4\n5\n":         "line 5: this row has 1 cell",
		"C3,C4\n1,2\n3,oops\n5,6\n":           `line 3: "oops" in column "C4" is not a number`,
		"time,Cz\n5,1\n5.01,2\n0,3\n0.01,4\n": "line 4: the time goes back",
		"time,Cz\n0,1\n,2\n0.02,3\n":          "line 3: column \"time\" holds no time",
		"time,Marker\n0,1\n1,0\n":             "no column holds a signal",
		"C3,C4\n1,2\n1e40,4\n":                "line 3: 1e+40",
		"C3\tC4\n1.234\t2.345\n":              "decimals or thousands",
		"0,1,2,3\n5,7,2,9\n4,4,1,8\n":         "a name that is not a number",
		"5,7,2\n4,4,1\n":                      "3 columns, but 2 names",
	} {
		if _, err := openText(text, Options{Names: []string{"C3", "C4"}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q fails with %v, want %s", text, err, want)
		}
	}
	if _, err := openText(spellings[0], Options{Rate: math.NaN()}); err == nil {
		t.Error("a rate of NaN is accepted")
	}
}

func FuzzOpen(f *testing.F) {
	for _, text := range spellings {
		f.Add(text, false)
	}
	f.Add("%OpenBCI\n%Number of channels = 1\n0, 5.5, 12:00:00.1\n1, 6.5, 12:00:00.2\n", true)
	f.Add("TimeStamp,RAW_TP9,Elements\n0,1\n0,2\n0.01,3\n0.01,4\n9,5,blink\n9.01,6\n", true)
	f.Fuzz(func(t *testing.T, text string, withRate bool) {
		var options Options
		if withRate {
			options.Rate = 250
		}
		reader, err := openText(text, options)
		if err != nil {
			return
		}
		header := recordingtest.Load(t, reader).Head
		channel, samples, end := header.Channels[0], int64(0), 0.0
		for _, stretch := range header.Stretches {
			if !(stretch.Onset >= end) {
				t.Fatalf("stretches overlap: %v", header.Stretches)
			}
			samples, end = samples+stretch.Samples(channel.Rate), stretch.Onset+stretch.Seconds
		}
		if channel.Rate != 0 && samples != channel.Samples {
			t.Fatalf("stretches %v do not hold %+v", header.Stretches, channel)
		}
	})
}
