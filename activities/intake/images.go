package intake

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/formats/recordings"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/settings"
)

// examineImages lays out the voxels on the grid that most images have, and checks each against it.
func (e *Examined) examineImages(ctx context.Context, folder files.Path) error {
	if e.request.RecordedRate > 0 || len(e.request.ColumnNames) > 0 {
		return settings.Problemf("", "recorded_hz and column_names apply only to text recordings, and this cohort is images")
	}
	var err error
	if e.trained != nil {
		e.layout, err = e.Cohort.Region.Layout(e.Cohort.Preprocess.Cluster)
	} else if err = e.resolvePreprocess(manyChannels); err == nil {
		err = e.layOut(ctx, folder, e.usualImage())
	}
	if err != nil {
		return err
	}
	e.layoutDigest = cohort.Digest(e.Cohort.Region, e.Cohort.Preprocess.Cluster)
	for _, m := range e.members {
		if m.image != nil {
			e.examineImage(m)
		}
	}
	return nil
}

// usualImage returns one on the commonest grid, or nil if none could be read.
func (e *Examined) usualImage() (usual *recording.Image) {
	counts := map[[3]int]int{}
	for _, m := range e.members {
		if m.image != nil {
			if counts[m.image.Grid]++; usual == nil || counts[m.image.Grid] > counts[usual.Grid] {
				usual = m.image
			}
		}
	}
	return usual
}

func (e *Examined) layOut(ctx context.Context, folder files.Path, image *recording.Image) (err error) {
	if image == nil {
		return nil
	}
	var mask recording.ImageReader
	if e.request.Mask != "" {
		path, err := files.Resolve(ctx, folder, string(e.request.Mask))
		if err != nil {
			return settings.Under("mask", err)
		}
		if mask, err = recordings.OpenImage(path); err != nil {
			return settings.Problemf("mask", "%s: %v", path, err)
		}
		defer mask.Close()
		if _, err := recording.SurveyOfImage(mask); err != nil {
			return settings.Problemf("mask", "%s: %v", path, err)
		}
	}
	if e.layout, err = prepare.NewVoxelLayout(image, mask, e.Cohort.Preprocess.Cluster); err != nil && mask == nil {
		return settings.Under("cohort", err)
	} else if err != nil {
		return settings.Under("mask", err)
	}
	for _, channel := range e.layout.Channels() {
		e.Cohort.Channels = append(e.Cohort.Channels, cohort.Channel{Name: channel.Name, Position: channel.Position})
	}
	e.Cohort.Space, e.Cohort.Region = image.Space, e.layout.Region()
	return nil
}

func (e *Examined) examineImage(m *member) {
	m.Problems = append(m.Problems, m.voxels.Problems()...)
	if err := e.layout.Fits(m.image); err != nil {
		m.refuse("%v", err)
	}
	inFile := m.image.RepetitionTime
	m.seconds = cmp.Or(e.request.RepetitionTime, m.RepetitionTime, inFile)
	if m.image.Volumes < 3 {
		m.refuse("is not a time series: it needs at least 3 volumes, and has %d", m.image.Volumes)
	} else if problem := recording.CheckRepetitionTime(m.seconds); problem != nil {
		m.refuse("%s as tr_s", problem.Text)
	} else if inFile > 0 && math.Abs(inFile-m.seconds) > 0.001*m.seconds {
		m.warn("the file's repetition time is %g s, and the stated %g s is used instead", inFile, m.seconds)
	}
	if len(m.Volumes) > 0 && len(m.Volumes) != m.image.Volumes {
		m.refuse("has %d volumes, but its table of events has %d rows", m.image.Volumes, len(m.Volumes))
	}
	var seen []string
	for i, volume := range m.Volumes {
		if i == 0 || volume.Run != m.Volumes[i-1].Run {
			if slices.Contains(seen, volume.Run) {
				m.refuse("in its table of events run %q resumes at volume %d, after another", volume.Run, i+1)
				break
			}
			m.runs, seen = append(m.runs, 0), append(seen, volume.Run)
		}
		m.runs[len(m.runs)-1]++
	}
	if m.usable() {
		first := e.Cohort.Preprocess.FirstSeconds
		m.entry.Signal = cohort.Digest(m.voxels.Digest, m.image.Grid, e.layoutDigest, m.seconds, m.runs, first)
		m.entry.Seconds = min(float64(m.image.Volumes)*m.seconds, cmp.Or(first, math.Inf(1)))
		m.entry.Values = int64(m.image.Volumes) * int64(len(e.Cohort.Channels))
		for run, volumes := 1, 0; run < len(m.runs); run++ {
			volumes += m.runs[run-1]
			m.entry.RunOnsets = append(m.entry.RunOnsets, float64(volumes)*m.seconds)
		}
	}
}
