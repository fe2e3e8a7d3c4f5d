package e2e

import (
	"encoding/csv"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/internal/recordingtest"
)

// inspected is both what inspect prints with --json and what an .expected.json file holds.
type inspected struct {
	File     string
	Channels []struct {
		Name    string
		Matched string  `json:"matched_name"`
		Rate    float64 `json:"rate_hz"`
		Samples int     `json:"n_samples"`
		At      map[int]float64
		Sum     float64
		SumAbs  float64 `json:"sum_abs"`
	}
	Annotations []struct {
		Onset    float64 `json:"onset_s"`
		Duration float64 `json:"duration_s"`
		Text     string
	}
	Epochs     int     `json:"n_epochs"`
	EpochStart float64 `json:"epoch_start_s"`
	Shape      []int
	Affine     [4][4]float64
	TR         float64
	SumFinite  float64 `json:"sum_finite"`
	NaNs       int     `json:"n_nan"`
	Min, Max   float64
	Note       string
	Problems   []struct{ Problem string }
}

func (l lab) inspect(args ...string) (got inspected) {
	l.Helper()
	l.decode(l.start(append([]string{"inspect", "--json"}, args...)...).succeeds(), &got)
	return got
}

func (l lab) wantWithin(what string, got, want, tolerance float64) {
	l.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		l.Errorf("%s is %v, want %v", what, got, want)
	}
}

// deviceMeant is the reading that the note in MB0400FU's expected values gives as the device's.
const deviceMeant = `[{"onset_s": 0, "text": "Segment: REC START ALLE EEG"}, {"onset_s": 1.14, "text": "A1+A2 OFF"}]`

func (l lab) wantInspected(expectedPath string) {
	content, err := os.ReadFile(expectedPath)
	l.must(err)
	var want inspected
	l.decode(string(content), &want)
	file := filepath.Join(filepath.Dir(expectedPath), want.File)
	switch want.File {
	case "MB0400FU.EDF":
		l.decode(deviceMeant, &want.Annotations)
	case "test_raw_h5.set":
		l.start("inspect", file).fails(2, "MAT 7.3.*save it again")
		return
	}
	got := l.inspect(file)
	if len(got.Channels) != len(want.Channels) || want.Annotations != nil && len(got.Annotations) != len(want.Annotations) ||
		!slices.Equal(got.Shape, want.Shape) || got.NaNs != want.NaNs || got.Epochs != want.Epochs {
		l.Fatalf("got %+v\nwant %+v", got, want)
	}
	value := func(what string, got, want float64) { l.wantWithin(what, got, want, 1e-6*math.Abs(want)+1e-6) }
	for i, w := range want.Channels {
		g := got.Channels[i]
		if strings.Contains(want.Note, "stores no channel labels") {
			w.Name = strconv.Itoa(i + 1)
		}
		if g.Name != w.Name || g.Samples != w.Samples {
			l.Errorf("channel %d is %+v, want %+v", i, g, w)
		}
		value(w.Name+"'s rate", g.Rate, w.Rate)
		l.wantWithin(w.Name+"'s sum", g.Sum, w.Sum, 1e-6*w.SumAbs)
		l.wantWithin(w.Name+"'s sum_abs", g.SumAbs, w.SumAbs, 1e-6*w.SumAbs)
		for index, sample := range w.At {
			value(w.Name+" at "+strconv.Itoa(index), g.At[index], sample)
		}
	}
	for i, w := range want.Annotations {
		g := got.Annotations[i]
		if g.Text != w.Text || math.Abs(g.Onset-w.Onset) > 1e-6 || math.Abs(g.Duration-w.Duration) > 1e-6 {
			l.Errorf("annotation %d is %+v, want %+v", i, g, w)
		}
	}
	for i := range 16 {
		value("the affine", got.Affine[i/4][i%4], want.Affine[i/4][i%4])
	}
	value("epoch_start_s", got.EpochStart, want.EpochStart)
	value("tr", got.TR, want.TR)
	value("sum_finite", got.SumFinite, want.SumFinite)
	value("min", got.Min, want.Min)
	value("max", got.Max, want.Max)
}

