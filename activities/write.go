package activities

import (
	"bytes"
	"context"

	"github.com/lesionlab/lesionlab/activities/report"
	"github.com/lesionlab/lesionlab/models/results"
)

// WriteReport renders the findings as the report, its figures and the small tables.
func (a *Activities) WriteReport(ctx context.Context, block Block) (Done, error) {
	return a.run(ctx, block, func(block Block) (bool, error) {
		plan, err := a.library.plan(ctx, block.Plan)
		if err != nil {
			return false, err
		}
		keys := outputsOf(plan)
		if stored, err := a.library.has(ctx, keys.report); stored || err != nil {
			return false, err
		}
		return true, a.withMemory(ctx, findingsBytes(plan), func() error { return a.library.writeReport(ctx, keys) })
	})
}

func (l *Library) writeReport(ctx context.Context, keys outputKeys) error {
	var findings results.Findings
	if err := l.needJSON(ctx, keys.findings, &findings); err != nil {
		return err
	}
	files, err := report.Render(&findings)
	if err != nil {
		return fromModel(err)
	}
	for name, write := range tablesOf(&findings) {
		var table bytes.Buffer
		if err := write(&table, &findings); err != nil {
			return err
		}
		files[name] = table.Bytes()
	}
	return l.saveJSON(ctx, keys.report, files)
}
