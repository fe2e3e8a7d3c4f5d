package eeglab

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/internal/recordingtest"
	"github.com/lesionlab/lesionlab/models/recording"
)

func open(t *testing.T, set files.Path) recording.Reader {
	t.Helper()
	r, err := Open(set)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	return r
}

func refused(t *testing.T, set files.Path, want string) {
	t.Helper()
	r, err := Open(set)
	if err == nil {
		defer r.Close()
		_, err = recording.Load(r)
	}
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), patient) {
		t.Errorf("got %v, want %q", err, want)
	}
}

// expect checks the second channel alone, stretch by stretch, and then all the samples.
func expect(t *testing.T, set files.Path, stretches string) *recording.Header {
	t.Helper()
	r := open(t, set)
	got := make([][]float32, len(r.Header().Stretches))
	err := r.Scan([]int{1}, func(stretch int, samples [][]float32) error {
		got[stretch] = append(got[stretch], samples[0]...)
		return nil
	})
	all := fmt.Sprint(recordingtest.Load(t, r).Samples)
	if err != nil || fmt.Sprint(got) != stretches || all != "[[1 2 3 4 5 6] [-1 -2 -3 -4 -5 -6]]" || strings.Contains(fmt.Sprint(r.Header()), patient) {
		t.Fatalf("%v, %v and %v from %+v, want %s", got, all, err, r.Header(), stretches)
	}
	return r.Header()
}

const unbroken = "[[-1 -2 -3 -4 -5 -6]]"

var events = structs{
	{"type": "boundary", "latency": 0.5, "duration": 50.0}, {"type": "boundary", "latency": 2.5, "duration": math.NaN()},
	{"type": -99.0, "latency": 6.0}, {"type": 1000.0, "latency": 2.0, "duration": 3.0}, {"type": cell{"眼"}, "latency": cell{4.0}},
	{"type": "late", "latency": 9.0}, {"type": opaque{}},
}

func TestEveryWayOfSaving(t *testing.T) {
	for _, s := range savers() {
		got := expect(t, beside(s.save(fields{"event": events}), nil), "[[-1 -2] [-3 -4 -5] [-6]]")
		want := &recording.Header{
			Format:    "EEGLAB",
			Channels:  []recording.Channel{{Name: "Cz", Kind: recording.Voltage, Rate: 2, Samples: 6}, {Name: "Öz", Kind: recording.Voltage, Rate: 2, Samples: 6}},
			Stretches: []recording.Stretch{{Seconds: 1}, {Onset: 1, Seconds: 1.5}, {Onset: 2.5, Seconds: 0.5}},
			Annotations: []recording.Annotation{
				{Text: "boundary"}, {Onset: 0.5, Duration: 1.5, Text: "1000"}, {Onset: 0.75, Text: "boundary"}, {Onset: 1.5, Text: "眼"}, {Onset: 2.5, Text: "-99"},
			},
			Notes: got.Notes,
		}
		if !reflect.DeepEqual(got, want) || len(got.Notes) != 3 {
			t.Errorf("%+v gives %+v, want %+v with three notes", s, got, want)
		}
	}
}

func TestEpochsAndChannelTypes(t *testing.T) {
	h := expect(t, beside(plain.save(fields{
		"pnts": 2.0, "trials": 3.0, "xmin": -0.5, "event": events, "chanlocs": structs{{"labels": "Status", "type": nil}, {"type": "Resp"}},
	}), nil), "[[-1 -2] [-3 -4] [-5 -6]]")
	if c := h.Channels; !h.Epoched || h.EpochStart != -0.5 || c[0].Kind != recording.Trigger || c[1].Kind != recording.Other || c[1].Name != "2" {
		t.Errorf("got %+v", h)
	}
}

