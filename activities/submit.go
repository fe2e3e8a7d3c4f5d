package activities

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"runtime"

	"github.com/lesionlab/lesionlab/activities/intake"
	"github.com/lesionlab/lesionlab/activities/report"
	"github.com/lesionlab/lesionlab/models/analysis"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/deploy"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/models/trial"
)

// protocol is raised when workflows or their payloads change so that two builds cannot share a study.
const protocol = 1

// Algorithms identifies the code that results depend on.
type Algorithms struct {
	Arch      string         `json:"arch"`
	Revisions map[string]int `json:"revisions"`
}

func sharedRevisions() map[string]int {
	return map[string]int{"inputs": dataset.Revision, "trials": trial.Revision, "analysis": analysis.Revision, "report": report.Revision}
}

// Revisions returns the revision of each algorithm that the study's results depend on.
func Revisions(s *study.Study) map[string]int {
	revisions := sharedRevisions()
	for _, variant := range s.Variants {
		if revisions[variant.Family.Kind] = variant.Family.Revision; variant.Roster != "" {
			revisions["recordings"] = cohort.Revision
		}
	}
	return revisions
}

// Build is the same for two workers only if they may work on each other's studies.
func Build(arch string, families []family.Family) string {
	revisions := sharedRevisions()
	for _, f := range families {
		revisions[f.Kind] = f.Revision
	}
	return arch + "-" + cohort.Digest(protocol, revisions, cohort.Revision, deploy.Revision)[:8]
}

// BuildQueue returns the part of a task queue that only workers of one build poll.
func BuildQueue(taskQueue, build string) string { return taskQueue + "@" + build }

// submission is the object that a plan's key names. Every other key of a run follows from it.
type submission struct {
	Algorithms
	Study json.RawMessage `json:"study"`
}

func submissionOf(s *study.Study, arch string) (key string, content []byte, err error) {
	resolved, err := json.Marshal(s)
	if err != nil {
		return "", nil, err
	}
	content, err = json.Marshal(submission{Algorithms{arch, Revisions(s)}, resolved})
	return study.Key("plans", study.Digest(content)), content, err
}

func (l *Library) restore(ctx context.Context, planKey string) (submission, *study.Study, error) {
	var submitted submission
	if err := l.loadJSON(ctx, planKey, &submitted); err != nil {
		return submitted, nil, err
	}
	restored, err := study.Restore(submitted.Study, l.families)
	if err != nil {
		err = fromModel(fmt.Errorf("this build cannot read the study, which another probably started: %w", err))
	}
	return submitted, restored, err
}

// Submit records a run of a study, whose Plan and ID it fills in, and stores the study with its
// inputs. From then on workers need nothing but the store. The run counts as attended until leave is called.
func (l *Library) Submit(ctx context.Context, run *Run, bound *intake.Bound) (leave func(), err error) {
	key, content, err := submissionOf(bound.Plan.Study, cmp.Or(run.Arch, runtime.GOARCH))
	if err != nil {
		return nil, err
	}
	objects := map[string][]byte{key: content}
	for digest, input := range bound.Inputs {
		objects[study.InputKey(digest)] = input
	}
	var later []string
	for _, preparation := range bound.Plan.Preparations() {
		later = append(later, preparation.Key)
	}
	run.Name, run.Plan = bound.Plan.Name, key
	return l.begin(ctx, run, objects, bound.Cohorts, later)
}

// SubmitEncoding is [Library.Submit] for a cohort that is only to be encoded. The run's plan is the cohort.
func (l *Library) SubmitEncoding(ctx context.Context, run *Run, examined *intake.Examined) (leave func(), err error) {
	content, err := (&dataset.Table{Cohort: examined.Cohort}).Encode()
	if err != nil {
		return nil, err
	}
	run.Plan, run.Encodes, examined.Forms = study.InputKey(study.Digest(content)), true, nil
	return l.begin(ctx, run, map[string][]byte{run.Plan: content}, []*intake.Examined{examined}, nil)
}

func (l *Library) begin(ctx context.Context, run *Run, objects map[string][]byte, cohorts []*intake.Examined, later []string) (leave func(), err error) {
	for key := range objects {
		later = append(later, key)
	}
	for _, examined := range cohorts {
		later = append(later, recordingKeys(examined.Cohort, examined.Forms)...)
	}
	if leave, err = l.attend(ctx, run, later); err != nil {
		return nil, err
	}
	for key, content := range objects {
		if err == nil {
			err = l.ensure(ctx, key, content)
		}
	}
	for i := 0; i < len(cohorts) && err == nil; i++ {
		err = l.supply(ctx, cohorts[i])
	}
	if err != nil {
		leave()
		return nil, err
	}
	return leave, nil
}
