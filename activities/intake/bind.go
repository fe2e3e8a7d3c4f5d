package intake

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/study"
)

// Bound is a study that has been checked against its data.
type Bound struct {
	Plan *study.Plan
	// Inputs holds each decoded input by digest, and Prepared each prepared one by key.
	Inputs   map[string][]byte
	Prepared map[string]*dataset.Table
	Cohorts  []*Examined
}

// Reader decodes an input other than a cohort. The digest is the one that the study already records, if any.
type Reader func(input dataset.Input, digest string) (*dataset.Table, error)

// SourceOf is the same for two inputs that are read alike.
func SourceOf(input dataset.Input) string { return cohort.Digest(input.Source) }

// Bind reads each input once, records its digest in the study, and plans the work. Preparing the
// inputs here as well as in a block lets messages name the file and line. Any error but a
// files.Outage is a mistake in the study or its data.
func (x *Examiner) Bind(ctx context.Context, s *study.Study, read Reader) (*Bound, error) {
	b := &Bound{Inputs: map[string][]byte{}, Prepared: map[string]*dataset.Table{}}
	digests, rosters, decoded := map[string]string{}, map[string]string{}, map[string]*dataset.Table{}
	cohorts := map[*study.Variant]*cohort.Cohort{}
	for _, variant := range s.Variants {
		inputs := variant.Design.Inputs()
		if variant.Inputs == nil {
			variant.Inputs = make([]string, len(inputs))
		}
		for i, input := range inputs {
			source := SourceOf(input)
			if digests[source] == "" {
				var table *dataset.Table
				var err error
				if input.Source.Cohort == nil {
					table, err = read(input, variant.Inputs[i])
				} else {
					table, rosters[source], err = b.addCohort(ctx, x, input)
				}
				if files.IsOutage(err) {
					return nil, err
				} else if err != nil {
					return nil, variant.Locate(err)
				}
				content, err := table.Encode()
				if err != nil {
					return nil, err
				}
				digest := study.Digest(content)
				digests[source], decoded[digest], b.Inputs[digest] = digest, table, content
			}
			if earlier := variant.Inputs[i]; earlier != "" && earlier != digests[source] {
				return nil, fmt.Errorf("%s has changed since the run", input.Source.Path())
			}
			variant.Inputs[i], variant.Roster = digests[source], cmp.Or(rosters[source], variant.Roster)
			cohorts[variant] = cmp.Or(cohorts[variant], decoded[variant.Inputs[i]].Cohort)
		}
	}
	s.DropUnsuitedBaselines(cohorts)
	err := b.prepare(s, decoded)
	if err != nil {
		return nil, err
	}
	if b.Plan, err = study.NewPlan(s, b.Prepared); err != nil {
		return nil, errors.New(Reveal(err.Error(), b.Cohorts...))
	}
	return b, nil
}

func (b *Bound) prepare(s *study.Study, decoded map[string]*dataset.Table) error {
	for _, variant := range s.Variants {
		for i, preparation := range variant.Preparations() {
			if b.Prepared[preparation.Key] != nil {
				continue
			}
			table, err := preparation.Recipe.Prepare(decoded[variant.Inputs[i]])
			if _, isSetting := errors.AsType[*settings.Problem](err); isSetting {
				err = settings.Under(variant.Design.Inputs()[i].Key, err)
			}
			if err != nil {
				return variant.Locate(err)
			}
			b.Prepared[preparation.Key] = table
			for _, examined := range b.Cohorts {
				if examined.Cohort == decoded[variant.Inputs[i]].Cohort {
					examined.Forms = append(examined.Forms, preparation.Recipe.Form)
				}
			}
		}
	}
	return nil
}

// addCohort examines a cohort, and returns it with the digest of its roster.
func (b *Bound) addCohort(ctx context.Context, x *Examiner, input dataset.Input) (*dataset.Table, string, error) {
	examined, err := x.Examine(ctx, input.Source.Cohort)
	if problem, isSetting := errors.AsType[*settings.Problem](err); isSetting && !strings.HasPrefix(problem.Key, "task.") {
		err = settings.Under(input.Key, err)
	}
	if err != nil {
		return nil, "", err
	}
	roster, err := json.Marshal(examined.Roster)
	digest := study.Digest(roster)
	b.Cohorts, b.Inputs[digest] = append(b.Cohorts, examined), roster
	return &dataset.Table{Cohort: examined.Cohort}, digest, cmp.Or(err, examined.Admit())
}

// Unusable is a cohort with recordings that cannot be used. Its roster says why.
type Unusable struct{ *Examined }

func (u Unusable) Error() string {
	if len(u.Cohort.Recordings) == 0 {
		return "no recording can be used"
	}
	noun := "recordings"
	if u.Listed == 1 {
		noun = "recording"
	}
	return fmt.Sprintf("%d of %d %s cannot be used; mend them, or set allow_exclusions: true to go on without them", results.Excluded(u.Roster.Problems), u.Listed, noun)
}

// Admit refuses a cohort that would lose a recording without leave.
func (e *Examined) Admit() error {
	if len(e.Cohort.Recordings) == 0 || results.Excluded(e.Roster.Problems) > 0 && !e.Cohort.AllowExclusion {
		return Unusable{e}
	}
	return nil
}

// Reveal names the recordings that a message speaks of by their aliases.
func Reveal(message string, cohorts ...*Examined) string {
	for _, e := range cohorts {
		message = e.Roster.Reveal(e.Cohort, message)
	}
	return message
}
