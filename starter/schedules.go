package starter

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
)

type scheduleStanding struct {
	Name    string    `json:"name"`
	When    string    `json:"when"`
	State   string    `json:"state"`
	Started int       `json:"runs_started"`
	Last    time.Time `json:"last,omitzero"`
	Next    time.Time `json:"next,omitzero"`
}

func (a *app) listSchedules(ctx context.Context, schedules client.ScheduleClient, _ string) error {
	standings := []scheduleStanding{}
	entries, err := schedules.List(ctx, client.ScheduleListOptions{})
	for err == nil && entries.HasNext() {
		var entry *client.ScheduleListEntry
		if entry, err = entries.Next(); err != nil || !strings.HasPrefix(entry.ID, schedulePrefix) {
			continue
		}
		var described *client.ScheduleDescription // the listing lags behind it
		if described, err = schedules.GetHandle(ctx, entry.ID).Describe(ctx); err == nil {
			standings = append(standings, standingOfSchedule(entry.ID, described))
		} else if _, isDeleted := errors.AsType[*serviceerror.NotFound](err); isDeleted {
			err = nil
		}
	}
	if slices.SortFunc(standings, func(a, b scheduleStanding) int { return strings.Compare(a.Name, b.Name) }); err != nil {
		return err
	} else if a.json {
		return printJSON(standings)
	}
	lines := [][]string{{"name", "when", "state", "runs", "last", "next"}}
	for _, s := range standings {
		lines = append(lines, []string{s.Name, s.When, s.State, fmt.Sprint(s.Started), clock(s.Last), clock(s.Next)})
	}
	var text strings.Builder
	if len(standings) == 0 {
		text.WriteString("There are no schedules.\n")
	} else {
		writeTable(&text, lines)
	}
	_, err = os.Stdout.WriteString(text.String())
	return err
}

func standingOfSchedule(id string, described *client.ScheduleDescription) scheduleStanding {
	info := described.Info
	s := scheduleStanding{Name: strings.TrimPrefix(id, schedulePrefix), When: textOf(described.Memo.GetFields()["when"]), State: "waiting", Started: info.NumActions}
	if len(info.RecentActions) > 0 {
		s.Last = info.RecentActions[len(info.RecentActions)-1].ActualTime
	}
	if described.Schedule.State.Paused {
		s.State = "paused"
	} else if len(info.NextActionTimes) > 0 {
		s.Next = info.NextActionTimes[0]
	}
	if len(info.RunningWorkflows) > 0 {
		s.State = running
	}
	return s
}
