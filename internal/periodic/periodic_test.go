package periodic

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestStopEndsTheWorkUnderWayAndWaitsForIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		begun, ended := 0, 0
		stop := Start(t.Context(), time.Second, func(ctx context.Context) {
			if begun++; begun == 3 {
				<-ctx.Done()
				time.Sleep(time.Millisecond)
			}
			ended++
		})
		time.Sleep(3500 * time.Millisecond)
		stop()
		if begun != 3 || ended != 3 {
			t.Errorf("the work began %d times and ended %d times, want 3", begun, ended)
		}
	})
}
