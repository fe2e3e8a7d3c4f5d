package cube

import (
	"math"
	"slices"
	"strings"
	"testing"
)

// thirds labels the front 1, the left back 2 and the right back 5, up to 20 mm high.
func thirds() string {
	return picture(func(p point) float32 {
		switch {
		case p[2] > 22:
			return 0
		case p[1] > 5:
			return 1
		case p[0] < 5:
			return 2
		}
		return 5
	})
}

const (
	thirdsNames = "index,name\n1,front\n2,left\n5,right\n"
	connected   = "atlas: {image: a.nii, names: n.txt, connectivity: c.csv}"
)

func TestNeuronsTakeTheNearestLabel(t *testing.T) {
	c := build(t, "atlas: {image: a.nii}", folder{"a.nii": thirds()}, Feed{})
	for neuron, p := range c.Positions {
		want := 2
		switch {
		case p[2] > 30: // the highest labelled voxels lie at 21 mm
			want = -1
		case p[1] > 5:
			want = 0
		case p[0] < 5:
			want = 1
		}
		if c.Regions[neuron] != want {
			t.Fatalf("%v is in region %d", p, c.Regions[neuron])
		}
	}
	if !slices.Equal(c.RegionNames, []string{"1", "2", "5"}) {
		t.Error(c.RegionNames)
	}
}

func TestNamesReadAsAtlasesShipThem(t *testing.T) {
	image := thirds()
	for _, list := range []string{
		thirdsNames,
		"index\tabbreviation\tname\n5\tR\tright\n2\tL\tleft\n1\tF\tfront\n",
		"1 front 2001\r\n2 left 2002\r\n5 right 2101\r\n\r\n",
		"FAG\tfront\t1\nFAD\tleft\t2\nF1G\tright\t5\n",
		"#$Id: colours\n\n#No. Label Name:    R   G   B   A\n\n0   Unknown   0   0   0   0\n1   front    70  130 180 0\n2   left   245 245 245 0\n3   absent   205 62  78  0\n5   right   196 58  250 0\n",
	} {
		c, err := try(t, "atlas: {image: a.nii, names: n.txt}", folder{"a.nii": image, "n.txt": list}, Feed{})
		if err != nil || !slices.Equal(c.RegionNames, []string{"front", "left", "right"}) {
			t.Errorf("%q: %v", list, err)
		}
	}
}

func TestLongRangeLinksFollowTheMatrix(t *testing.T) {
	image := thirds()
	for _, matrix := range []string{
		"9,3,0\n1,9,0\n0,2,9\n",
		"front,left,right\n0,3,0\n1,0,0\n0,2,0\n",
		"region,right,left,front\nleft,0,,1\nright,,2,0\nfront,0,3,\n",
		"right,0,2,0\nleft,0,0,1\nfront,0,3,0\n",
		",right,left,front\nright,,2,0\nleft,0,,1\nfront,0,3,\n",
		",0,1,2\n0,0,3,0\n1,1,0,0\n2,0,2,0\n",
	} {
		c, err := try(t, connected+", wiring: {speed: 3}", folder{"a.nii": image, "n.txt": thirdsNames, "c.csv": matrix}, Feed{})
		if err != nil {
			t.Errorf("%q: %v", matrix, err)
			continue
		}
		w := wire(t, c, 0)
		var counts [3][3]int
		var local []uint32
		eachSynapse(w, func(source, target, k int) {
			distance := c.distance(source, target)
			if distance <= 2.5 {
				local = append(local, uint32(target))
				return
			}
			counts[c.Regions[source]][c.Regions[target]]++
			if math.Abs(float64(w.Weights[k])) > 0.05001 || float64(w.Delays[k]) != math.Ceil(distance/3) {
				t.Fatalf("weight %g and delay %d at distance %g", w.Weights[k], w.Delays[k], distance)
			}
		})
		if counts != [3][3]int{{0, 1524, 0}, {508, 0, 0}, {0, 1016, 0}} {
			t.Errorf("%q gave %v", matrix, counts)
		}
		if !slices.Equal(local, wire(t, build(t, "", nil, Feed{}), 0).Targets) {
			t.Error("the atlas changed the local links")
		}
	}
}

func TestLinksThatDoNotFitAreReported(t *testing.T) {
	content := folder{"p.csv": "0,0,0,a\n1,0,0,a\n3,0,0,b\n4,0,0,b\n", "c.csv": "a,b\n0,1\n1,0\n"}
	c := build(t, "cube: {kind: coordinates, file: p.csv}, wiring: {radius: 2, probability: 1}, atlas: {connectivity: c.csv, links: 10}", content, Feed{})
	if w := wire(t, c, 0); len(w.Targets) != 12 || !strings.Contains(c.Describe(), "Another 34 do not fit") {
		t.Error(c.Describe())
	}
}
