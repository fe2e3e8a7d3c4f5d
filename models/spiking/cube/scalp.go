package cube

// ScalpPosition returns the standard MNI position of an electrode, or the middle of a bipolar pair.
func ScalpPosition(name string) (position [3]float64, known bool) {
	position, known, _ = montage(nil).find(name)
	return position, known
}

// HeadBox returns the corners of the box around the standard electrodes, in MNI space.
func HeadBox() (low, high [3]float64) { return headBounds.low, headBounds.high }
