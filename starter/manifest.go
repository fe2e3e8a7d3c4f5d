package starter

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/infra/outdir"
	"github.com/lesionlab/lesionlab/models/study"
)

const manifestFormat = 1

// manifest records how a results folder came about.
type manifest struct {
	Format int `json:"format"`
	outdir.Owner
	Digest string `json:"results_sha256"`
	// FileDigests covers every file but the manifest.
	FileDigests map[string]string `json:"files_sha256"`
	Blocks      activities.Tally  `json:"blocks"`
	Versions    versions          `json:"versions"`
	// StudyFolder is what the study's paths are relative to, itself relative to the results folder.
	StudyFolder string          `json:"study_folder"`
	Inputs      []inputRecord   `json:"inputs"`
	Study       json.RawMessage `json:"study"`
}

type versions struct {
	Lesionlab string `json:"lesionlab"`
	Go        string `json:"go"`
	activities.Algorithms
}

type inputRecord struct {
	Key    string `json:"key"`
	Path   string `json:"path"`
	Digest string `json:"sha256"`
}

// release is set by .ci/release.
var release string

// version is the release's, or else that of the module, which go install records.
func version() string {
	if release != "" {
		return release
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}

// publish writes a finished study's files, with their manifest, to dir.
func publish(dir, studyFolder string, result *finished) error {
	m := manifest{
		Format: manifestFormat, Digest: result.Findings.Digest, Blocks: result.blocks, Inputs: []inputRecord{},
		Versions:    versions{version(), runtime.Version(), result.Algorithms},
		StudyFolder: relativeTo(dir, studyFolder),
	}
	for _, variant := range result.Study.Variants {
		for i, input := range variant.Design.Inputs() {
			if record := (inputRecord{input.Key, input.Source.Path(), variant.Inputs[i]}); !slices.Contains(m.Inputs, record) {
				m.Inputs = append(m.Inputs, record)
			}
		}
	}
	m.FileDigests = map[string]string{}
	for name, content := range result.Files {
		m.FileDigests[name] = study.Digest(content)
	}
	files := maps.Clone(result.Files)
	files[outdir.Manifest] = nil
	m.Owner = outdir.Owner{Name: result.Study.Name, Files: slices.Sorted(maps.Keys(files))}
	var err error
	if m.Study, err = json.Marshal(result.Study); err != nil {
		return err
	}
	if files[outdir.Manifest], err = indented(m); err != nil {
		return err
	}
	return outdir.Write(dir, m.Name, files)
}

// relativeTo keeps a path valid when a project is moved whole, where that is possible.
func relativeTo(base, path string) string {
	base, _ = filepath.Abs(base) // fails only without a working directory, and then so does Rel
	absolute, _ := filepath.Abs(path)
	if relative, err := filepath.Rel(base, absolute); err == nil {
		return filepath.ToSlash(relative)
	}
	return absolute
}

func readManifest(dir string) (*manifest, error) {
	path := filepath.Join(dir, outdir.Manifest)
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, badInput{fmt.Errorf("%s is not a results folder: %w", dir, err)}
	}
	var m manifest
	if err := json.Unmarshal(content, &m); err != nil {
		return nil, badInput{fmt.Errorf("%s: not a lesionlab manifest: %w", path, err)}
	}
	if m.Format != manifestFormat {
		return nil, badInput{fmt.Errorf("%s has format %d, but this version reads format %d", path, m.Format, manifestFormat)}
	}
	return &m, nil
}
