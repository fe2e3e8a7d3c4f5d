package cube

import "math"

const (
	mni       = "mni"
	talairach = "talairach"
)

type point = [3]float64

func widen(p [3]float32) point  { return point{float64(p[0]), float64(p[1]), float64(p[2])} }
func narrow(p point) [3]float32 { return [3]float32{float32(p[0]), float32(p[1]), float32(p[2])} }
func minus(a, b point) point    { return point{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }
func dot(a, b point) float64    { return float64(a[0]*b[0]) + float64(a[1]*b[1]) + float64(a[2]*b[2]) }
func square(p point) float64    { return dot(p, p) }

// box is the lowest and the highest corner of some points.
type box struct{ low, high point }

func emptyBox() box {
	far := math.Inf(1)
	return box{point{far, far, far}, point{-far, -far, -far}}
}

func (b *box) include(p point) {
	for axis, value := range p {
		if value < b.low[axis] {
			b.low[axis] = value
		}
		if value > b.high[axis] {
			b.high[axis] = value
		}
	}
}

// gap returns the square of the distance from p to the box.
func (b *box) gap(p *point) (sum float64) {
	for axis := range p {
		if below := b.low[axis] - p[axis]; below > 0 {
			sum += float64(below * below)
		} else if above := p[axis] - b.high[axis]; above > 0 {
			sum += float64(above * above)
		}
	}
	return sum
}

// into returns the point that lies in another box as p does in this one.
func (b *box) into(other box, p point) point {
	for axis := range p {
		share := 0.5
		if width := b.high[axis] - b.low[axis]; width > 0 {
			share = (p[axis] - b.low[axis]) / width
		}
		p[axis] = other.low[axis] + float64(share*(other.high[axis]-other.low[axis]))
	}
	return p
}

type affine [3][4]float64

func (a *affine) apply(p point) (moved point) {
	for axis := range a {
		moved[axis] = dot(point(a[axis][:3]), p) + a[axis][3]
	}
	return moved
}

// inverse is not finite for a singular transform.
func (a *affine) inverse() (inverse affine) {
	cofactor := func(i, j int) float64 {
		return float64(a[(i+1)%3][(j+1)%3]*a[(i+2)%3][(j+2)%3]) - float64(a[(i+1)%3][(j+2)%3]*a[(i+2)%3][(j+1)%3])
	}
	determinant := dot(point(a[0][:3]), point{cofactor(0, 0), cofactor(0, 1), cofactor(0, 2)})
	for i := range 3 {
		for j := range 3 {
			inverse[i][j] = cofactor(j, i) / determinant
		}
		inverse[i][3] = -dot(point(inverse[i][:3]), point{a[0][3], a[1][3], a[2][3]})
	}
	return inverse
}

// toTalairach is the pooled transform of Lancaster et al. (2007), Hum Brain Mapp 28:1194-1205.
var (
	toTalairach = affine{{0.9357, 0.0029, -0.0072, -1.0423}, {-0.0065, 0.9396, -0.0726, -1.3940}, {0.0103, 0.0752, 0.8967, 3.6475}}
	toMNI       = toTalairach.inverse()
)

// standard returns a space's name if positions can be converted to and from it, and otherwise "".
func standard(space string) string {
	if space == mni || space == talairach {
		return space
	}
	return ""
}

// convert leaves p as it is unless one space is MNI and the other Talairach.
func convert(p point, from, to string) point {
	switch {
	case from == mni && to == talairach:
		return toTalairach.apply(p)
	case from == talairach && to == mni:
		return toMNI.apply(p)
	}
	return p
}
