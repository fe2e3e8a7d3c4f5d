//go:build unix

package e2e

import (
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lesionlab/lesionlab/internal/testserver"
)

// traffic decides what becomes of the requests that a fleet's workers send to S3.
type traffic struct {
	lock sync.Mutex
	// So many more writes may pass, each after a pause. The later ones are held.
	allowed int
	pause   time.Duration
	// held has the worker's number for each write that waits.
	held []int
	// trouble, if there is any, is asked about each request that passes.
	trouble func(worker int, r *http.Request) testserver.Mishap
}

func (t *traffic) holdAfter(writes int) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.allowed, t.pause, t.trouble = writes, 0, nil
}

// release lets every write pass. A pause makes the study last without using the processor.
func (t *traffic) release(pause time.Duration) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.allowed, t.pause = math.MaxInt, pause
}

func (t *traffic) cause(trouble func(worker int, r *http.Request) testserver.Mishap) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.trouble = trouble
}

// waiting returns the worker whose write was held last, or -1 while writes pass.
func (t *traffic) waiting() int {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.allowed > 0 || len(t.held) == 0 {
		return -1
	}
	return t.held[len(t.held)-1]
}

func (t *traffic) decide(worker int, r *http.Request) testserver.Mishap {
	if strings.Contains(r.URL.Path, "/probe-") { // a worker is starting
		return testserver.NoMishap
	}
	if r.Method == http.MethodPut {
		time.Sleep(t.admit(worker, r))
	}
	t.lock.Lock()
	trouble := t.trouble
	t.lock.Unlock()
	if trouble == nil {
		return testserver.NoMishap
	}
	return trouble(worker, r)
}

// admit holds a write until it may pass or its sender has gone.
func (t *traffic) admit(worker int, r *http.Request) (pause time.Duration) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.held = append(t.held, worker)
	for t.allowed <= 0 && r.Context().Err() == nil {
		t.lock.Unlock()
		time.Sleep(20 * time.Millisecond)
		t.lock.Lock()
	}
	i := slices.Index(t.held, worker)
	t.held, t.allowed = slices.Delete(t.held, i, i+1), t.allowed-1
	return t.pause
}
