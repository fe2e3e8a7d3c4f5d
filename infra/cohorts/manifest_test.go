package cohorts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/internal/testserver"
)

func manifestOf(content string) files.Path {
	return tree{"m.csv": content, "a.edf": "", "b.edf": "", "c.edf": "", "eeg/d.edf": "", "e.nii": ""}.root().Join("m.csv")
}

func TestManifestsAsPeopleSaveThem(t *testing.T) {
	for name, content := range map[string]string{
		"clean":       "path,subject,dose,rate_hz,bad\na.edf,007,1.10,487.5,\"Fp1, T3 O2\"\neeg/d.edf,8,NA,,\n",
		"spreadsheet": "\ufeffOur cohort;;;;;\r\n;;;;;\r\nPath;SUBJECT;dose;Rate (Hz);Bad;\r\n a.edf ;007;1.10;487,5;Fp1,T3,O2;\r\neeg\\d.edf;8;;;;\r\n;;;;;\r\n",
		"pandas":      "\tparticipant_id\tpath\tdose\trate_hz\tbad\n0\t007\t./a.edf\t1.10\t487.5\tFp1 T3 O2\n1\t8\teeg/d.edf\tn/a\tNaN\t\n",
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, IsManifest(manifestOf(content)), true)
			cohort := mustList(t, manifestOf(content), Selection{})
			wantProblems(t, cohort)
			equal(t, column(cohort, "dose"), []string{"1.10", ""})
			first, second := cohort.Members[0], cohort.Members[1]
			equal(t, []string{first.Subject, first.Path.String(), second.Path.String()}, []string{"007", "a.edf", "eeg/d.edf"})
			equal(t, []float64{first.Rate, second.Rate}, []float64{487.5, 0})
			equal(t, [][]string{first.Bad, second.Bad}, [][]string{{"Fp1", "T3", "O2"}, nil})
		})
	}
}

