package edf

import (
	"testing"

	"github.com/lesionlab/lesionlab/internal/recordingtest"
)

func FuzzOpen(f *testing.F) {
	f.Add(stamped("EDF+D", "+0.5", "+1.5", "+7.5").bytes())
	f.Add(made{bdf: true, count: "-1", records: 2, signals: []madeSignal{plain("Cz", "mV", 9), plain("Status", "", 2)}}.bytes())
	f.Add(made{variant: "EDF+C", seconds: "0", records: 1, signals: []madeSignal{annotated("+0\x14\x14+1\x152\x14a\x14\x00+3\x14b\x14")}}.bytes())
	f.Fuzz(func(t *testing.T, content []byte) {
		if opened, err := openBytes(content); err == nil {
			defer opened.Close()
			if err := recordingtest.Consistent(t, opened); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestAnyDamagedByteIsRefusedOrReadConsistently(t *testing.T) {
	file := made{variant: "EDF+D", records: 2, signals: []madeSignal{plain("Cz", "uV", 3), annotated("+0\x14\x14+1\x152\x14a\x14", "+7.5\x14\x14")}}.bytes()
	for at, original := range file {
		for _, file[at] = range []byte("09-.e \x00\x14\x15\xff") {
			if opened, err := openBytes(file); err == nil {
				if err := recordingtest.Consistent(t, opened); err != nil {
					t.Fatalf("byte %d as %q: %v", at, file[at], err)
				}
			}
		}
		file[at] = original
	}
}
