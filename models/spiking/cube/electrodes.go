package cube

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/recording"
)

// scalpRows run from the nasion to the inion, 5% apart. Each has its name over the temporal lobe second.
var scalpRows = [][]string{
	{"N"}, {"NFp"}, {"Fp"}, {"AFp"}, {"AF"}, {"AFF"}, {"F"}, {"FFC", "FFT"}, {"FC", "FT"}, {"FCC", "FTT"}, {"C", "T"},
	{"CCP", "TTP"}, {"CP", "TP"}, {"CPP", "TPP"}, {"P"}, {"PPO"}, {"PO"}, {"POO"}, {"O"}, {"OI"}, {"I"},
}

// The scalp is an ellipsoid in MNI space whose equator passes through Fpz, T7 and Oz.
var (
	scalpCentre = point{0, -17, 0}
	scalpRadii  = point{85, 105, 100}
	headBounds  = box{point{-85, -122, -40}, point{85, 88, 100}}
	ears        = map[string]point{"A1": {-86, -25, -68}, "A2": {86, -25, -68}, "M1": {-86, -45, -68}, "M2": {86, -45, -68}}
)

// fivePercent is a twentieth of the arc from nasion to inion.
const fivePercent = math.Pi / 20

// onSphere follows the 10-05 rule (Oostenveld and Praamstra 2001) on a unit sphere with the nasion
// and inion on its equator. The name is one that recording.IsScalp accepts.
func onSphere(name string) point {
	at := strings.IndexAny(name, "z123456789")
	row := slices.IndexFunc(scalpRows, func(names []string) bool { return slices.Contains(names, name[:at]) })
	digits, half := strings.CutSuffix(name[at:], "h")
	number, _ := strconv.Atoi(digits)                  // 0 for z
	out, side := (number+1)/2*2, 1-float64(number%2*2) // steps of 5% from the midline, and left or right
	if half {
		out--
	}
	ring := func(around, up int) point {
		azimuth, elevation := float64(around)*fivePercent, float64(up)*fivePercent
		return point{side * math.Sin(azimuth) * math.Cos(elevation), math.Cos(azimuth) * math.Cos(elevation), math.Sin(elevation)}
	}
	switch {
	case row <= 2:
		return ring(out, row)
	case row >= 18:
		return ring(20-out, 20-row)
	case out >= 8:
		return ring(row, 10-out)
	}
	// The rest divide equally the circle through the row's midline site and its sites 7 and 8.
	top, end := ring(0, row), ring(row, 2)
	down := point{0, end[1] - top[1], end[2] - top[2]}
	depth := math.Sqrt(square(down))
	radius := square(minus(end, top)) / (2 * depth)
	angle := math.Acos(1-depth/radius) * float64(out) / 8
	drop := radius * (1 - math.Cos(angle)) / depth
	return point{side * radius * math.Sin(angle), top[1] + float64(drop*down[1]), top[2] + float64(drop*down[2])}
}

// onScalp returns the MNI position of a canonical electrode name.
func onScalp(name string) (p point, known bool) {
	if !recording.IsScalp(name) {
		p, known = ears[name]
		return p, known
	}
	unit := onSphere(name)
	azimuth, elevation := math.Atan2(unit[0], unit[1]), (math.Asin(min(unit[2], 1))-2*fivePercent)*10/8
	unit = point{math.Sin(azimuth) * math.Cos(elevation), math.Cos(azimuth) * math.Cos(elevation), math.Sin(elevation)}
	for axis := range p {
		// Rounding hides the last bits of the sines, which differ between processors.
		p[axis] = scalpCentre[axis] + math.Round(unit[axis]*scalpRadii[axis]*16)/16
	}
	return p, true
}

// montage holds a user's electrodes in mm, by canonical name in lower case.
type montage map[string]point

func readMontage(table *dataset.Table) (montage, error) {
	names := []string{"name", "x", "y", "z"}
	if table.Find("name") < 0 && table.Find("label") >= 0 {
		names[0] = "label"
	}
	found, err := columns(table, names)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(found[1:], (*dataset.Column).IsText); at >= 0 {
		_, err := numbers(table, found[1+at])
		return nil, err
	}
	m, farthest, farthestRow := montage{}, 0.0, 0
	for row := range table.Rows() {
		name, p := found[0].Cell(row), point{found[1].Numbers[row], found[2].Numbers[row], found[3].Numbers[row]}
		key, distance := strings.ToLower(recording.Canonical(name)), math.Sqrt(square(p))
		if math.IsNaN(distance) {
			continue // BIDS lists electrodes that were not measured
		}
		if earlier, repeated := m[key]; repeated && earlier != p {
			return nil, table.Errorf(row, "electrode %q already has another position", name)
		}
		if m[key] = p; distance > farthest {
			farthest, farthestRow = distance, row
		}
	}
	switch {
	case farthest >= 0.03 && farthest <= 0.3:
		for key, p := range m {
			m[key] = point{p[0] * 1000, p[1] * 1000, p[2] * 1000}
		}
	case farthest < 30 || farthest > 300:
		return nil, table.Errorf(farthestRow, "the farthest electrode lies %.3g from the origin, which fits a head neither in mm nor in metres", farthest)
	}
	return m, nil
}

// find prefers the user's position to the standard one, and puts a bipolar pair midway.
func (m montage) find(name string) (p point, known, own bool) {
	name = recording.Canonical(name)
	if p, own = m[strings.ToLower(name)]; own {
		return p, true, true
	}
	if first, second, isPair := strings.Cut(name, "-"); isPair && !strings.Contains(second, "-") {
		a, knownA, ownA := m.find(first)
		b, knownB, ownB := m.find(second)
		return point{(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2}, knownA && knownB, ownA && ownB
	}
	p, known = onScalp(name)
	return p, known, false
}

// map32 gives each channel's neuron in the 5×5×5 cube, from 1 (Kasabov 2012).
var map32 = map[string]int{
	"Fp1": 28, "Fp2": 8, "AF3": 30, "AF4": 10, "F3": 54, "F4": 14, "F7": 52, "F8": 12,
	"FC1": 60, "FC2": 40, "FC5": 79, "FC6": 19, "C3": 105, "C4": 25, "T7": 103, "T8": 23,
	"CP1": 90, "CP2": 70, "CP5": 109, "CP6": 49, "P3": 114, "P4": 74, "P7": 112, "P8": 72,
	"PO3": 120, "PO4": 100, "O1": 118, "O2": 98, "Fz": 5, "Cz": 65, "Pz": 125, "Oz": 123,
}
