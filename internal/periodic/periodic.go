// Package periodic repeats work in the background, such as giving signs of life.
package periodic

import (
	"context"
	"sync"
	"time"
)

// Start does work after each interval until ctx ends or stop is called. Stop ends the context that
// work is given, and waits for it.
func Start(ctx context.Context, interval time.Duration, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var working sync.WaitGroup
	working.Go(func() {
		for ticks := time.Tick(interval); ; {
			select {
			case <-ticks:
				work(ctx)
			case <-ctx.Done():
				return
			}
		}
	})
	return func() {
		cancel()
		working.Wait()
	}
}
