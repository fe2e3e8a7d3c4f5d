package starter

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/infra/store/open"
	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/worker"
)

func (a *app) verifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "verify DIR", Short: "Recompute a result from nothing but its inputs, and compare", Args: oneArgument,
		RunE: func(command *cobra.Command, arguments []string) error {
			return a.verify(command.Context(), arguments[0])
		},
	}
	a.addStoreFlag(command)
	a.addOutputFlags(command)
	return command
}

func (a *app) verify(ctx context.Context, dir string) error {
	recorded, err := readManifest(dir)
	if err != nil {
		return err
	}
	original, err := a.reload(ctx, dir, recorded)
	if err != nil {
		return err
	}
	// An empty store guarantees that no computed stage is reused.
	scratch, err := os.MkdirTemp("", "lesionlab-verify-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	objects, err := open.Store(ctx, scratch)
	if err != nil {
		return err
	}
	a.cluster = cluster{taskQueue: worker.DefaultTaskQueue}
	fresh, _, err := a.execute(ctx, original, objects, false)
	if err != nil {
		return err
	}
	differences := compare(dir, recorded, fresh)
	if a.json {
		err = printJSON(struct {
			Verified    bool             `json:"verified"`
			Digest      string           `json:"results_sha256"`
			Blocks      activities.Tally `json:"blocks"`
			Differences []string         `json:"differences"`
		}{len(differences) == 0, fresh.Findings.Digest, fresh.blocks, differences})
	} else if len(differences) == 0 {
		_, err = fmt.Printf("Verified: %s computed afresh give the results in %s.\nresults_sha256: %s\n", counted(fresh.blocks.Computed, "block"), printable(dir), recorded.Digest)
	}
	if len(differences) > 0 {
		return fmt.Errorf("%s does not verify: %s", dir, strings.Join(differences, "; "))
	}
	return err
}

// compare lists how a results folder differs from the same study computed afresh.
func compare(dir string, recorded *manifest, fresh *finished) []string {
	differences := []string{}
	if recorded.Digest != fresh.Findings.Digest {
		differences = append(differences, fmt.Sprintf("the manifest has results_sha256 %s, but recomputing gives %s", recorded.Digest, fresh.Findings.Digest))
	}
	if digest, err := digestOfTrials(filepath.Join(dir, activities.TrialsFile)); err != nil {
		differences = append(differences, fmt.Sprintf("%s cannot be read: %v", activities.TrialsFile, err))
	} else if digest != fresh.Findings.Digest {
		differences = append(differences, "the rows of "+activities.TrialsFile+" are not the recomputed ones")
	}
	for _, name := range slices.Sorted(maps.Keys(fresh.Files)) {
		if filepath.Ext(name) != ".csv" {
			continue // other files may change in looks between versions
		}
		if content, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !bytes.Equal(content, fresh.Files[name]) {
			differences = append(differences, name+" is not the recomputed table")
		}
	}
	if len(differences) == 0 {
		return alteredFiles(dir, recorded)
	}
	if now := activities.Revisions(fresh.Study); recorded.Versions.Arch != runtime.GOARCH || !maps.Equal(now, recorded.Versions.Revisions) {
		differences = append(differences, fmt.Sprintf("it was made by other algorithms (%s, %v) than this build's (%s, %v)", recorded.Versions.Arch, recorded.Versions.Revisions, runtime.GOARCH, now))
	}
	return differences
}

// alteredFiles covers the files that recomputing cannot vouch for.
func alteredFiles(dir string, recorded *manifest) []string {
	altered := []string{}
	for _, name := range slices.Sorted(maps.Keys(recorded.FileDigests)) {
		if content, err := fs.ReadFile(os.DirFS(dir), name); err != nil || study.Digest(content) != recorded.FileDigests[name] {
			altered = append(altered, name+" is not as the run wrote it")
		}
	}
	return altered
}

func digestOfTrials(path string) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	digest := results.NewDigest()
	err = tables.ReadTrials(bytes.NewReader(content), int64(len(content)), func(series results.Series) error {
		digest.Add(series)
		return nil
	})
	return digest.String(), err
}
