package cohorts

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/settings"
)

// tree is files by name. Content that begins with "->" makes a link.
type tree map[string]string

func (t tree) root() files.Path {
	system := fstest.MapFS{}
	for name, content := range t {
		system[name] = &fstest.MapFile{Data: []byte(content)}
		if target, isLink := strings.CutPrefix(content, "->"); isLink {
			system[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return files.In(system, "", ".")
}

func mustList(t *testing.T, path files.Path, selection Selection) *Cohort {
	t.Helper()
	cohort, err := List(path, selection)
	if err != nil {
		t.Fatal(err)
	}
	return cohort
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func column(c *Cohort, name string) (cells []string) {
	for _, member := range c.Members {
		cells = append(cells, member.Values[slices.Index(c.Columns, name)])
	}
	return cells
}

// wantProblems compares the start of every problem, written as "fatal file: text" or "warning file: text".
func wantProblems(t *testing.T, c *Cohort, want ...string) {
	t.Helper()
	var problems []recording.Problem
	for _, member := range c.Members {
		problems = append(problems, member.Problems...)
	}
	var got []string
	for _, p := range append(problems, c.Problems...) {
		got = append(got, fmt.Sprintf("%s %s: %s", map[bool]string{true: "fatal", false: "warning"}[p.Fatal], p.File, p.Text))
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func reference(t *testing.T, name string) files.Path {
	data := os.Getenv("LESIONLAB_REFERENCE_DATA")
	if data == "" {
		t.Skip("LESIONLAB_REFERENCE_DATA is unset, so there are no real cohorts to list")
	}
	return files.Local(filepath.Join(data, name))
}

func TestTinyBIDS(t *testing.T) {
	cohort := mustList(t, reference(t, "formats/bids/tiny_bids"), Selection{})
	wantProblems(t, cohort)
	equal(t, column(cohort, "pathology"), []string{"Parkinson's disease"})
	equal(t, column(cohort, "age"), []string{"29"})
	equal(t, column(cohort, "weight"), []string{""})
	for _, member := range []Member{cohort.Members[0], Single(cohort.Members[0].Path).Members[0]} {
		equal(t, member.Rate, 5000)
		equal(t, member.Bad, []string{"PO10"})
		equal(t, member.NotEEG, []string{"ECG", "HEOG", "VEOG", "GSR", "Temperature"})
		equal(t, member.Events, []recording.Annotation{{Text: "start_experiment"}, {Onset: 0.2, Text: "show_stimulus"}})
	}
}

func TestDementiaCohort(t *testing.T) {
	cohort := mustList(t, reference(t, "labelled/ds004504-edf"), Selection{})
	wantProblems(t, cohort)
	groups := map[string]int{}
	for i, group := range column(cohort, "Group") {
		groups[group]++
		equal(t, cohort.Members[i].Subject, fmt.Sprintf("sub-%03d", i+1))
		equal(t, cohort.Members[i].Rate, 95)
	}
	equal(t, groups, map[string]int{"A": 36, "F": 23, "C": 29})
}

func TestTheMoreSpecificWins(t *testing.T) {
	cohort := mustList(t, tree{
		"participants.tsv":          "participant_id\tScore\tsite\nsub-1\t30\t007\n2\t29\tn/a\n",
		"task-a_eeg.json":           `{"SamplingFrequency": 250}`,
		"task-b_eeg.json":           `{"SamplingFrequency": 1}`,
		"task-a_events.tsv":         "onset\tduration\ttrial_type\tvalue\n2\tn/a\tnull\t1\n1.125\t0.5\tn/a\t07\n",
		"channels.tsv":              "name\ttype\tstatus\nCz\teeg\tBAD\nHeart\tECG\tgood\n",
		"sub-1/sub-1_sessions.tsv":  "session_id\tscore\nses-x\t20\nses-y\tn/a\n",
		"sub-1/sub-1_eeg.json":      "\ufeff" + `{"PowerLineFrequency": 50}`,
		"sub-2/sub-2_scans.tsv":     "filename\tscore\neeg/sub-2_task-a_run-2_eeg.set\t5\neeg/sub-2_task-a_run-10_eeg.set\t6\n",
		"sub-2/eeg/sub-2_eeg.json":  `{"SamplingFrequency": 500}`,
		"sub-2/eeg/._sub-2_eeg.set": "",

		"sub-1/ses-x/eeg/sub-1_ses-x_task-a_eeg.EDF":  "",
		"sub-1/ses-y/eeg/sub-1_ses-y_task-a_eeg.vhdr": "",
		"sub-1/ses-y/eeg/sub-1_ses-y_task-a_eeg.eeg":  "",
		"sub-2/eeg/sub-2_task-a_run-10_eeg.set":       "",
		"sub-2/eeg/sub-2_task-a_run-2_eeg.set":        "",
		"sub-2/eeg/sub-2_task-a_run-02_eeg.json":      `{"SamplingFrequency": "512"}`,
		"sub-2/eeg/sub-2_task-a_run-2_events.tsv":     "onset\tduration\n",
	}.root(), Selection{})
	wantProblems(t, cohort)
	equal(t, column(cohort, "Score"), []string{"20", "", "5", "6"})
	equal(t, column(cohort, "site"), []string{"007", "007", "", ""})
	equal(t, column(cohort, "session"), []string{"ses-x", "ses-y", "", ""})
	equal(t, column(cohort, "run"), []string{"", "", "2", "10"})
	for i, rate := range []float64{250, 250, 512, 500} {
		equal(t, cohort.Members[i].Rate, rate)
	}
	first := cohort.Members[0]
	equal(t, first.Place, "participants.tsv:2")
	equal(t, first.Events, []recording.Annotation{{Onset: 1.125, Duration: 0.5, Text: "07"}, {Onset: 2, Text: "null"}})
	equal(t, [][]string{first.Bad, first.NotEEG}, [][]string{{"Cz"}, {"Heart"}})
	equal(t, cohort.Members[2].Events, []recording.Annotation{})
}

func TestDerivativesFallBackOnTheRawData(t *testing.T) {
	root := tree{
		"participants.tsv":                   "participant_id\tgroup\nsub-1\tA\n",
		"sub-1/eeg/sub-1_task-a_eeg.set":     "",
		"sub-1/eeg/sub-1_task-a_eeg.json":    `{"SamplingFrequency": 500}`,
		"sub-1/func/sub-1_task-a_bold.json":  `{"RepetitionTime": 2}`,
		"sub-1/func/sub-1_task-a_events.tsv": "onset\tvalue\n3\tgo\n",

		"derivatives/sub-1/eeg/sub-1_task-a_eeg.set":                     "",
		"derivatives/prep/sub-1/func/sub-1_task-a_space-MNI_bold.nii.gz": "",
		"derivatives/prep/sub-1/func/sub-1_task-a_space-MNI_bold.json":   `{"RepetitionTime": 2.5}`,
		"derivatives/prep/sub-1/func/sub-1_task-a_space-T1w_bold.nii.gz": "",
	}.root()
	cleaned := mustList(t, root, Selection{Derivatives: "."})
	wantProblems(t, cleaned)
	equal(t, column(cleaned, "group"), []string{"A"})
	equal(t, cleaned.Members[0].Path.String(), "derivatives/sub-1/eeg/sub-1_task-a_eeg.set")
	equal(t, cleaned.Members[0].Rate, 500)

	if _, err := List(root, Selection{Derivatives: "prep"}); err == nil || !strings.HasPrefix(err.Error(), "space: ") {
		t.Errorf("two spaces gave %v, want to be asked for one", err)
	}
	prepared, native := mustList(t, root, Selection{Derivatives: "prep", Space: "MNI"}), mustList(t, root, Selection{Derivatives: "prep", Space: "T1w"})
	wantProblems(t, prepared)
	equal(t, []float64{prepared.Members[0].RepetitionTime, native.Members[0].RepetitionTime}, []float64{2.5, 2})
	equal(t, prepared.Members[0].Events, []recording.Annotation{{Onset: 3, Text: "go"}})
}

func TestEveryFaultIsCollected(t *testing.T) {
	cohort := mustList(t, tree{
		"participants.tsv": "participant_id\tgroup\nsub-1\tA\nsub-1\tC\nsub-2\tA\nsub-2\tA\nsub-3\tA\nsub-4\tA\nsub-5\nsub-9\tF\n",

		"sub-1/eeg/sub-1_eeg.edf":       "",
		"sub-2/eeg/sub-2_eeg.edf":       "->../../.git/annex/objects/x",
		"sub-3/eeg/sub-3_eeg.bdf":       "",
		"sub-3/eeg/sub-3_eeg.edf":       "",
		"sub-4/eeg/sub-4_eeg.edf":       "",
		"sub-4/eeg/sub-4_eeg.json":      "{\n\"SamplingFrequency\": 1,\n}",
		"sub-4/eeg/sub-4_events.tsv":    "onset\tvalue\n1\ta\nsoon\tb\n",
		"sub-4/eeg/sub-4_channels.tsv":  "name\tstatus\nCz\tnoisy\n",
		"sub-5/eeg/sub-1_eeg.edf":       "",
		"sub-6/eeg/sub-6_run-1_eeg.edf": "",
		"sub-6/eeg/sub-6_eeg.json":      `{"SamplingFrequency": -1}`,
		"sub-6/eeg/run-1_eeg.json":      `{}`,
		"sub-7/eeg/sub-7_eeg.fif":       "",
	}.root(), Selection{})
	wantProblems(t, cohort,
		`fatal participants.tsv:3: sub-1 is also in participants.tsv:2, with another "group"`,
		"fatal sub-2/eeg/sub-2_eeg.edf: this is a link to a file that is not here; in a DataLad",
		"warning participants.tsv:5: this row repeats participants.tsv:4",
		"fatal sub-3/eeg/sub-3_eeg.edf: this is another format or version of sub-3_eeg.bdf",
		"fatal sub-4/eeg/sub-4_eeg.json:3: this is not valid JSON",
		`fatal sub-4/eeg/sub-4_events.tsv:3: "soon" in column "onset" is not a finite number`,
		`fatal sub-4/eeg/sub-4_channels.tsv:2: status is "noisy"`,
		"fatal sub-5/eeg/sub-1_eeg.edf: it lies in the folder of sub-5",
		"fatal participants.tsv:8: this row has 1 cell",
		"fatal sub-6/eeg/sub-6_eeg.json: both this and run-1_eeg.json apply",
		`fatal sub-6/eeg/sub-6_eeg.json: SamplingFrequency is "-1"`,
		"warning participants.tsv: there is no row for sub-6",
		"warning sub-7/eeg/sub-7_eeg.fif: left out",
		"warning sub-7: this subject has no selected recording")
	equal(t, len(cohort.Absent), 1)
	equal(t, cohort.Absent[0].Values, []string{"sub-9", "", "", "sub-9", "F"})
}

func TestSelection(t *testing.T) {
	root := tree{
		"participants.tsv":                             "participant_id\nsub-1\nsub-2\n",
		"sub-1/ses-x/eeg/sub-1_ses-x_task-a_eeg.edf":   "",
		"sub-1/ses-x/eeg/sub-1_ses-x_task-b_eeg.edf":   "",
		"sub-2/ses-y/eeg/sub-2_ses-y_task-a_eeg.edf":   "",
		"sub-2/ses-y/func/sub-2_ses-y_task-c_bold.nii": "",
		"derivatives/clean/README":                     "",
	}.root()
	for want, selection := range map[string]Selection{
		"modality: the cohort has more than one; choose among eeg, fmri": {},
		"task: the cohort has more than one; choose among a, b":          {Modality: "eeg"},
		`task: no recording has "a"; choose among c`:                     {Modality: "fmri", Task: "a"},
		`sessions: no recording has "z"; choose among x, y`:              {Modality: "eeg", Sessions: []string{"x", "z"}},

		`derivatives: there is no folder ".." in derivatives; choose among clean`: {Derivatives: ".."},
		"derivatives: derivatives/clean holds no recordings":                      {Derivatives: "clean"},
	} {
		_, err := List(root, selection)
		if _, ok := errors.AsType[*settings.Problem](err); !ok || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	cohort := mustList(t, root, Selection{Modality: "eeg", Task: "task-a", Sessions: []string{"y"}})
	equal(t, column(cohort, "subject"), []string{"sub-2"})
	equal(t, cohort.Absent[0].Subject, "sub-1")
}

func TestSingleTakesOnlyItsOwnSidecars(t *testing.T) {
	root := tree{"one_bold.nii": "", "one_events.tsv": "onset\tvalue\n1\ta\n", "two_bold.nii": "", "one_b.edf": ""}.root()
	for name, events := range map[string]int{"one_bold.nii": 1, "two_bold.nii": 0, "one_b.edf": 0} {
		cohort := Single(root.Join(name))
		wantProblems(t, cohort)
		equal(t, column(cohort, "subject"), []string{name})
		equal(t, len(cohort.Members[0].Events), events)
	}
}
