package tables

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/dataset"
)

// FuzzRegularRows requires that one pass, where it does not give up, agrees with two.
func FuzzRegularRows(f *testing.F) {
	heads := []string{
		"a,b,event\n" + strings.Repeat("-1.250, 3,\n", sampleRows),
		";a;b\r\n" + strings.Repeat("0;1,5;2\r\n", sampleRows),
		strings.Repeat("1\t20\t\n", sampleRows),
		"a,b,dose\n" + strings.Repeat("1,2,5 mg\n", sampleRows),
	}
	doses := ""
	for dose := range 2 * mostDoses {
		doses += fmt.Sprintf("1,2,%d mg\n", dose)
	}
	for head := range heads {
		for _, tail := range []string{"", "1,2\n\n-0.5,1e3,go", "7;-3,125;NaN\r\n", "1.234\t5\t\n", "1\t5\t7\n", "1,2,Total\n", ",,\n4,5,\"x\"\n", doses, strings.Repeat("1,2,3\n", 2*sampleRows)} {
			f.Add(uint8(head), tail)
		}
	}
	f.Fuzz(func(t *testing.T, head uint8, tail string) {
		text := heads[int(head)%len(heads)] + tail
		l, err := signalLayout(text, SignalOptions{IsEvents: func(name string) bool { return name == "event" }})
		if err != nil || checkText(text) != nil {
			return
		}
		got := decodeRegular(l, 0)
		if got == nil {
			if tail == "" {
				t.Fatal("a regular table took two passes")
			}
			return
		}
		want, err := decodeSurveyed(l, 0)
		if err != nil {
			t.Fatal(err)
		}
		// Adding 0 makes -0 and 0 alike.
		spell := func(s *dataset.Table) string {
			for _, column := range s.Columns {
				for i := range column.Numbers {
					column.Numbers[i] += 0
				}
			}
			return fmt.Sprintf("%#v %d", s.Columns, s.Lines)
		}
		if got, want := spell(got), spell(want); got != want {
			t.Fatalf("%s\nwant %s", got, want)
		}
	})
}
