package starter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	common "go.temporal.io/api/common/v1"
	enums "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	sdk "go.temporal.io/sdk/temporal"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/workflows"
)

// schedulePrefix sets these schedules apart from a namespace's others.
const schedulePrefix = "lesionlab-"

type scheduleFlags struct {
	name, cron, zone string
	every            time.Duration
	overrides        []string
}

func (a *app) scheduleCommand() *cobra.Command {
	group := &cobra.Command{
		Use: "schedule", Short: "Run a study on a cluster again and again, as its cohort grows", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	add := func(use, short string, do func(ctx context.Context, schedules client.ScheduleClient, argument string) error) *cobra.Command {
		command := &cobra.Command{Use: use, Short: short, Args: oneArgument, RunE: func(command *cobra.Command, arguments []string) error {
			engine, err := a.dial(command.Context())
			if err != nil {
				return err
			}
			defer engine.Close()
			return do(command.Context(), engine.ScheduleClient(), strings.Join(arguments, ""))
		}}
		a.addStoreFlag(command)
		a.addClusterFlags(command, clusterHelp)
		a.addOutputFlags(command)
		group.AddCommand(command)
		return command
	}
	var f scheduleFlags
	create := add("create STUDY", "Check a study, and schedule it", func(ctx context.Context, schedules client.ScheduleClient, path string) error {
		return a.createSchedule(ctx, schedules, path, f)
	})
	create.Example = "  lesionlab schedule create validation.yaml --cron '0 2 * * MON' --time-zone Europe/London\n  lesionlab schedule create validation.yaml --every 24h"
	create.Flags().StringVar(&f.name, "name", "", "what to call the schedule (default: the study's name)")
	create.Flags().StringVar(&f.cron, "cron", "", "when to run, as minute, hour, day, month and weekday")
	create.Flags().StringVar(&f.zone, "time-zone", "UTC", "the time zone of --cron")
	create.Flags().DurationVar(&f.every, "every", 0, "how often to run, such as 12h")
	create.MarkFlagsOneRequired("cron", "every")
	create.MarkFlagsMutuallyExclusive("cron", "every")
	addSetFlag(create, &f.overrides)
	add("list", "List the schedules", a.listSchedules).Args = cobra.NoArgs
	add("pause NAME", "Start no more runs for now", a.onSchedule("paused", func(ctx context.Context, handle client.ScheduleHandle) error {
		return handle.Pause(ctx, client.SchedulePauseOptions{})
	}))
	add("resume NAME", "End a pause", a.onSchedule("resumed", func(ctx context.Context, handle client.ScheduleHandle) error {
		return handle.Unpause(ctx, client.ScheduleUnpauseOptions{})
	}))
	add("trigger NAME", "Start a run now, or after the one under way", a.onSchedule("triggered", func(ctx context.Context, handle client.ScheduleHandle) error {
		return handle.Trigger(ctx, client.ScheduleTriggerOptions{})
	}))
	add("delete NAME", "Remove a schedule, and keep its runs", a.onSchedule("deleted", a.deleteSchedule))
	return group
}

func (a *app) createSchedule(ctx context.Context, schedules client.ScheduleClient, path string, f scheduleFlags) error {
	spec := client.ScheduleSpec{CronExpressions: []string{f.cron}, TimeZoneName: f.zone}
	if f.cron == "" {
		if spec = (client.ScheduleSpec{Intervals: []client.ScheduleIntervalSpec{{Every: f.every}}}); f.every < time.Second {
			return badInput{fmt.Errorf("--every %v: must be at least 1s", f.every)}
		}
	}
	source, parsed, err := a.parse(path, f.overrides)
	if err != nil {
		return err
	}
	name := cmp.Or(f.name, folderName(parsed.Name))
	if name != folderName(name) {
		return badInput{fmt.Errorf("--name %q: use up to 60 letters, digits, dots and dashes, as in %s", name, folderName(name))}
	}
	objects, err := a.openStore(ctx)
	if err != nil {
		return err
	}
	schedule, err := activities.NewSchedule(ctx, name, source, parsed, a.newExaminer("."), readerIn(filepath.Dir(path)))
	if err != nil {
		return blameInput(err)
	}
	key, err := activities.NewLibrary(objects, a.families).SaveSchedule(ctx, schedule)
	if err != nil {
		return err
	}
	when := f.cron + " " + f.zone
	if f.cron == "" {
		when = "every " + f.every.String()
	}
	_, err = schedules.Create(ctx, client.ScheduleOptions{
		ID: schedulePrefix + name, Spec: spec, Memo: map[string]any{"when": when},
		// One late run stands for all that were missed, since each reads the cohort as it then is.
		Overlap: enums.SCHEDULE_OVERLAP_POLICY_BUFFER_ONE,
		Action:  &client.ScheduleWorkflowAction{ID: schedulePrefix + name, Workflow: workflows.Scheduled, Args: []any{key}, TaskQueue: a.cluster.taskQueue},
	})
	if errors.Is(err, sdk.ErrScheduleAlreadyRunning) {
		return badInput{errors.Join(fmt.Errorf("there is already a schedule called %s; delete it, or give this one a --name", name), objects.Delete(ctx, key))}
	} else if refusal, isRefused := errors.AsType[*serviceerror.InvalidArgument](err); isRefused {
		return badInput{errors.Join(fmt.Errorf("cannot schedule %q: %w", when, refusal), objects.Delete(ctx, key))}
	} else if err != nil {
		return err
	}
	return a.sayOfSchedule(name, "created")
}

// onSchedule returns a command that acts on one schedule.
func (a *app) onSchedule(done string, act func(context.Context, client.ScheduleHandle) error) func(context.Context, client.ScheduleClient, string) error {
	return func(ctx context.Context, schedules client.ScheduleClient, name string) error {
		err := act(ctx, schedules.GetHandle(ctx, schedulePrefix+name))
		if _, isAbsent := errors.AsType[*serviceerror.NotFound](err); isAbsent {
			return badInput{fmt.Errorf("there is no schedule called %q; lesionlab schedule list shows them", name)}
		} else if err != nil {
			return err
		}
		return a.sayOfSchedule(name, done)
	}
}

func (a *app) sayOfSchedule(name, done string) error {
	if a.json {
		return printJSON(map[string]string{"name": name, "done": done})
	}
	_, err := fmt.Printf("Schedule %s %s. Its runs appear in lesionlab list.\n", cell(name), done)
	return err
}

func (a *app) deleteSchedule(ctx context.Context, handle client.ScheduleHandle) error {
	described, err := handle.Describe(ctx)
	if err != nil {
		return err
	}
	objects, err := a.readStore(ctx)
	if err != nil {
		return err
	}
	if err := handle.Delete(ctx); err != nil {
		return err
	}
	action, _ := described.Schedule.Action.(*client.ScheduleWorkflowAction)
	if action == nil || len(action.Args) == 0 {
		return nil
	}
	payload, _ := action.Args[0].(*common.Payload)
	if key := textOf(payload); strings.HasPrefix(key, "schedules/") {
		return objects.Delete(ctx, key)
	}
	return nil
}

// textOf returns the string in a payload, or nothing if someone has put something else there.
func textOf(payload *common.Payload) (text string) {
	_ = converter.GetDefaultDataConverter().FromPayload(payload, &text)
	return text
}
