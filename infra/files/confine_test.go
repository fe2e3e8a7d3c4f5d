package files

import (
	"errors"
	"testing"

	"github.com/lesionlab/lesionlab/internal/testserver"
)

func TestAConfinedPathReachesOnlyItsFolders(t *testing.T) {
	testserver.Setenv(t, testserver.AWSEnv("http://"+testserver.Refused(t))...)
	cohort, err := Resolve(t.Context(), Confined("s3://bucket/cohort"), "s3://bucket/cohort")
	if err != nil || cohort.admit() != nil || cohort.Join("sub-1/a.edf").admit() != nil {
		t.Fatalf("the folder itself is refused, or %v", err)
	}
	outside := []Path{cohort.Dir(), cohort.Join("../other/a.edf"), Confined().Join("confine.go"), Confined("s3://").Join("confine.go")}
	for _, name := range []string{"../cohort2/a.edf", "s3://other/cohort/a.edf"} {
		path, err := Resolve(t.Context(), cohort, name)
		if outside = append(outside, path); err != nil {
			t.Fatal(err)
		}
	}
	for _, path := range outside {
		path, outage := path.Watched()
		_, openErr := path.Open()
		_, listErr := path.List()
		for _, err := range []error{openErr, listErr, path.Preload(""), outage()} {
			if !errors.Is(err, ErrOutside) {
				t.Errorf("%s gave %v", path, err)
			}
		}
	}
}
