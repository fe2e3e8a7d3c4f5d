package edf

import (
	"cmp"
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/internal/recordingtest"
	"github.com/lesionlab/lesionlab/models/recording"
)

// made describes a file field by field, apart from Write, so that it can break the rules.
type made struct {
	bdf                     bool
	variant, count, seconds string
	records                 int
	signals                 []madeSignal
}

// madeSignal holds the numbers -3, -2, -1 and so on, or one text for each record.
type madeSignal struct {
	label, unit string
	// limits are the physical minimum and maximum, then the digital ones.
	limits  [4]string
	samples int
	lists   []string
}

func plain(label, unit string, samples int) madeSignal {
	return madeSignal{label: label, unit: unit, limits: [4]string{"-100", "100", "-100", "100"}, samples: samples}
}

func annotated(lists ...string) madeSignal {
	return madeSignal{label: "EDF Annotations", samples: 40, lists: lists}
}

func stamped(variant string, stamps ...string) made {
	for i := range stamps {
		stamps[i] += "\x14\x14"
	}
	return made{variant: variant, records: len(stamps), signals: []madeSignal{plain("Cz", "uV", 100), annotated(stamps...)}}
}

func (m made) bytes() (file []byte) {
	put := func(width int, text string) { file = append(file, (text + fmt.Sprintf("%*s", width, ""))[:width]...) }
	version, size := "0", 2
	if m.bdf {
		version, size = "\xffBIOSEMI", 3
	}
	put(8, version)
	put(80, "SECRET 7654321 F 02-MAY-1951 SECRET_SECRET_SECRET_SECRET_SECRET_SECRET 7654321")
	put(80, "Startdate 02-MAY-1951 SECRET")
	put(16, "02.05.5113.47.59")
	put(8, fmt.Sprint(256*(1+len(m.signals))))
	put(44, m.variant)
	put(8, cmp.Or(m.count, fmt.Sprint(m.records)))
	put(8, cmp.Or(m.seconds, "1"))
	put(4, fmt.Sprint(len(m.signals)))
	for column, width := range []int{16, 80, 8, 8, 8, 8, 8, 80, 8, 32} {
		for _, s := range m.signals {
			put(width, []string{s.label, "", s.unit, s.limits[0], s.limits[1], s.limits[2], s.limits[3], "", fmt.Sprint(s.samples), ""}[column])
		}
	}
	for record := range m.records {
		for _, s := range m.signals {
			part := make([]byte, s.samples*size)
			if s.lists != nil {
				copy(part, s.lists[record])
			} else {
				for i := range part {
					part[i] = byte((record*s.samples + i/size - 3) >> (8 * (i % size)))
				}
			}
			file = append(file, part...)
		}
	}
	return file
}

func openBytes(content []byte) (recording.Reader, error) {
	return Open(files.In(fstest.MapFS{"a.edf": {Data: content}}, "", "a.edf"))
}

func load(t *testing.T, content []byte) *recording.Memory {
	t.Helper()
	opened, err := openBytes(content)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	return recordingtest.Load(t, opened)
}
