package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestVerifyRecomputesEverything(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	original := l.run("shapes.yaml")
	var verdict struct {
		outcome
		Verified bool
	}
	l.decode(l.start("verify", "--json", original.Out).succeeds(), &verdict)
	if !verdict.Verified {
		t.Error("it succeeds without saying verified")
	}
	l.wantSameResults(verdict.outcome, original)
	l.wantComputed(verdict.outcome, original.Blocks.Total)
}

func TestVerifyTakesInputsFromTheirFilesOrTheStore(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	out := l.run("shapes.yaml").Out
	elsewhere := l.withStore(t.TempDir())
	elsewhere.start("verify", out).succeeds()

	l.edit("patterns.csv", ",0.9,", ",0,")
	l.must(os.Remove(l.path("shapes.yaml")))
	l.start("verify", out).succeeds()
	elsewhere.start("verify", out).fails(2, `patterns\.csv is missing or has changed since the run`)
}

func TestVerifyNoticesTampering(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	original := l.run("shapes.yaml", "--out", "original")
	other := l.files(l.run("shapes.yaml", "--set", "seed=2").Out)
	files := l.files(original.Out)
	for _, c := range []struct{ file, content, complaint string }{
		{"trials.parquet", other["trials.parquet"], "the rows of trials.parquet are not the recomputed ones"},
		{"trials.parquet", files["trials.parquet"][:100], "trials.parquet cannot be read"},
		{"summary.csv", other["summary.csv"], "summary.csv is not the recomputed table"},
		{"summary.parquet", other["summary.parquet"], "summary.parquet is not as the run wrote it"},
		{"report.html", other["report.html"], "report.html is not as the run wrote it"},
		{"manifest.json", strings.Replace(files["manifest.json"], original.Digest, "0123", 1), "the manifest has results_sha256 0123"},
		{"manifest.json", strings.Replace(files["manifest.json"], `"seed": 1`, `"seed": 2`, 1), "but recomputing gives"},
	} {
		l.write("original/"+c.file, c.content)
		l.start("verify", "original").fails(1, "original does not verify: .*"+c.complaint)
		l.write("original/"+c.file, files[c.file])
	}
}
