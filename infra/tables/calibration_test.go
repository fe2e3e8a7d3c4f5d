package tables

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestObservedSubjectsStayText(t *testing.T) {
	for content, want := range map[string]string{
		"ID;time;error\n007;1;0,1\n7;1;0,2\n":               "007 7",
		"Visits\n\nparticipant,failure_time\n1.50,3\nb,4\n": "1.50 b",
		"time,error\n1,0.1\n2,0.2\n":                        "1",
		"subject,time,error\n1,1,0.1\n2,1,inf\nc,1,0.1\n":   `:3: "inf" in column "error"`,
	} {
		path := filepath.Join(t.TempDir(), "visits.csv")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		observations, err := ReadObservations(path, "")
		if err != nil {
			if !strings.Contains(err.Error(), path+want) {
				t.Errorf("%q: got %v, want %s", content, err, want)
			}
			continue
		}
		var names []string
		for _, subject := range observations.Subjects {
			names = append(names, subject.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
}
