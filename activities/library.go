package activities

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/models/analysis"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/study"
)

// Library puts studies into a store and takes them and their results out again.
type Library struct {
	objects  *store.Store
	families []family.Family
	// recent spares each block the work of decoding its study and planning it again.
	recent    *lru.Cache[string, *openStudy]
	cohorts   *lru.Cache[string, *cohort.Cohort]
	measuring singleflight.Group
}

// NewLibrary returns a library that understands studies of these families.
func NewLibrary(objects *store.Store, families []family.Family) *Library {
	recent, _ := lru.New[string, *openStudy](8) // fails only for a size below 1
	cohorts, _ := lru.New[string, *cohort.Cohort](8)
	return &Library{objects: objects, families: families, recent: recent, cohorts: cohorts}
}

func (l *Library) ensure(ctx context.Context, key string, content []byte) error {
	if stored, err := l.has(ctx, key); stored || err != nil {
		return err
	}
	return l.objects.Save(ctx, key, content)
}

// has reports whether every object exists and passes its checksum.
func (l *Library) has(ctx context.Context, keys ...string) (bool, error) {
	for _, key := range keys {
		if _, err := l.objects.Load(ctx, key); store.Lacking(err) {
			return false, nil
		} else if err != nil {
			return false, err
		}
	}
	return true, nil
}

// need loads an object that an earlier stage has already saved or checked.
func (l *Library) need(ctx context.Context, key string) ([]byte, error) {
	content, err := l.objects.LoadCached(ctx, key)
	return content, lost(err)
}

// lost explains the absence of an object that an earlier stage has already saved or checked.
func lost(err error) error {
	if store.Lacking(err) {
		return store.MarkPermanent(fmt.Errorf("%w; it was lost during the run, and running the study again will restore it", err))
	}
	return err
}

func (l *Library) needTable(ctx context.Context, key string) (*dataset.Table, error) {
	content, err := l.need(ctx, key)
	if err != nil {
		return nil, err
	}
	table, err := dataset.Decode(content)
	if err == nil && table.Cohort != nil {
		l.attachSpikes(table.Cohort)
	}
	return table, fromModel(err)
}

func (l *Library) saveJSON(ctx context.Context, key string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return fromModel(err)
	}
	return l.objects.Save(ctx, key, content)
}

func (l *Library) loadJSON(ctx context.Context, key string, into any) error {
	content, err := l.objects.Load(ctx, key)
	if err != nil {
		return err
	}
	return fromModel(json.Unmarshal(content, into))
}

func (l *Library) needJSON(ctx context.Context, key string, into any) error {
	content, err := l.need(ctx, key)
	if err != nil {
		return err
	}
	return fromModel(json.Unmarshal(content, into))
}

// openStudy is a stored study, with its plan once the inputs are prepared.
type openStudy struct {
	*study.Study
	planning sync.Mutex
	rounds   *analysis.Rounds
	plan     *study.Plan
}

func (l *Library) open(ctx context.Context, key string) (*openStudy, error) {
	if opened, found := l.recent.Get(key); found {
		return opened, nil
	}
	submitted, restored, err := l.restore(ctx, key)
	if store.Lacking(err) {
		return nil, l.elsewhere()
	} else if err != nil {
		return nil, err
	}
	if own := Revisions(restored); submitted.Arch != runtime.GOARCH || !maps.Equal(own, submitted.Revisions) {
		return nil, fromModel(fmt.Errorf("the worker's algorithms (%s, %v) are not those that the study was started with (%s, %v); use one build for both",
			runtime.GOARCH, own, submitted.Arch, submitted.Revisions))
	}
	opened := &openStudy{Study: restored}
	l.recent.Add(key, opened)
	return opened, nil
}

// elsewhere explains why a worker cannot find what was submitted.
func (l *Library) elsewhere() error {
	return store.MarkPermanent(fmt.Errorf("the worker's store, %s, does not hold this study; give the run and its workers the same --store", l.objects.Location()))
}

func (l *Library) plan(ctx context.Context, key string) (*study.Plan, error) {
	opened, err := l.open(ctx, key)
	if err != nil {
		return nil, err
	}
	opened.planning.Lock()
	defer opened.planning.Unlock()
	if opened.plan != nil {
		return opened.plan, nil
	}
	prepared := map[string]*dataset.Table{}
	opened.rounds = analysis.NewRounds(opened.Study, prepared)
	for _, preparation := range opened.Preparations() {
		if prepared[preparation.Key], err = l.needTable(ctx, preparation.Key); err != nil {
			return nil, err
		}
	}
	if opened.plan, err = study.NewPlan(opened.Study, prepared); err != nil {
		return nil, errUnchecked
	}
	return opened.plan, nil
}

// errUnchecked stands in for messages about a user's data, which may quote it and so must not
// reach Temporal. The command that starts a study has already made the same checks.
var errUnchecked = store.MarkPermanent(errors.New("the study does not fit its data; lesionlab check says why"))
