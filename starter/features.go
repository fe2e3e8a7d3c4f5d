package starter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/activities/intake"
	"github.com/lesionlab/lesionlab/infra/outdir"
	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/study"
)

// exportFeatures writes what a variant's final classifier sees of each case.
func (a *app) exportFeatures(ctx context.Context, library *activities.Library, arm *study.Arm, cohorts []*intake.Examined, path string, force bool) error {
	table := &tables.Features{}
	write := map[string]func(io.Writer) error{".csv": table.WriteCSV, ".parquet": table.WriteParquet}[strings.ToLower(filepath.Ext(path))]
	if write == nil {
		return badInput{fmt.Errorf("--out %s: features are written to a file that ends in .csv or .parquet", path)}
	}
	if err := outdir.CheckFile(path, force); err != nil {
		return err
	}
	final, err := library.Features(ctx, arm)
	if errors.Is(err, activities.ErrNoFeatures) {
		return badInput{fmt.Errorf("--features: %w", err)}
	} else if err != nil {
		return err
	}
	table.Header, table.Text, table.Numbers = append([]string{"subject", "recording", "label"}, final.Names...), namesOfCases(arm, cohorts), final.Features
	if err := outdir.WriteFile(path, force, write); err != nil {
		return err
	}
	if a.json {
		return printJSON(map[string]any{"file": path, "variant": arm.Name, "cases": len(table.Text), "features": len(final.Names)})
	}
	_, err = fmt.Print(printable(fmt.Sprintf("Wrote %s: variant %s, %s of %s.\n", path, arm.Name, counted(len(final.Names), "feature"), counted(len(table.Text), "case"))))
	return err
}

// namesOfCases returns each case's subject, its recording or row number, and its label or number.
func namesOfCases(arm *study.Arm, cohorts []*intake.Examined) (names [][]string) {
	cases := arm.Cases()
	var entries []cohort.Entry
	for _, e := range cohorts {
		if cases.Recorded != nil && slices.EqualFunc(e.Cohort.Recordings, cases.Recorded.Recordings, func(a, b cohort.Recording) bool { return a.Signal == b.Signal }) {
			entries = e.Roster.Entries
		}
	}
	for row := range cases.Rows() {
		subject, sample, label := cases.Person(row), strconv.Itoa(row+1), cases.Classes.Names[cases.Classes.Of[row]]
		if c := cases.Recorded; c != nil {
			entry := entries[c.Cases[row].Recording]
			subject, sample = entry.Subject, activities.SampleName(c, entry, c.Cases[row])
		}
		if cases.Targets != nil {
			label = settings.Number(cases.Targets[row])
		}
		names = append(names, []string{subject, sample, label})
	}
	return names
}
