package starter

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/activities/report"
	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/formats/recordings"
	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/deploy"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/study"
)

// score reads the new cases and fills in the batch's predictions.
func (a *app) score(ctx context.Context, batch *report.Batch, f predictFlags) error {
	schema := batch.Model.Schema
	allowed := strings.Fields("label classes modality task sessions space derivatives recorded_hz column_names tr_s decimal allow_exclusions")
	own := map[string]*string{}
	if batch.Model.Cohort == nil {
		allowed, own["subject"] = []string{"label", "subject", "decimal"}, &schema.Subject
	}
	if schema.Target != "" {
		allowed, own["target"] = append(allowed, "target"), &schema.Target
	}
	var assignments []string
	var namesAnswers string
	for _, assignment := range f.overrides {
		assignment = strings.TrimPrefix(assignment, "task.data.")
		key, value, _ := strings.Cut(assignment, "=")
		if key == "label" && schema.Target == "" || key == "target" {
			namesAnswers = assignment
		}
		switch {
		case !slices.Contains(allowed, key):
			return badInput{fmt.Errorf("--set %s: the model fixes how cases are prepared, so only these keys can be set: %s", key, strings.Join(allowed, ", "))}
		case own[key] != nil && value == "":
			return badInput{fmt.Errorf("--set %s: needs the name of a column", key)}
		case own[key] != nil:
			*own[key] = value
		default:
			assignments = append(assignments, assignment)
		}
	}
	if schema.Label != "" { // the last assignment to a key stands
		assignments = slices.Insert(assignments, 0, fmt.Sprintf("label=%q", schema.Label))
	}
	request, err := study.ParseRequest(f.data, assignments)
	if err != nil {
		return badInput{err}
	}
	if batch.Model.Cohort == nil {
		err = scoreTable(ctx, batch, request)
	} else {
		err = a.scoreRecordings(ctx, batch, request)
	}
	if err == nil && namesAnswers != "" && !slices.ContainsFunc(batch.Predictions, func(p deploy.Prediction) bool { return p.Answer != "" }) {
		return badInput{fmt.Errorf("--set %s: %s has no such column, or nothing in it that the model could predict", namesAnswers, f.data)}
	}
	return err
}

func scoreTable(ctx context.Context, batch *report.Batch, request *cohort.Request) error {
	m := batch.Model
	m.Schema.Label = request.Label
	path, err := files.Resolve(ctx, files.Local("."), string(request.Cohort))
	if err != nil {
		return blameInput(err)
	}
	if info, err := path.Stat(); err != nil {
		return blameInput(fmt.Errorf("%s: %w", path, err))
	} else if info.IsDir() || recordings.IsImage(path) {
		return badInput{fmt.Errorf("%s is not a table, and the model was trained on one", path)}
	}
	options := tables.ReadOptions{Text: m.Schema.TextColumns(), Decimal: cmp.Or(request.Decimal, m.Source().Decimal), Header: m.Source().Header}
	if options.Header == nil || *options.Header {
		options.Text = slices.DeleteFunc(options.Text, func(name string) bool {
			return (name == m.Schema.Label || name == m.Schema.Subject) && len(tables.NamesInHeader(path, name)) == 0
		})
	}
	table, err := tables.ReadFrom(path, options)
	if err != nil {
		return blameInput(err)
	}
	if batch.Predictions, err = activities.PredictTable(ctx, m, table); err != nil && ctx.Err() == nil {
		return badInput{fmt.Errorf("%s: %w", path, err)}
	}
	return err
}

func (a *app) scoreRecordings(ctx context.Context, batch *report.Batch, request *cohort.Request) (err error) {
	m := batch.Model
	if m.Schema.Target != "" {
		request.Columns = append(request.Columns, cohort.Column{Key: "target", Name: m.Schema.Target})
	}
	for _, covariate := range m.Schema.Covariates {
		request.Columns = slices.Compact(append(request.Columns, cohort.Column{Key: "covariates", Name: covariate.Column}))
	}
	examined, err := a.newExaminer(".").ExamineLike(ctx, request, m.Cohort)
	if err != nil {
		return blameNamedCohort(err)
	}
	if err := blameInput(examined.Admit()); err != nil {
		return err
	}
	var kept *store.Store
	if a.store != "" {
		if kept, err = a.openStore(ctx); err != nil {
			return err
		}
	}
	var unusable []recording.Problem
	if batch.Predictions, unusable, err = activities.PredictCohort(ctx, m, examined, kept); err != nil {
		return reveal(blameSetting(err), examined)
	}
	if examined.Roster.Problems = append(examined.Roster.Problems, unusable...); len(batch.Predictions) == 0 {
		examined.Cohort.Recordings = nil
	}
	batch.Problems = examined.Roster.Problems
	if trained := m.Source().Cohort.Derivatives; trained != "" && request.Derivatives == "" {
		batch.Problems = append(batch.Problems, recording.Problem{
			File: string(request.Cohort), Text: fmt.Sprintf("the model was trained on the derivatives %q; unless these were cleaned in the same way, --set derivatives", trained),
		})
	}
	return blameInput(examined.Admit())
}