func TestDataFiles(t *testing.T) {
	frames, channels := plain.bytes([]float32{1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6}), plain.bytes([]float32{1, 2, 3, 4, 5, 6, -1, -2, -3, -4, -5, -6})
	set, named := plain.save(fields{"data": `C:\data\` + patient + ".fdt"}), "in/"+patient+".fdt"
	expect(t, beside(set, map[string][]byte{named: frames}), unbroken)
	expect(t, beside(set, map[string][]byte{"in/A.FDT": frames}), unbroken)
	if h := expect(t, beside(set, map[string][]byte{"in/a.fdt": frames, named: channels}), unbroken); len(h.Notes) != 1 {
		t.Errorf("two data files give the notes %q", h.Notes)
	}
	expect(t, beside(plain.save(fields{"data": "a.dat", "pnts": 3.0, "trials": 2.0}), map[string][]byte{"in/a.dat": channels}), "[[-1 -2 -3] [-4 -5 -6]]")
	refused(t, beside(set, nil), "neither a.fdt")
	refused(t, beside(plain.save(fields{"data": "../b.fdt"}), map[string][]byte{"b.fdt": frames}), "neither a.fdt")
	refused(t, beside(set, map[string][]byte{"in/a.fdt": frames[:40]}), "a.fdt: truncated")
	refused(t, beside(set, map[string][]byte{named: append(frames, frames...)}), "too long")
}

func TestRefusals(t *testing.T) {
	for want, changes := range map[string]fields{
		"data is missing":         {"data": nil},
		"neither real numbers":    {"data": opaque{}},
		"srate is missing":        {"srate": nil},
		"srate is 0":              {"srate": 0.0},
		"nbchan is 1.5":           {"nbchan": 1.5},
		"pnts is NaN":             {"pnts": "many"},
		"the shape [2 6]":         {"nbchan": 6.0, "pnts": 2.0},
		"lists 1 channels":        {"chanlocs": structs{{"labels": "Cz"}}},
		"event: not a struct":     {"event": 3.0},
		"has 8 bytes of values":   {"pnts": 1e9, "data": matrix{[]int32{2, 1e9}, 9, 0.0}},
		"8 is no type of number":  {"data": matrix{[]int32{1, 1}, 8, 0.0}},
		"xmin, the time at which": {"pnts": 3.0, "trials": 2.0, "xmin": math.NaN()},
	} {
		refused(t, beside(plain.save(changes), nil), want)
	}
	refused(t, beside(bytes.Repeat([]byte(patient), 30), nil), "not a MAT 5 file")
	refused(t, beside(append(make([]byte, 124), "\x00\x02IM"...), nil), "MAT 7.3")
	refused(t, beside(append(plain.save(nil), plain.save(nil)[128:]...), nil), "more than one dataset")
	for _, whole := range [][]byte{plain.save(nil), saver{plain.order, false, true}.save(nil)} {
		for size := 129; size < len(whole); size++ {
			refused(t, beside(whole[:size], nil), "truncated")
		}
	}
}

func TestDeepNestingIsSkipped(t *testing.T) {
	var deep any
	for range 500 {
		deep = cell{deep}
	}
	expect(t, beside(plain.save(fields{"etc": deep, "chanlocs": structs{{"labels": deep}, {}}}), nil), unbroken)
}

func TestLongInlineDataStreams(t *testing.T) {
	const points = 1 << 20
	values := make([]int32, 2*points)
	for i := range values {
		values[i] = int32(i / 64)
	}
	for _, s := range []saver{plain, {plain.order, false, true}, {plain.order, true, true}} {
		set := s.save(fields{"pnts": float64(points), "data": matrix{[]int32{2, points}, 5, values}})
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		seen := 0
		err := open(t, beside(set, nil)).Scan([]int{1}, func(_ int, samples [][]float32) error {
			for _, sample := range samples[0] {
				if sample != float32(values[2*seen+1]) {
					return io.ErrNoProgress
				}
				seen++
			}
			return nil
		})
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err != nil || seen != points || used > 4*uint64(len(values))*3/4 {
			t.Errorf("%+v: %d samples in %d bytes, %v", s, seen, used, err)
		}
	}
}

func TestChecksumsAreTested(t *testing.T) {
	noise := make([]uint32, 2<<15)
	for i := range noise {
		noise[i] = uint32(i*i) * 2654435761
	}
	for _, flat := range []bool{false, true} {
		set := saver{plain.order, flat, true}.save(fields{"pnts": float64(len(noise) / 2), "data": matrix{[]int32{2, 1 << 15}, 6, noise}})
		set[len(set)/2] ^= 1
		refused(t, beside(set, nil), "damaged")
	}
}

func FuzzOpen(f *testing.F) {
	for _, s := range savers() {
		f.Add(s.save(fields{"event": events[1:5]}))
	}
	f.Add(plain.save(fields{"data": "a.fdt", "pnts": 3.0, "trials": 2.0}))
	f.Fuzz(func(t *testing.T, set []byte) {
		r, err := Open(beside(set, map[string][]byte{"in/a.fdt": make([]byte, 48), "in/a.dat": make([]byte, 48)}))
		if err != nil {
			return
		}
		defer r.Close()
		loaded, err := recording.Load(r)
		channel, stretched := loaded.Head.Channels[0], int64(0)
		for _, stretch := range loaded.Head.Stretches {
			stretched += stretch.Samples(channel.Rate)
		}
		if stretched != channel.Samples || err == nil && slices.ContainsFunc(loaded.Samples, func(s []float32) bool { return int64(len(s)) != stretched }) {
			t.Errorf("the samples do not match %+v", loaded.Head)
		}
	})
}
