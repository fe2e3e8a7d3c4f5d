package worker

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"go.temporal.io/sdk/client"
)

// Poller is a worker as its cluster knows it.
type Poller struct {
	Process, Build string
	Slots          int
}

const identityFormat = "%s build=%s slots=%d"

func identity(build string, slots int) string {
	host, _ := os.Hostname() // the process ID alone will do
	return fmt.Sprintf(identityFormat, fmt.Sprintf("%d@%s", os.Getpid(), strings.ReplaceAll(host, " ", "-")), build, slots)
}

// Pollers lists the workers that have lately polled a queue. One that has just died is still among them.
func Pollers(ctx context.Context, temporal client.Client, queue string) ([]Poller, error) {
	const longestPoll = 75 * time.Second
	// The plain description covers only one of a queue's partitions.
	described, err := temporal.DescribeTaskQueueEnhanced(ctx, client.DescribeTaskQueueEnhancedOptions{TaskQueue: queue, ReportPollers: true})
	var pollers []Poller
	seen := map[string]bool{}
	for _, version := range described.VersionsInfo {
		for _, kind := range version.TypesInfo {
			for _, info := range kind.Pollers {
				var p Poller
				_, err := fmt.Sscanf(info.Identity, identityFormat, &p.Process, &p.Build, &p.Slots)
				if err == nil && !seen[info.Identity] && time.Since(info.LastAccessTime) < longestPoll {
					pollers, seen[info.Identity] = append(pollers, p), true
				}
			}
		}
	}
	return pollers, err
}

// windowFor keeps a block waiting for each slot, so that none idles while a workflow decides.
func windowFor(slots int) int { return 2*slots + 2 }

// fleetWindow returns a function that gives the window for all workers of a queue, asking now and then.
func fleetWindow(temporal client.Client, queue string, ownSlots int) func() int {
	var asking sync.Mutex
	var asked time.Time
	slots := ownSlots
	return func() int {
		asking.Lock()
		defer asking.Unlock()
		if time.Since(asked) > 5*time.Second {
			ctx, cancel := context.WithTimeout(context.Background(), time.Second)
			defer cancel()
			if pollers, err := Pollers(ctx, temporal, queue); err == nil { // or else the last answer stands
				slots = 0
				for _, p := range pollers {
					slots += p.Slots
				}
			}
			asked = time.Now()
		}
		return windowFor(max(slots, ownSlots))
	}
}
