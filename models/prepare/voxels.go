package prepare

import (
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/recording"
)

const maxVoxelValues = 1 << 28

// Voxels reads the mean of each cluster in each volume. Runs holds the number of volumes in each
// stretch, and nil stands for one run. Voxels that are not finite are left out of the mean, and
// a cluster with no other gives 0.
func Voxels(image recording.ImageReader, layout *VoxelLayout, repetitionTime float64, runs []int) (*recording.Memory, error) {
	about, clusters := image.Image(), len(layout.channels)
	volumes := about.Volumes
	if err := layout.Fits(about); err != nil {
		return nil, err
	}
	if volumes > maxVoxelValues/clusters {
		return nil, fmt.Errorf("%d channels of %d volumes are more than %d values; %s", clusters, volumes, maxVoxelValues, fewerVoxels)
	}
	stretches, err := runStretches(runs, volumes, repetitionTime)
	if err != nil {
		return nil, err
	}
	m := &recording.Memory{
		Head:    recording.Header{Format: about.Format, Channels: layout.Channels(), Stretches: stretches, Notes: slices.Clone(about.Notes)},
		Samples: make([][]float32, clusters),
	}
	values := make([]float32, clusters*volumes)
	for c := range m.Samples {
		m.Samples[c] = values[c*volumes : (c+1)*volumes : (c+1)*volumes]
		m.Head.Channels[c].Rate, m.Head.Channels[c].Samples = 1/repetitionTime, int64(volumes)
	}
	// Volumes are gathered until they fill a cache line of each channel.
	const batch = 16
	means := make([]float32, min(batch, volumes)*clusters)
	err = image.Scan(image.Image().Voxels(), func(volume int, voxels []float32) error {
		row := volume % batch
		layout.average(means[row*clusters:][:clusters], voxels)
		if row == batch-1 || volume == volumes-1 {
			for c, samples := range m.Samples {
				for r := range row + 1 {
					samples[volume-row+r] = means[r*clusters+c]
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

func runStretches(runs []int, volumes int, repetitionTime float64) ([]recording.Stretch, error) {
	if !(repetitionTime > 0) || math.IsInf(repetitionTime, 0) {
		return nil, fmt.Errorf("the repetition time is %g s; it must be above 0", repetitionTime)
	}
	if len(runs) == 0 {
		runs = []int{volumes}
	}
	stretches, total := make([]recording.Stretch, len(runs)), 0
	for i, run := range runs {
		if run < 1 {
			return nil, fmt.Errorf("run %d has %d volumes", i+1, run)
		}
		stretches[i] = recording.Stretch{Onset: float64(total) * repetitionTime, Seconds: float64(run) * repetitionTime}
		total += run
	}
	if total != volumes {
		return nil, fmt.Errorf("the runs have %d volumes in all, but the image has %d", total, volumes)
	}
	return stretches, nil
}

func (l *VoxelLayout) average(means, voxels []float32) {
	for c := range means {
		sum, count := 0.0, 0
		for _, member := range l.members[l.starts[c]:l.starts[c+1]] {
			if value := voxels[member]; isFiniteVoxel(value) {
				sum, count = sum+float64(value), count+1
			}
		}
		if count > 1 {
			sum /= float64(count)
		}
		means[c] = float32(sum)
	}
}

func isFiniteVoxel(value float32) bool { return math.Float32bits(value)<<1 < 0xFF<<24 }
