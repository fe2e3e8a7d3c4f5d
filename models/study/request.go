package study

import (
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/settings"
)

// ParseRequest reads the keys of task.data from assignments alone, for a cohort that has no study
// yet.
func ParseRequest(path string, assignments []string) (*cohort.Request, error) {
	document, err := settings.Parse(path, []byte("{}"))
	if err == nil {
		document, _, err = override(document, assignments)
	}
	if err != nil {
		return nil, err
	}
	request := &cohort.Request{}
	if err = document.Decode("", request); err == nil {
		request.Cohort, err = settings.Path(path), request.Check()
	}
	return request, document.Locate(err)
}
