// Package deploy saves a classifier that was trained on everyone, and scores new cases with it.
package deploy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/klauspost/compress/gzip"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/novelty"
	"github.com/lesionlab/lesionlab/models/study"
)

// Notice goes with every model and every score.
const Notice = "A research model's score, not a diagnosis."

const (
	format  = "lesionlab-model"
	version = 1
	// Revision enters the key of a stored model. Raise it whenever this package or novelty changes a number.
	Revision = 1
	maxBytes = 4 << 30
)

// Model is the content of a model file, which is its JSON in gzip.
type Model struct {
	Format    string         `json:"format"`
	Version   int            `json:"version"`
	Notice    string         `json:"notice"`
	Revisions map[string]int `json:"revisions"`
	// Study has one variant, and Inputs its files, such as a cube's mask, with nil for the cases.
	Study  json.RawMessage `json:"study"`
	Inputs [][]byte        `json:"inputs"`
	// Cohort is the training cohort without its members, or nil for a table.
	Cohort *cohort.Cohort   `json:"cohort,omitempty"`
	Schema *classify.Schema `json:"schema"`
	// Cases counts those that it was trained on, and Seen holds their sorted fingerprints.
	Cases   int               `json:"cases"`
	Seen    []string          `json:"seen"`
	Novelty *novelty.Detector `json:"novelty,omitempty"`
	Signals *novelty.Signals  `json:"signals,omitempty"`
	State   json.RawMessage   `json:"state"`

	// Variant is restored from Study.
	Variant *study.Variant `json:"-"`
}

// Revisions returns those of the algorithms that a variant's scores depend on.
func Revisions(v *study.Variant, recorded bool) map[string]int {
	revisions := map[string]int{"model": Revision, "inputs": dataset.Revision, v.Family.Kind: v.Family.Revision}
	if recorded {
		revisions["recordings"] = cohort.Revision
	}
	return revisions
}

// Encode returns the model's file.
func (m *Model) Encode() ([]byte, error) {
	var file bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&file, gzip.BestSpeed) // the level is valid
	err := errors.Join(json.NewEncoder(packer).Encode(m), packer.Close())
	return file.Bytes(), err
}

// Decode reads a model's file, and refuses one that this build would score differently.
func Decode(file io.Reader, families []family.Family) (*Model, error) {
	unpacker, err := gzip.NewReader(file)
	if err != nil {
		return nil, errForeign
	}
	content, err := io.ReadAll(io.LimitReader(unpacker, maxBytes))
	if err != nil {
		return nil, fmt.Errorf("the model file is damaged (%w); copy it again, or run the study again", err)
	}
	m := &Model{}
	switch err := json.Unmarshal(content, m); {
	case m.Format != format:
		return nil, errForeign
	case m.Version != version:
		return nil, fmt.Errorf("the model file has version %d, but this build reads version %d", m.Version, version)
	case err != nil || m.Schema == nil:
		return nil, errors.Join(errMalformed, err)
	}
	restored, err := study.Restore(m.Study, families)
	if err != nil {
		return nil, fmt.Errorf("this build cannot read the model's settings: %w", err)
	}
	if len(restored.Variants) != 1 || len(m.Inputs) != len(restored.Variants[0].Inputs) {
		return nil, errMalformed
	}
	m.Variant = restored.Variants[0]
	own := Revisions(m.Variant, m.Cohort != nil)
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if own[name] != m.Revisions[name] {
			return nil, fmt.Errorf("the model was made with revision %d of the algorithm %q, and this build has revision %d, so its scores would be wrong; run the study again, or use the build that made it",
				m.Revisions[name], name, own[name])
		}
	}
	if _, deploys := m.Variant.Design.(family.Deployer); !deploys {
		return nil, errMalformed
	}
	return m, nil
}

var (
	errForeign   = errors.New("not a lesionlab model file")
	errMalformed = errors.New("the model file is not as lesionlab wrote it; run the study again")
)
