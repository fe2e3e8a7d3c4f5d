package prepare

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// trend is what is known of one voxel in one run. Its sums are of values less the first.
type trend struct{ first, sum, timed, squares float64 }

// line takes a voxel's value at a volume to (value - level - slope × volume) / deviation.
type line struct{ level, slope, deviation float64 }

// fit returns the line to remove from that many volumes, with the SD around it.
func (t trend) fit(volumes float64, detrend string) line {
	mean, middle := t.sum/volumes, (volumes-1)/2
	l, residual := line{level: t.first + mean}, t.squares-float64(t.sum*mean)
	if detrend == "linear" && volumes > 1 {
		covariance := t.timed - float64(middle*t.sum)
		l.slope = covariance / (volumes * (float64(volumes*volumes) - 1) / 12)
		l.level, residual = l.level-float64(l.slope*middle), residual-float64(l.slope*covariance)
	}
	// What remains of a pure trend is only the rounding of its values.
	if deviation := math.Sqrt(max(0, residual) / volumes); deviation > 0x1p-24*(math.Abs(t.first)+math.Sqrt(t.squares/volumes)) {
		l.deviation = deviation
	}
	if detrend == "none" {
		l.level = 0
	}
	return l
}

// volume is the place of a sample.
type volume struct{ stretch, position, class int }

func cutVolumes(ctx context.Context, s *source, emit func(*Sample) error) (tally Tally, err error) {
	lines, deviations, err := s.fitLines(ctx)
	if err != nil {
		return tally, err
	}
	if tally.Scale, err = s.commonScale(deviations); err != nil {
		return tally, err
	}
	var wanted []volume
	wanted, tally.Incomplete = s.volumes()
	values, sample := make([]float32, len(s.gains)), Sample{Signals: make([][]float32, len(s.gains))}
	for i := range sample.Signals {
		sample.Signals[i] = values[i : i+1 : i+1]
	}
	err = s.scanVolumes(ctx, func(stretch, start int, runs [][]float32) error {
		for ; len(wanted) > 0 && wanted[0].stretch == stretch && wanted[0].position < start+len(runs[0]); wanted = wanted[1:] {
			position := wanted[0].position
			clear(values)
			for _, voxel := range s.good {
				l := lines[stretch][voxel]
				if divisor := s.divisor(tally.Scale, l.deviation); divisor != 0 {
					values[voxel] = float32((float64(runs[voxel][position-start]) - l.level - float64(l.slope*float64(position))) / divisor)
				}
			}
			sample.Onset, sample.Stretch, sample.Class = s.time(stretch, position), stretch, wanted[0].class
			if err := emit(&sample); err != nil {
				return err
			}
			tally.Samples++
		}
		return nil
	})
	return tally, err
}

// scanVolumes tells take where in its stretch each visit starts.
func (s *source) scanVolumes(ctx context.Context, take func(stretch, start int, runs [][]float32) error) error {
	seen := make([]int, len(s.header.Stretches))
	return s.reader.Scan(s.header.All(), func(stretch int, runs [][]float32) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		start := seen[stretch]
		seen[stretch] += len(runs[0])
		return take(stretch, start, runs)
	})
}

// fitLines returns the line of each voxel in each run, and each voxel's SD around them all.
func (s *source) fitLines(ctx context.Context) (lines [][]line, deviations []float64, err error) {
	lines, deviations = make([][]line, len(s.header.Stretches)), make([]float64, len(s.gains))
	trends, total := make([]trend, len(s.gains)), 0.0
	for stretch := range lines {
		lines[stretch], total = make([]line, len(s.gains)), total+float64(s.samplesIn(stretch))
	}
	err = s.scanVolumes(ctx, func(stretch, start int, runs [][]float32) error {
		for _, voxel := range s.good {
			t := trends[voxel]
			for i, value := range runs[voxel] {
				if start+i == 0 {
					t = trend{first: float64(value)}
				}
				shifted := float64(value) - t.first
				t.sum, t.timed, t.squares = t.sum+shifted, t.timed+float64(shifted*float64(start+i)), t.squares+float64(shifted*shifted)
			}
			if trends[voxel] = t; notFinite(t.sum) {
				return s.notFiniteError(voxel)
			}
			if volumes := start + len(runs[voxel]); len(runs[voxel]) > 0 && volumes == s.samplesIn(stretch) {
				l := t.fit(float64(volumes), s.Settings.Detrend)
				lines[stretch][voxel] = l
				deviations[voxel] += l.deviation * l.deviation * float64(volumes) / total
			}
		}
		return nil
	})
	for voxel, variance := range deviations {
		deviations[voxel] = math.Sqrt(variance)
	}
	return lines, deviations, err
}

// volumes returns those to emit, each once for each class, and the number of events that have none.
func (s *source) volumes() (wanted []volume, missed int) {
	// Tables give times, and headers the repetition time, to a few digits.
	const tolerance = 0.01
	events := s.Events
	if len(events) == 0 {
		events = []Event{{Onset: -s.Settings.Delay, Duration: math.Inf(1), Class: -1}}
	}
	seen := map[volume]bool{}
	for _, event := range events {
		onset, found := event.Onset+s.Settings.Delay, false
		add := func(stretch, position int) {
			if v := (volume{stretch, position, event.Class}); !seen[v] {
				seen[v], wanted = true, append(wanted, v)
			}
			found = true
		}
		if stretch, position := s.nearest(onset); event.Duration == 0 && position >= 0 {
			add(stretch, position)
		}
		for stretch, run := range s.header.Stretches {
			firstFrom := func(time float64) int {
				return int(max(0, min(math.Ceil(float64((time-run.Onset)*s.rate)-tolerance), float64(s.samplesIn(stretch)))))
			}
			for position, end := firstFrom(onset), firstFrom(onset+event.Duration); position < end; position++ {
				add(stretch, position)
			}
		}
		if !found {
			missed++
		}
	}
	slices.SortStableFunc(wanted, func(a, b volume) int { return cmp.Or(a.stretch-b.stretch, a.position-b.position) })
	return wanted, missed
}
