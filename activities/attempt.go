package activities

import (
	"context"
	"errors"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/internal/guard"
	"github.com/lesionlab/lesionlab/internal/periodic"
	"github.com/lesionlab/lesionlab/models/settings"
)

// attempt does an activity's work, and sends heartbeats meanwhile.
func attempt(ctx context.Context, work func() error) error {
	stop := periodic.Start(ctx, HeartbeatInterval, func(context.Context) { activity.RecordHeartbeat(ctx) })
	defer stop()
	return classify(guard.Run(work))
}

// BadSetting is the type of a failure that only running could reveal, and that the study's
// settings must cure.
const BadSetting = "BadSetting"

// classify stops Temporal from retrying what cannot succeed. That type must be outermost.
func classify(err error) error {
	if _, isSetting := errors.AsType[*settings.Problem](err); isSetting {
		return temporal.NewNonRetryableApplicationError(err.Error(), BadSetting, nil)
	}
	if panicked, ok := errors.AsType[*guard.Panic](err); ok {
		return temporal.NewNonRetryableApplicationError(err.Error(), "Panic", nil, panicked.Stack)
	}
	if store.Permanent(err) {
		return temporal.NewNonRetryableApplicationError(err.Error(), "Permanent", nil)
	}
	return err
}

// fromModel marks a model's error as permanent, since the same work would fail in the same way.
func fromModel(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return store.MarkPermanent(err)
}