func TestInspectGivesEveryFormatsExpectedValues(t *testing.T) {
	root, checked := recordingtest.Data(t, "formats"), 0
	emptyLab(t).must(filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if file, found := strings.CutSuffix(path, ".expected.json"); found {
			checked++
			t.Run(file[len(root)+1:], func(t *testing.T) { emptyLab(t).wantInspected(path) })
		}
		return err
	}))
	if checked < 36 {
		t.Errorf("only %d files were checked", checked)
	}
}

func TestInspectReadsACohortInBothForms(t *testing.T) {
	root, l := recordingtest.Data(t, "labelled"), emptyLab(t)
	content, err := os.ReadFile(filepath.Join(root, "ds004504-expected.tsv"))
	l.must(err)
	reader := csv.NewReader(strings.NewReader(string(content)))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if l.must(err); len(rows) != 1+88 {
		t.Fatalf("the table has %d rows", len(rows))
	}
	const o1, printed = 8, 0.001
	for _, row := range rows[1:] {
		wantSum := func(column string, got inspected, from, to int) {
			want, err := strconv.ParseFloat(row[slices.Index(rows[0], column)], 64)
			l.must(err)
			var sum, sumAbs float64
			for _, channel := range got.Channels[from:to] {
				sum, sumAbs = sum+channel.Sum, sumAbs+channel.SumAbs
			}
			l.wantWithin(row[0]+"'s "+column, sum, want, 1e-6*sumAbs+printed)
		}
		only := func(pattern string) inspected {
			paths, _ := filepath.Glob(filepath.Join(root, pattern))
			if len(paths) != 1 {
				t.Fatalf("%s matches %v", pattern, paths)
			}
			got := l.inspect(paths[0])
			if len(got.Channels) != 19 || got.Channels[o1].Name != "O1" || got.Channels[12].Matched != "T7" {
				t.Fatalf("%s is %+v", paths[0], got)
			}
			for _, problem := range got.Problems {
				if !strings.Contains(problem.Problem, "events outside") { // a few pieces have such events
					t.Errorf("%s: %s", paths[0], problem.Problem)
				}
			}
			return got
		}
		edf := only("ds004504-edf/" + row[0] + "/eeg/*.edf")
		wantSum("edf_sum_uV", edf, 0, 19)
		wantSum("edf_O1_sum_uV", edf, o1, o1+1)
		wantSum("set_sum_uV", only("ds004504-set/"+row[0]+"*.set"), 0, 19)
	}
}

func TestInspectDescribesATextRecording(t *testing.T) {
	l := emptyLab(t)
	table := "EEG T3-Ref;Cz;Marker\n1,5;7;\n-20,5;7;go\x1b[2J\n30;7;\n2;7;\n"
	l.must(os.WriteFile(filepath.Join(l.dir, "rest.CSV"), []byte(table), 0o600))
	text := strings.Join(strings.Fields(l.start("inspect", "rest.CSV", "--rate", "2").succeeds()), " ")
	for _, want := range []string{"2 channels, 2 s", "EEG T3-Ref T7 voltage 2 4 -20.5 30 µV", "go\ufffd[2J 1", `flat throughout in channel "Cz"`} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in: %s", want, text)
		}
	}
	if got := l.inspect("rest.CSV"); len(got.Problems) == 0 || !strings.Contains(got.Problems[0].Problem, "no sampling rate") {
		t.Errorf("without a rate the problems are %v", got.Problems)
	}
}

func TestInspectRefusesBadFiles(t *testing.T) {
	l := emptyLab(t)
	for name, cause := range map[string]string{
		"a.edf": "", "a.set": "", "a.nii.gz": "", "a.csv": "line 3", "a.fif": "EDF", "a.fdt": `a\.set`, "a.eeg": `a\.vhdr, is missing`, "a.bin": "known extension",
	} {
		for _, file := range []string{name, "a.set"} {
			l.must(os.WriteFile(filepath.Join(l.dir, file), []byte("C3,C4\n1,2\n3,4,5\n6,7\n"), 0o600))
		}
		l.start("inspect", name).fails(2, name+": .*"+cause)
	}
	l.start("inspect", "absent.edf").fails(2, "absent.edf: ")
	l.start("inspect", "a.edf", "--rate", "100").fails(2, "only for text")
}
