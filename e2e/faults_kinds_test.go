//go:build unix

package e2e

import (
	"net/http"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/lesionlab/lesionlab/internal/testserver"
)

// faultKinds are injected while a write is held, and report whether they struck the running study.
var faultKinds = map[string]func(*fleet) bool{
	"killed worker":    (*fleet).killWorker,
	"paused worker":    (*fleet).pauseWorker,
	"killed starter":   (*fleet).killStarter,
	"Temporal restart": func(f *fleet) bool { f.hasRestartedTemporal = true; return f.restart(f.temporal) },
	"S3 restart":       func(f *fleet) bool { return f.restart(f.s3.Process) },
	"S3 error":         func(f *fleet) bool { return f.spoil("", testserver.Refusal, testserver.Throttling) },
	"S3 delay":         (*fleet).delay,
	"cut upload":       func(f *fleet) bool { return f.spoil(http.MethodPut, testserver.CutUpload) },
	"cut download":     func(f *fleet) bool { return f.spoil(http.MethodGet, testserver.CutDownload) },
	"lost answer":      func(f *fleet) bool { return f.spoil("", testserver.LostAnswer) },
}

const (
	longestTakeUp = 30 * time.Second
	// slowWrite keeps the other workers busy during a fault, so that a lost block must queue.
	slowWrite = time.Second
)

func (f *fleet) killWorker() bool {
	victim, killed := f.traffic.waiting(), time.Now()
	f.workers[victim].kill()
	blocks := f.blocksOn(f.workers[victim])
	f.traffic.release(slowWrite)
	f.startWorker(victim).says("worker ready")
	struck := false
	for _, block := range blocks {
		next := f.lastAttempt(block)
		if next.GetActivityTaskStartedEventAttributes().GetAttempt() == block.attempt { // its result was on its way
			continue
		}
		takeUp := next.GetEventTime().AsTime().Sub(killed).Round(100 * time.Millisecond)
		if takeUp <= 0 || takeUp > longestTakeUp {
			f.Errorf("%+v was taken up %v after its worker was killed, want at most %v", block, takeUp, longestTakeUp)
		}
		f.Logf("a block was taken up after %v", takeUp)
		f.takeUps, struck = append(f.takeUps, takeUp), true
	}
	return struck
}

// pauseWorker lets a worker return, with a write still to make, once its block has gone to another.
func (f *fleet) pauseWorker() bool {
	victim := f.traffic.waiting()
	paused := f.workers[victim]
	f.must(paused.command.Process.Signal(syscall.SIGSTOP))
	blocks := f.blocksOn(paused)
	f.traffic.cause(func(worker int, _ *http.Request) testserver.Mishap {
		if worker == victim {
			return testserver.Throttling
		}
		return testserver.NoMishap
	})
	f.traffic.release(slowWrite)
	for _, block := range blocks {
		f.until("the paused worker's block is taken up", func() bool { return f.hasMovedOn(block) })
	}
	f.traffic.cause(nil)
	f.must(paused.command.Process.Signal(syscall.SIGCONT))
	return len(blocks) > 0
}

func (f *fleet) killStarter() bool {
	f.starter.kill()
	f.startStudy()
	return true
}

// restart kills a server, and lets the workers go on without it for a while.
func (f *fleet) restart(server *testserver.Process) bool {
	server.Kill()
	f.traffic.release(slowWrite)
	time.Sleep(slowWrite + time.Duration(f.draws.IntN(2000))*time.Millisecond)
	f.must(server.Start())
	return true
}

// spoil gives the next requests of a method, or of any, these mishaps in turn.
func (f *fleet) spoil(method string, mishaps ...testserver.Mishap) bool {
	// More than the AWS SDK's own three attempts.
	count := int64(4 + f.draws.IntN(12))
	var seen atomic.Int64
	f.traffic.cause(func(_ int, r *http.Request) testserver.Mishap {
		if method == "" || r.Method == method {
			if n := seen.Add(1); n <= count {
				return mishaps[int(n)%len(mishaps)]
			}
		}
		return testserver.NoMishap
	})
	f.traffic.release(0)
	return f.starter.reaches(func() bool { return seen.Load() >= count })
}

// delay holds up the present requests, which later ones then overtake.
func (f *fleet) delay() bool {
	wait := time.Duration(2000+f.draws.IntN(3000)) * time.Millisecond
	var struck atomic.Bool
	f.traffic.cause(func(int, *http.Request) testserver.Mishap {
		struck.Store(true)
		time.Sleep(wait)
		return testserver.NoMishap
	})
	f.traffic.release(0)
	time.Sleep(wait / 2)
	return struck.Load()
}
