package recording

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestCanonical(t *testing.T) {
	for name, want := range map[string]string{
		"EEG Fp2-Ref": "Fp2", "EEG FP2-LE": "Fp2", "Fc5.": "FC5", "Cz..": "Cz", "RAW_TP9": "TP9", "FP1": "Fp1",
		"C3-A2": "C3", "C3:M2": "C3", "F3-(A1+A2)": "F3", "O1 - AVG": "O1", "afp3H": "AFp3h", "EEG A1-Ref": "A1",
		"T3": "T7", "t4": "T8", "EEG T5-REF": "P7", "T6": "P8",
		"EEG Fpz-Cz": "Fpz-Cz", "T3-T5": "T7-P7", "A1-A2": "A1-A2", "A1-T3": "A1-T7",
		" ECG ": "ECG", "POL $A1": "POL $A1", "Delta_TP9": "Delta_TP9", "C3-EOG": "C3-EOG", "C17": "C17", "EEG": "EEG", "": "",
	} {
		if got := Canonical(name); got != want || Canonical(got) != got {
			t.Errorf("Canonical(%q) = %q, want %q", name, got, want)
		}
	}
	for _, name := range []string{"A1", "M2", "Fpz-Cz", "ECG", "C7", "Tz", ""} {
		if IsScalp(name) {
			t.Errorf("%q passes for a scalp site", name)
		}
	}
}

func TestScalpSitesAreThoseOfTheTemplates(t *testing.T) {
	data := os.Getenv("LESIONLAB_REFERENCE_DATA")
	if data == "" {
		t.Skip("LESIONLAB_REFERENCE_DATA is not set")
	}
	seen := map[string]bool{}
	for _, table := range []string{"sphere_1005.tsv", "fsaverage_1005.tsv"} {
		content, err := os.ReadFile(filepath.Join(data, "templates", table))
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range slices.Collect(strings.Lines(string(content)))[1:] {
			name, _, _ := strings.Cut(line, "\t")
			if slices.Contains([]string{"LPA", "RPA", "NAS", "INI"}, name) {
				continue
			}
			if seen[name] = true; !IsScalp(name) || Canonical(strings.ToUpper(name)) != name {
				t.Errorf("%s: %q is not recognised", table, name)
			}
		}
	}
	if len(seen) != len(scalpSites()) {
		t.Errorf("the rule gives %d sites and the templates %d", len(scalpSites()), len(seen))
	}
}

func TestFind(t *testing.T) {
	header := Header{Channels: []Channel{{Name: "EEG T3-Ref"}, {Name: "C3-A1"}, {Name: "C3-A2"}, {Name: "ecg"}, {Name: "Fpz-Cz"}, {Name: "X"}, {Name: "X"}}}
	for name, want := range map[string]int{"T7": 0, "t3": 0, "C3-A2": 2, "ECG": 3, "EEG FPZ-CZ": 4} {
		if got, err := header.Find(name); got != want || err != nil {
			t.Errorf("Find(%q) = %d, %v, want %d", name, got, err, want)
		}
	}
	for name, want := range map[string]error{"C3": ErrAmbiguous, "X": ErrAmbiguous, "Fpz": ErrNoChannel} {
		if _, err := header.Find(name); !errors.Is(err, want) {
			t.Errorf("Find(%q) fails with %v, want %v", name, err, want)
		}
	}
}
