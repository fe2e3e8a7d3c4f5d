package intake

import (
	"path"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/infra/cohorts"
	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/formats/recordings"
)

// plainFolder lists the recordings that lie directly in a folder, each as a subject of its own. It
// returns nil if there are none, or if the folder is BIDS. Text counts only where nothing else does,
// since beside other recordings it is likely to be notes.
func plainFolder(folder files.Path) *cohorts.Cohort {
	entries, _ := folder.List() // listing it as BIDS reports the error
	found := map[bool][]files.Path{}
	for _, entry := range entries {
		name, file := entry.Name(), folder.Join(entry.Name())
		switch {
		case entry.IsDir() && strings.HasPrefix(name, "sub-") || name == "dataset_description.json":
			return nil
		case entry.IsDir() || strings.HasPrefix(name, ".") || strings.EqualFold(path.Ext(name), ".img"):
		case recordings.IsImage(file) || slices.Contains([]string{".edf", ".bdf", ".rec", ".vhdr", ".set"}, strings.ToLower(path.Ext(name))):
			found[false] = append(found[false], file)
		case recordings.IsText(file) && !cohorts.IsManifest(file):
			found[true] = append(found[true], file)
		}
	}
	var listed *cohorts.Cohort
	for _, file := range found[len(found[false]) == 0] {
		if single := cohorts.Single(file); listed == nil {
			listed = single
		} else {
			listed.Members = append(listed.Members, single.Members...)
		}
	}
	return listed
}