func TestManifestFaults(t *testing.T) {
	cohort := mustList(t, manifestOf(`path,subject,rate_hz
a.edf,P07,"1,000"
./a.edf,Q,0
b.edf,p7,fast
c.edf,,
gone.edf,R,
,S,
/data/a.edf,T,
eeg/d.edf,U,1,2
`), Selection{})
	wantProblems(t, cohort,
		`fatal m.csv:2: "1,000" in column "rate_hz" could have decimals or thousands`,
		"fatal m.csv:3: rate_hz is 0",
		`fatal m.csv:3: ./a.edf is also listed in m.csv:2, where subject is "P07" rather than "Q"`,
		`fatal m.csv:4: "fast" in column "rate_hz" is not a finite number`,
		`fatal m.csv:4: subject "p7" may be the same person as "P07" (m.csv:2)`,
		"fatal m.csv:5: the subject is missing",
		"fatal gone.edf: file does not exist (listed in m.csv:6)",
		"fatal m.csv:7: the path is empty",
		"fatal m.csv:8: /data/a.edf is a local path",
		"fatal m.csv:9: this row has 4 cells")

	for content, want := range map[string]string{
		"a.edf,1\n":                        "needs a header",
		"file,subject\na.edf,1\n":          "but this has file, subject",
		"path,subject\n":                   "no rows",
		"path,subject,Subject\na,1,2\n":    "could both be meant",
		"path,subject\na.edf,1\ne.nii,1\n": "modality: the cohort has more than one",
		"PK\x03\x04":                       "save the sheet as CSV",
	} {
		if _, err := List(manifestOf(content), Selection{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestOneFileUnderTwoSpellings(t *testing.T) {
	dir := t.TempDir()
	manifest := "path\tsubject\na.edf\tA\n" + filepath.Join(dir, "a.edf") + "\tA\n"
	for name, content := range map[string]string{"a.edf": "", "m.tsv": manifest} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	wantProblems(t, mustList(t, files.Local("m.tsv"), Selection{}), "fatal m.tsv:3: "+filepath.Join(dir, "a.edf")+" is also listed in m.tsv:2;")
}

func TestOtherFilesAreNoManifests(t *testing.T) {
	for _, content := range []string{"", "path,Cz\n1,2\n", "subject,participant_id\n1,2\n", "\x00\x01\xff", strings.Repeat("1,2\n", 100_000)} {
		equal(t, IsManifest(manifestOf(content)), false)
	}
}

func TestVolumes(t *testing.T) {
	withRuns, without := []Volume{{"rest", "0"}, {"run", "1"}}, []Volume{{"rest", ""}, {"run", ""}}
	for content, want := range map[string][]Volume{
		"rest 0\nrun 1\n":                         withRuns,
		"labels chunks\nrest 0\nrun 1\n":          withRuns,
		"Run,rt,Label\n0,1.5,rest\n1,2.5,run\n":   withRuns,
		"stimulus\trun\nrest\t0\nrun\t1\n":        withRuns,
		"rest\nrun\n":                             without,
		"label\nrest\nrun\n":                      without,
		"target 0\nrest 0\n":                      {{"target", "0"}, {"rest", "0"}},
		"target\ntarget\n":                        {{"target", ""}, {"target", ""}},
		"label\n\"left hand\"\n\"left foot\"\n":   {{"left hand", ""}, {"left foot", ""}},
		"label\nleft hand\nleft foot\nleft eye\n": nil,
		"left hand\nleft foot\n":                  nil,
		"1.5 2 face\n4.5 2 house\n":               nil,
		"start,length\n1,2\n":                     nil,
		"rest 0\nface\nrest 0\n":                  nil,
	} {
		root := tree{"m.csv": "path,subject,tr_s,events\ne.nii,1,2.5,v.txt\n", "e.nii": "", "v.txt": content}.root()
		member := mustList(t, root.Join("m.csv"), Selection{}).Members[0]
		equal(t, member.RepetitionTime, 2.5)
		equal(t, member.Volumes, want)
		equal(t, member.Problems != nil, want == nil)
	}
}

func TestHaxbyLabels(t *testing.T) {
	list := readEventsOrVolumes(reference(t, "labelled/haxby/slice/attributes_literal.txt"))
	labels, runs := map[string]int{}, map[string]int{}
	for _, volume := range list.volumes {
		labels[volume.Label]++
		runs[volume.Run]++
	}
	equal(t, []int{len(list.volumes), labels["rest"], labels["face"], len(runs), runs["11"]}, []int{1452, 588, 108, 12, 121})
	equal(t, len(readEventsOrVolumes(reference(t, "labelled/haxby/25mm/run01_events.tsv")).events), 8)
}

func FuzzTablesAndSidecars(f *testing.F) {
	// A manifest may name S3, which must stay on loopback.
	testserver.Setenv(f, testserver.AWSEnv("http://"+testserver.Refused(f))...)
	for _, seed := range []string{
		"path,subject,rate_hz,events,bad\na.edf,1,2.5,t.tsv,Cz\n", "onset\tduration\tvalue\n1\tn/a\tx\n", "label run\nrest 0\n",
		`{"SamplingFrequency": 1e3}`, "participant_id\tx\nsub-1\t2\n", "name;type;status\nCz;EEG;bad\n",
		"session_id,filename\nses-a,eeg/sub-1_ses-a_eeg.edf\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if strings.HasPrefix(content, "->") || strings.Contains(content, "://") {
			t.Skip()
		}
		all := tree{"a.edf": "", "sub-1/ses-a/eeg/sub-1_ses-a_eeg.edf": "", "m.csv": "path,subject,events\na.edf,1,t.tsv\n"}
		for _, name := range []string{
			"t.tsv", "participants.tsv", "eeg.json", "events.tsv", "channels.tsv", "sub-1/sub-1_sessions.tsv", "sub-1/sub-1_scans.tsv",
		} {
			all[name] = content
		}
		root := all.root()
		cohorts := []*Cohort{mustList(t, root, Selection{}), mustList(t, root.Join("m.csv"), Selection{})}
		IsManifest(root.Join("t.tsv"))
		if cohort, err := List(root.Join("t.tsv"), Selection{}); err == nil {
			cohorts = append(cohorts, cohort)
		}
		for _, cohort := range cohorts {
			for _, member := range append(cohort.Members, cohort.Absent...) {
				if len(member.Values) != len(cohort.Columns) || member.Rate != 0 && !isTiming(member.Rate) {
					t.Errorf("%+v does not fit %q", member, cohort.Columns)
				}
			}
		}
	})
}
