package encode

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func TestCountsAndSerialForm(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 20 {
		trains := NewTrains(1+r.IntN(200), r.IntN(700))
		want, total := make([]int32, trains.Lines), 0
		for line := range want {
			rate := 1.3 * r.Float64()
			for step := range trains.Steps {
				if r.Float64() < rate {
					trains.Set(step, line)
					want[line], total = want[line]+2, total+1
				}
			}
		}
		got := make([]int32, trains.Lines)
		trains.AddCounts(got)
		trains.AddCounts(got)
		if !slices.Equal(got, want) || trains.Count() != total {
			t.Fatalf("the counts are %v, want %v", got, want)
		}
		content := trains.AppendTo(nil)
		if read, rest, err := ReadTrains(append(content, 7)); err != nil || !reflect.DeepEqual(read, trains) || string(rest) != "\a" {
			t.Fatalf("reading leaves %v and %v", rest, err)
		}
		if _, _, err := ReadTrains(content[:r.IntN(len(content))]); err == nil {
			t.Fatal("short trains were read")
		}
	}
}

func TestSerialFormIsFixedAndChecked(t *testing.T) {
	if got := (Trains{10, 1, []uint64{0x201}}).AppendTo([]byte{9}); !slices.Equal(got, []byte{9, 10, 9: 1, 17: 1, 2, 24: 0}) {
		t.Errorf("the bytes are %v", got)
	}
	for _, wrong := range []Trains{{-1, 1, nil}, {1 << 30, 1 << 30, nil}, {3, 1, []uint64{8}}} {
		if _, _, err := ReadTrains(wrong.AppendTo(nil)); err == nil {
			t.Errorf("%v was read", wrong)
		}
	}
}
