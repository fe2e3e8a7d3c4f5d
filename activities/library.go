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

	"github.com/lesionlab/lesionlab/activities/report"
	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/models/analysis"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/models/trial"
)

// Library puts studies into a store and takes them and their results out again.
type Library struct {
	objects  *store.Store
	families []family.Family
	// recent spares each block the work of decoding its study and planning it again.
	recent  *lru.Cache[string, *openStudy]
	cohorts *lru.Cache[string, *cohort.Cohort]
}

// NewLibrary returns a library that understands studies of these families.
func NewLibrary(objects *store.Store, families []family.Family) *Library {
	recent, _ := lru.New[string, *openStudy](8) // fails only for a size below 1
	cohorts, _ := lru.New[string, *cohort.Cohort](8)
	return &Library{objects, families, recent, cohorts}
}

// submission is the object that a plan's key names. Every other key of a run follows from it.
type submission struct {
	Arch      string          `json:"arch"`
	Revisions map[string]int  `json:"revisions"`
	Study     json.RawMessage `json:"study"`
}

// Revisions returns the revision of each algorithm that the study's results depend on.
func Revisions(s *study.Study) map[string]int {
	revisions := map[string]int{"inputs": dataset.Revision, "trials": trial.Revision, "analysis": analysis.Revision, "report": report.Revision}
	for _, variant := range s.Variants {
		if revisions[variant.Family.Kind] = variant.Family.Revision; variant.Roster != "" {
			revisions["recordings"] = cohort.Revision
		}
	}
	return revisions
}

// Submit stores a study with its encoded inputs, which are keyed by digest, and returns the key
// of its plan. From then on workers need nothing but the store.
func (l *Library) Submit(ctx context.Context, s *study.Study, inputs map[string][]byte) (string, error) {
	if err := l.SaveInputs(ctx, inputs); err != nil {
		return "", err
	}
	resolved, err := json.Marshal(s)
	if err != nil {
		return "", err
	}
	content, err := json.Marshal(submission{runtime.GOARCH, Revisions(s), resolved})
	if err != nil {
		return "", err
	}
	key := study.Key("plans", study.Digest(content))
	return key, l.ensure(ctx, key, content)
}

// SaveInputs stores encoded inputs, which are keyed by digest.
func (l *Library) SaveInputs(ctx context.Context, inputs map[string][]byte) error {
	for digest, content := range inputs {
		if err := l.ensure(ctx, study.InputKey(digest), content); err != nil {
			return err
		}
	}
	return nil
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
	content, err := l.objects.Load(ctx, key)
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
	content, err := l.objects.Load(ctx, key)
	if store.Lacking(err) {
		return nil, store.MarkPermanent(fmt.Errorf("the worker's store, %s, does not hold this study; give the run and its workers the same --store", l.objects.Location()))
	} else if err != nil {
		return nil, err
	}
	var submitted submission
	if err := json.Unmarshal(content, &submitted); err != nil {
		return nil, fromModel(err)
	}
	restored, err := study.Restore(submitted.Study, l.families)
	if err != nil {
		return nil, fromModel(fmt.Errorf("the worker cannot read this study, so it is probably another version: %w", err))
	}
	if own := Revisions(restored); submitted.Arch != runtime.GOARCH || !maps.Equal(own, submitted.Revisions) {
		return nil, fromModel(fmt.Errorf("the worker's algorithms (%s, %v) are not those that the study was started with (%s, %v); use one build for both",
			runtime.GOARCH, own, submitted.Arch, submitted.Revisions))
	}
	opened := &openStudy{Study: restored}
	l.recent.Add(key, opened)
	return opened, nil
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
