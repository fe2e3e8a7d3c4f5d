package brainvision

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/internal/recordingtest"
)

func FuzzOpen(f *testing.F) {
	const markers = "Mk1=New Segment,,1,1,0,20200101235959500000\nMk2=Time 0,,1,1,0\nMk3=New Segment,,2,1,0,20200102000010000000\n"
	for _, settings := range slices.Sorted(maps.Keys(layouts)) {
		f.Add(headerWith(settings), markers, layouts[settings])
	}
	f.Add(headerWith("SegmentationType=MARKERBASED\nSegmentDataPoints=1\n"+shorts), markers, silence(2))
	f.Fuzz(func(t *testing.T, header, markers, data string) {
		if opened, err := open(set(header, markers, data)); err == nil {
			defer opened.Close()
			// Only a word of a text file can be found wrong after opening.
			if err := recordingtest.Consistent(t, opened); err != nil && !strings.Contains(err.Error(), "not a number") {
				t.Fatal(err)
			}
		}
	})
}
