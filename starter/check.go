package starter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/activities/intake"
	"github.com/lesionlab/lesionlab/models/study"
)

func (a *app) checkCommand() *cobra.Command {
	var overrides []string
	command := &cobra.Command{
		Use: "check STUDY|COHORT", Short: "Validate a study or cohort, list every problem in its files, and show the plan and what is already stored", Args: oneArgument,
		RunE: func(command *cobra.Command, arguments []string) error {
			return a.check(command.Context(), arguments[0], overrides)
		},
	}
	addSetFlag(command, &overrides)
	a.addStoreFlag(command)
	a.addOutputFlags(command)
	return command
}

func (a *app) check(ctx context.Context, path string, overrides []string) error {
	if !isStudyFile(path) {
		examined, err := a.examine(ctx, path, overrides)
		return a.checkCohort(examined, err)
	}
	checked, err := a.load(ctx, path, overrides)
	if unusable, found := errors.AsType[intake.Unusable](err); found {
		return a.checkCohort(unusable.Examined, err)
	} else if err != nil {
		return err
	}
	objects, err := a.openStore(ctx)
	if err != nil {
		return err
	}
	outlook, err := activities.NewLibrary(objects, a.families).Survey(ctx, checked.Plan.Study, checked.Prepared)
	if err != nil {
		return err
	}
	var cohorts []cohortCheck
	for _, examined := range checked.Cohorts {
		if check := checkOf(examined); !slices.ContainsFunc(cohorts, func(other cohortCheck) bool { return reflect.DeepEqual(other, check) }) {
			cohorts = append(cohorts, check)
		}
	}
	if a.json {
		return printJSON(struct {
			Study   *study.Study          `json:"study"`
			Store   string                `json:"store"`
			Stages  []activities.Standing `json:"stages"`
			Last    bool                  `json:"last_round"`
			Cohorts []cohortCheck         `json:"cohorts,omitempty"`
		}{checked.Plan.Study, objects.Location(), outlook.Stages, outlook.Last, cohorts})
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s is valid.\n\n", printable(path))
	writeWrapped(&text, cell(checked.Plan.Arms[0].Profile.Methods))
	for _, check := range cohorts {
		check.write(&text)
	}
	arms := outlook.Plan.Arms
	if searcher := checked.Plan.Searcher; searcher != nil {
		text.WriteString("\n")
		writeWrapped(&text, cell(searcher.Describe()))
		fmt.Fprintf(&text, "Search budget: %d × %d = %d candidates at most, since repeats cost nothing.\n", len(searcher.Scopes), searcher.Budget, len(searcher.Scopes)*searcher.Budget)
		if !outlook.Last {
			arms = checked.Plan.Arms
		}
	}
	lines := [][]string{{"variant", "replicates", "conditions", "trial rows"}}
	for _, arm := range arms {
		lines = append(lines, []string{arm.Name, strconv.Itoa(arm.Replicates), strconv.Itoa(len(arm.Conditions)), fmt.Sprint(arm.TrialRows())})
	}
	text.WriteString("\n")
	writeTable(&text, lines)
	lines = [][]string{{"stage", "blocks", "stored", "to compute", "why"}}
	for _, standing := range outlook.Stages {
		lines = append(lines, []string{standing.Activity, strconv.Itoa(standing.Blocks), strconv.Itoa(standing.Stored), strconv.Itoa(standing.Blocks - standing.Stored), firstFew(standing.Why)})
	}
	text.WriteString("\n")
	writeTable(&text, lines)
	if !outlook.Last {
		text.WriteString("\nThis is the next round of work. Its results decide the levels or variants that follow.\n")
	}
	fmt.Fprintf(&text, "\nStore: %s\n", printable(objects.Location()))
	_, err = os.Stdout.WriteString(text.String())
	return err
}

func firstFew(reasons []string) string {
	const most = 3
	if len(reasons) > most {
		return fmt.Sprintf("%s; and %d more", strings.Join(reasons[:most], "; "), len(reasons)-most)
	}
	return strings.Join(reasons, "; ")
}

// checkCohort prints a cohort's problems as the result, even when they are also why the command fails.
func (a *app) checkCohort(examined *intake.Examined, err error) error {
	if examined == nil {
		return err
	} else if err != nil {
		err = badInput{errors.New(intake.Unusable{Examined: examined}.Error())}
	}
	if a.json {
		return cmp.Or(printJSON(struct {
			Cohorts []cohortCheck `json:"cohorts"`
		}{[]cohortCheck{checkOf(examined)}}), err)
	}
	var text strings.Builder
	checkOf(examined).write(&text)
	_, printErr := os.Stdout.WriteString(text.String())
	return cmp.Or(printErr, err)
}
