package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryExampleIsValidAndRunsAsATemplate(t *testing.T) {
	t.Parallel()
	folder, err := filepath.Abs("../examples")
	if err != nil {
		t.Fatal(err)
	}
	examples, err := filepath.Glob(filepath.Join(folder, "*.yaml"))
	if err != nil || len(examples) == 0 {
		t.Fatalf("found %q, %v", examples, err)
	}
	for _, example := range examples {
		file := filepath.Base(example)
		t.Run(file, func(t *testing.T) {
			l := emptyLab(t)
			planned := l.pending(example)
			l.start("init", strings.TrimSuffix(file, ".yaml")).succeeds()
			if got := l.run(file); planned["Aggregate"] > 0 {
				l.wantComputed(got, total(planned))
			} else if got.Blocks.Computed <= total(planned) { // check foresees only the first of several rounds
				t.Errorf("blocks are %+v, want more computed than the first round's %v", got.Blocks, planned)
			}
			if removed := l.gc().Removed.Objects; removed > 0 {
				t.Errorf("gc removed %d objects of a kept run", removed)
			}
			if pending := l.pending(example); len(pending) > 0 {
				t.Errorf("the example is not the template's study: it still needs %v", pending)
			}
			if l.gc("--older-than-days=0"); len(l.files(l.store)) > 0 {
				t.Errorf("gc left %d objects that nobody needs", len(l.files(l.store)))
			}
		})
	}
}
